import { join } from 'node:path';
import {
  type Clock,
  countsOf,
  KitError,
  readOptionalTextFile,
  writeFileSafely,
} from '@jules-kit/core/internal';
import type { Hono } from 'hono';
import { Keys, newSecret } from './api/keys.js';
import { stateOf } from './api/resources.js';
import { type App, createRoutes } from './api/routes.js';
import { originOf } from './control/client.js';
import { API_PATH, type ServerStatus } from './control/protocol.js';
import type { ServerRecord } from './control/record.js';
import { addControlRoutes } from './control/routes.js';
import { Engine } from './engine/engine.js';
import type { CheckedSettings } from './setup/settings.js';
import type { Setup } from './setup/setup.js';
import { Setups } from './setup/setups.js';
import { SessionStore } from './store/session-store.js';

export interface ServiceOptions {
  folder: string;
  cacheFolder: string;
  record: ServerRecord;
  clock: Clock;
  onError: (error: unknown) => void;
  /** Asked to end by a command. */
  onStop: () => void;
}

/** The sessions of one folder, and the routes that reach them. */
export class Service {
  readonly app: Hono<App>;
  readonly engine: Engine;
  readonly #store: SessionStore;
  readonly #setups: Setups;
  readonly #keys: Keys;
  readonly #keyFile: string;
  #ownKey: Promise<string> | undefined;
  #sharesOwnKey = false;
  #isEnding = false;

  constructor(private readonly options: ServiceOptions) {
    const { folder, cacheFolder, record, onError, onStop } = options;
    this.#keyFile = join(folder, 'key');
    this.#store = new SessionStore(folder);
    this.#setups = new Setups(cacheFolder);
    this.#keys = new Keys(this.#setups);
    this.engine = new Engine({ ...options, store: this.#store, setups: this.#setups });
    this.app = createRoutes({
      engine: this.engine,
      store: this.#store,
      keys: this.#keys,
      origin: originOf(record),
      folder,
      admit: () => this.#admit(),
      onError,
    });
    addControlRoutes(this.app, {
      token: record.token,
      status: () => this.status(),
      stop: onStop,
      connect: async (settings, apiKey) => {
        const setup = this.add(settings);
        // A server in a terminal keeps the key and the agent that it was started with.
        if (record.background) await this.share(setup, apiKey);
        return this.#keys.issue(setup.id);
      },
    });
  }

  add(settings: CheckedSettings): Setup {
    this.#admit();
    const setup = this.#setups.add(settings);
    this.engine.scheduler.open(settings.maxSessions);
    return setup;
  }

  /** Gives other programs these settings, under `apiKey` or else the server's own key. */
  async share({ id: setupId }: Setup, apiKey: string | undefined): Promise<string> {
    const key = apiKey ?? (await (this.#ownKey ??= this.#loadOwnKey()));
    this.#keys.shared = { key, setupId };
    this.#sharesOwnKey = apiKey === undefined;
    return key;
  }

  status(): ServerStatus {
    const { folder, record } = this.options;
    const { max, allowed } = this.engine.scheduler.concurrency;
    const shared = this.#setups.get(this.#keys.shared?.setupId ?? '')?.settings;
    const { agent, command } = shared?.agent ?? {};
    const unarchived = this.#store.all().filter(({ state }) => !state.archived);
    const sessions = countsOf(unarchived.map(stateOf));
    return {
      baseUrl: originOf(record) + API_PATH,
      pid: record.pid,
      version: record.version,
      background: record.background,
      keyFile: this.#sharesOwnKey ? this.#keyFile : undefined,
      folder,
      agent: command ?? agent,
      runner: shared?.runner,
      maxSessions: max,
      allowedSessions: allowed,
      sessions,
      damaged: this.#store.damaged,
    };
  }

  /** Refuses new work, and stops the agents. */
  close(): Promise<void> {
    this.#isEnding = true;
    return this.engine.close();
  }

  #admit(): void {
    if (this.#isEnding)
      throw new KitError('ENDING', 'The server is ending.', { recoverable: true });
  }

  async #loadOwnKey(): Promise<string> {
    const saved = (await readOptionalTextFile(this.#keyFile))?.trim();
    if (saved) return saved;
    const key = newSecret();
    await writeFileSafely(this.#keyFile, `${key}\n`, { private: true });
    return key;
  }
}
