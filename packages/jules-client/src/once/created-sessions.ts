import { repositoryKey, tryParseRepository } from '@jules-kit/core';
import type { JulesApi } from '../api/jules-api.js';
import { FIELDS } from '../api/masks.js';
import type { Session } from '../api/resources.js';
import { millisOf } from '../api/timestamps.js';
import { CLOCK_DOUBT_MS, type Sighting } from './deliver-once.js';
import type { SessionTask } from './session-task.js';

export interface ClaimOptions {
  signal?: AbortSignal | undefined;
  /**
   * Says whether a session already belongs to another task. A caller that keeps such a record
   * knows all of its own sessions, so an equal one that nobody claims is taken as this task's.
   */
  isClaimed?: ((sessionId: string) => boolean | Promise<boolean>) | undefined;
}

type Content = Pick<SessionTask, 'prompt' | 'title' | 'source' | 'branch'>;

// An equal session made long after the send is somebody's later work.
const LATEST_ARRIVAL_MS = 15 * 60_000;

export function sameText(a: string | undefined, b: string | undefined): boolean {
  const plain = (text = ''): string => text.replaceAll('\r\n', '\n').trim();
  return plain(a) === plain(b);
}

function sourceKey(source: string | undefined): string | undefined {
  const repository = tryParseRepository(source ?? '');
  return repository ? repositoryKey(repository) : source;
}

function hasContent(session: Session, content: Content): boolean {
  const { source, githubRepoContext } = session.sourceContext ?? {};
  const branch = githubRepoContext?.startingBranch;
  return (
    sameText(session.prompt, content.prompt) &&
    (!content.title || sameText(session.title, content.title)) &&
    sourceKey(source) === sourceKey(content.source) &&
    (!content.branch || !branch || branch === content.branch)
  );
}

/** Knows the sessions that one client made, and finds the one behind a lost reply. */
export class CreatedSessions {
  readonly #ids = new Set<string>();
  readonly #inFlight = new Set<{ prompt: string; reply: Promise<unknown> }>();

  constructor(private readonly api: JulesApi) {}

  async track(prompt: string, create: Promise<Session>): Promise<Session> {
    const reply = create.then((session) => {
      this.#ids.add(session.id);
      return session;
    });
    const entry = { prompt, reply };
    this.#inFlight.add(entry);
    return reply.finally(() => this.#inFlight.delete(entry));
  }

  async find(content: Content, sentAt: number, options: ClaimOptions): Promise<Sighting<Session>> {
    const matches = await this.#matches(content, sentAt, options.signal);
    // An equal create that is still in flight may be about to claim one of the matches.
    const twins = [...this.#inFlight].filter(({ prompt }) => prompt === content.prompt);
    await Promise.allSettled(twins.map(({ reply }) => reply));

    const isEarly = (session: Session): boolean =>
      session.createTime !== undefined &&
      millisOf(session.createTime) < this.api.serverTime(sentAt);
    const likeliestFirst = [
      ...matches.filter((match) => !isEarly(match)),
      ...matches.filter(isEarly),
    ];
    for (const session of likeliestFirst) {
      if ((await options.isClaimed?.(session.id)) || this.#ids.has(session.id)) continue;
      if (isEarly(session) && !options.isClaimed) return 'doubtful';
      this.#ids.add(session.id);
      return { found: session };
    }
    return 'absent';
  }

  /** Oldest first. */
  async #matches(content: Content, sentAt: number, signal?: AbortSignal): Promise<Session[]> {
    const matches: Session[] = [];
    const listing = { archived: 'all', fields: FIELDS.sessionContent, signal } as const;
    // A proxy's Date header can be the clock that is wrong, so both readings are covered.
    const readings = [sentAt, this.api.serverTime(sentAt)];
    for await (const session of this.api.sessions(listing)) {
      const created = millisOf(session.createTime) || sentAt;
      if (created < Math.min(...readings) - CLOCK_DOUBT_MS) break;
      const inTime = created <= Math.max(...readings) + LATEST_ARRIVAL_MS;
      if (inTime && hasContent(session, content)) matches.push(session);
    }
    return matches.reverse();
  }
}
