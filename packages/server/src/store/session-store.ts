import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { invalid, KitError, messageOf, oneLine } from '@jules-kit/core/internal';
import writeFileAtomic from 'write-file-atomic';
import { type Session, SessionSchema, STORE_FORMAT } from '../session/state.js';
import { PROMPT_FILE, STATE_FILE, StoredSession } from './stored-session.js';

/** Every session of one server. Only the process that holds the server's record may open it. */
export class SessionStore {
  /** Folders that could not be read, with the reason. They are left as they are. */
  readonly damaged: string[] = [];
  /** Folders move here before removal, so that a kill leaves no half-deleted session. */
  readonly trashFolder: string;
  readonly #folder: string;
  /** Oldest first. */
  readonly #sessions = new Map<string, StoredSession>();
  readonly #byRequest = new Map<string, StoredSession>();
  #newest = 0;

  constructor(serverFolder: string) {
    this.#folder = join(serverFolder, 'sessions');
    this.trashFolder = join(serverFolder, 'trash');
    for (const path of [this.#folder, this.trashFolder])
      mkdirSync(path, { recursive: true, mode: 0o700 });
    const found = readdirSync(this.#folder)
      .filter((name) => /^\d+$/.test(name))
      .flatMap((name) => this.#read(join(this.#folder, name)) ?? []);
    for (const stored of found.sort((a, b) => a.state.createdAt - b.state.createdAt))
      this.#add(stored);
  }

  /** The latest `createdAt`. */
  get newest(): number {
    return this.#newest;
  }

  all(): StoredSession[] {
    return [...this.#sessions.values()];
  }

  get(id: string): StoredSession | undefined {
    return this.#sessions.get(id);
  }

  madeBy(requestId: string): StoredSession | undefined {
    return this.#byRequest.get(requestId);
  }

  /** The folder is filled in the trash, so that it appears whole or not at all. */
  create(session: Session, prompt: string): StoredSession {
    const draft = this.trashPath();
    const folder = join(this.#folder, session.id);
    mkdirSync(draft, { mode: 0o700 });
    try {
      writeFileAtomic.sync(join(draft, PROMPT_FILE), prompt, { mode: 0o600 });
      writeFileAtomic.sync(join(draft, STATE_FILE), JSON.stringify(session), { mode: 0o600 });
      renameSync(draft, folder);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      throw error;
    }
    return this.#add(new StoredSession(folder, session));
  }

  forget({ state }: StoredSession): void {
    this.#sessions.delete(state.id);
    if (state.createRequest) this.#byRequest.delete(state.createRequest.id);
  }

  /** Gives the place in the trash that a session's files went to. */
  discard({ folder }: StoredSession): string {
    const path = this.trashPath();
    renameSync(folder, path);
    return path;
  }

  trashPath(): string {
    return join(this.trashFolder, randomUUID());
  }

  #add(stored: StoredSession): StoredSession {
    const { id, createRequest, createdAt } = stored.state;
    this.#sessions.set(id, stored);
    if (createRequest) this.#byRequest.set(createRequest.id, stored);
    this.#newest = createdAt;
    return stored;
  }

  #read(folder: string): StoredSession | undefined {
    let value: unknown;
    try {
      value = JSON.parse(readFileSync(join(folder, STATE_FILE), 'utf8'));
      const session = SessionSchema.parse(value);
      // A copy of a folder would otherwise stand in for the session that it was copied from.
      if (session.id !== basename(folder)) throw invalid(`It holds the session ${session.id}.`);
      return new StoredSession(folder, session);
    } catch (error) {
      if (value instanceof Object && 'format' in value && Number(value.format) > STORE_FORMAT) {
        throw new KitError('STORE_TOO_NEW', `${folder} was written by a newer jules-kit.`, {
          suggestion: 'Upgrade this one. Nothing was changed.',
        });
      }
      this.damaged.push(`${folder}: ${oneLine(messageOf(error))}`);
      return undefined;
    }
  }
}
