import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  abortable,
  digest,
  type Environment,
  isKitError,
  KitError,
  startInBackground,
  systemClock,
} from '@jules-kit/core/internal';
import type { SessionSettings } from '../setup/settings.js';
import { askServer, isAlive, originOf, statusOf, stopRecorded } from './client.js';
import { API_PATH, CONTROL, ConnectedSchema, StartedSchema } from './protocol.js';
import { readRecord, type ServerRecord } from './record.js';

export interface EmbeddedOptions {
  folder: string;
  version: string;
  /** A script, and its arguments, that calls `serveInBackground`. */
  command: [script: string, ...args: string[]];
  settings: SessionSettings;
  /** The key for other programs. By default the server's own. */
  apiKey?: string | undefined;
}

interface Connection {
  baseUrl: string;
  apiKey: string;
  pid: number;
}

const MAX_STARTS = 5;
const ENDING_POLL_MS = 25;
const NETWORK_VARIABLE = /_proxy$|^NODE_EXTRA_CA_CERTS$|^SSL_CERT_|^GIT_SSL_/i;

export const logPath = (folder: string): string => join(folder, 'server.log');

export function networkOf(env: Environment): string {
  const entries = Object.entries(env).filter(([name]) => NETWORK_VARIABLE.test(name));
  return digest(entries.map((entry) => entry.join('=')).sort());
}

/** An install or a build replaces the file, whatever the version says. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino}-${stats.mtimeMs}-${stats.size}` : '';
}

const compareVersions = (one: string, other: string): number =>
  one.localeCompare(other, 'en', { numeric: true });

/** The background server of a folder, as a command sees it: started when it is needed. */
export class EmbeddedServer {
  #connecting: Promise<Connection> | undefined;
  #connection: Connection | undefined;
  #hasCompared = false;

  constructor(private readonly options: EmbeddedOptions) {}

  /** For `JulesClient`. */
  readonly locate = async ({
    signal,
    stale,
  }: {
    signal?: AbortSignal | undefined;
    stale: boolean;
  }): Promise<Connection> => {
    if (this.#connection && !stale && isAlive(this.#connection.pid)) return this.#connection;
    this.#connection = undefined;
    this.#connecting ??= this.#connect().finally(() => {
      this.#connecting = undefined;
    });
    this.#connection = await abortable(this.#connecting, signal);
    return this.#connection;
  };

  async #connect(): Promise<Connection> {
    const { folder, settings, apiKey } = this.options;
    const request = { path: CONTROL.connect, body: { settings, apiKey }, reply: ConnectedSchema };
    for (let starts = 0; starts < MAX_STARTS; ) {
      const record = readRecord(folder);
      try {
        if (record && (await this.#isOutdated(record))) await stopRecorded(record);
        const connected = record && (await askServer(record, request));
        if (connected)
          return { baseUrl: originOf(record) + API_PATH, apiKey: connected.key, pid: record.pid };
      } catch (error) {
        if (!isKitError(error, 'SERVER_ENDING')) throw error;
        await systemClock.sleep(ENDING_POLL_MS);
        continue;
      }
      starts++;
      await this.#start();
    }
    throw this.#startFailure();
  }

  /** Asked once, so that a long command and a newer one do not keep replacing each other's server. */
  async #isOutdated(record: ServerRecord): Promise<boolean> {
    const { version, settings } = this.options;
    if (this.#hasCompared || !record.background) return false;
    this.#hasCompared = true;
    const { program } = record;
    // An older program uses a newer server, or the two would replace each other without end.
    const isNewer = version !== record.version && compareVersions(version, record.version) > 0;
    if (isNewer || (program && stampOf(program.path) !== program.stamp)) return true;
    if (record.network === networkOf(settings.env)) return false;
    // A proxy that this command alone has is no reason to disturb sessions that are under way.
    const { IN_PROGRESS, QUEUED } = (await statusOf(record))?.sessions ?? {};
    return !IN_PROGRESS && !QUEUED;
  }

  /** Resolves when a server runs: the one that was started, or another that was quicker. */
  async #start(): Promise<void> {
    const { folder, command, settings } = this.options;
    const [script, ...args] = command;
    this.#hasCompared = true;
    const said = await startInBackground({
      args: [realpathSync(script), ...args],
      cwd: folder,
      env: settings.env,
      logFile: logPath(folder),
    });
    const started = StartedSchema.safeParse(said);
    if (!started.success) throw this.#startFailure();
    const { error } = started.data;
    if (error && error.code !== 'ALREADY_RUNNING')
      throw new KitError(error.code, error.message, error);
  }

  #startFailure(): KitError {
    return new KitError('SERVER_FAILED', 'The background server did not start.', {
      suggestion: `See ${logPath(this.options.folder)}, or run "jules serve" to watch it start.`,
    });
  }
}
