import { type ExecuteOptions, Handler, invalid, RepositorySchema } from '@jules-kit/core';
import * as z from 'zod';
import { FIELDS, withoutPatches } from '../api/masks.js';
import type { Session } from '../api/resources.js';
import { millisOf } from '../api/timestamps.js';
import type { JulesClient } from '../client.js';
import { claimedStatus, isFinished } from '../status/derive-status.js';
import type { SessionRow } from '../status/session-row.js';
import { SessionWatcher } from '../watch/watcher.js';
import { inRepository, MomentSchema, momentOf, StateSchema, stateOf } from './select.js';

export const PruneInputSchema = z.object({
  state: z
    .array(StateSchema)
    .optional()
    .describe('Sessions in this state, repeatable; default: COMPLETED and FAILED'),
  olderThan: MomentSchema.optional().describe('Sessions created before: 30d, 12h or a date'),
  merged: z.boolean().default(false).describe('Sessions whose pull requests are all merged'),
  repo: RepositorySchema.optional().describe('Only sessions of this repository'),
});

export interface PruneEntry {
  sessionId: string;
  state: string;
  title?: string;
  createTime?: string;
}

export interface PrunePlan {
  /** Newest first. */
  archive: PruneEntry[];
  /** They match, and their state says that they have ended, but they have not. */
  kept: (PruneEntry & { reason: string })[];
}

/** Those of some sessions that have pull requests, all of them merged. */
export type MergedFilter = (sessions: Session[], signal?: AbortSignal) => Promise<Session[]>;

/** An old session that waits for a person has been given up; one at work has not. */
function reasonToKeep({ status, stalled, error }: SessionRow, isOld: boolean): string | undefined {
  if (status === 'error') return `its status could not be read: ${error}`;
  if (status === 'running' && !stalled) return 'it is working again';
  return isFinished(status) || isOld
    ? undefined
    : `it needs a person (${stalled ? 'stalled' : status})`;
}

function entryOf(session: Session): PruneEntry {
  return {
    sessionId: session.id,
    state: stateOf(session),
    title: session.title,
    createTime: session.createTime,
  };
}

/** Chooses the sessions that meet every given condition. It changes nothing. */
export class PlanPruneHandler extends Handler<typeof PruneInputSchema, PrunePlan> {
  protected readonly schema = PruneInputSchema;

  constructor(
    private readonly client: JulesClient,
    private readonly onlyMerged?: MergedFilter,
  ) {
    super();
  }

  protected async run(
    input: z.output<typeof PruneInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<PrunePlan> {
    const { state, olderThan, merged, repo } = input;
    if (!state && !olderThan && !merged) {
      throw invalid(
        'Nothing says which sessions to archive.',
        'Give --state, --older-than or --merged.',
      );
    }
    if (merged && !this.onlyMerged) throw invalid('Pruning by merged pull requests needs GitHub.');
    const states = new Set<string>(state ?? ['COMPLETED', 'FAILED']);
    const before = olderThan && momentOf(olderThan, this.client.clock.now());
    const isOld = (session: Session): boolean =>
      typeof before === 'number' && (millisOf(session.createTime) || Infinity) < before;
    const inRepo = inRepository(repo);

    let matching: Session[] = [];
    for await (const session of this.client.sessions({ fields: FIELDS.sessionState, signal })) {
      const matches =
        states.has(stateOf(session)) && inRepo(session) && (!olderThan || isOld(session));
      if (matches) matching.push(withoutPatches(session));
    }
    if (merged && this.onlyMerged) matching = await this.onlyMerged(matching, signal);

    const watcher = new SessionWatcher(this.client);
    const judged = await Promise.all(
      matching.map(async (session) => {
        const view =
          isFinished(claimedStatus(session)) && (await watcher.observe(session, { signal }));
        watcher.forget(session.id);
        return { entry: entryOf(session), reason: view && reasonToKeep(view.row, isOld(session)) };
      }),
    );
    return {
      archive: judged.flatMap(({ entry, reason }) => (reason ? [] : [entry])),
      kept: judged.flatMap(({ entry, reason }) => (reason ? [{ ...entry, reason }] : [])),
    };
  }
}
