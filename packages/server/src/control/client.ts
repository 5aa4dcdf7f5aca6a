import {
  Deadline,
  httpFetch,
  KitError,
  parseJson,
  systemClock,
  systemCodeOf,
} from '@jules-kit/core/internal';
import { FEATURES_HEADER } from '@jules-kit/jules-client/internal';
import * as z from 'zod';
import { CONTROL, type ServerStatus, StatusSchema } from './protocol.js';
import { readRecord, type ServerRecord } from './record.js';

const TIMEOUT_MS = 30_000;
const POLL_MS = 20;
const ErrorSchema = z.object({ error: z.object({ message: z.string() }) });

export const originOf = ({ port }: Pick<ServerRecord, 'port'>): string =>
  `http://127.0.0.1:${port}`;

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    // A process of another user is not our server.
    return false;
  }
}

/** Undefined means that the record's server is gone: nothing listens there, or something else does. */
export async function askServer<Reply>(
  record: ServerRecord,
  request: { path: string; body?: object; reply: z.ZodType<Reply>; signal?: AbortSignal },
): Promise<Reply | undefined> {
  if (!isAlive(record.pid)) return undefined;
  const deadline = new Deadline(TIMEOUT_MS, request.signal);
  let answer: { status: number; body: unknown; isOurs: boolean };
  try {
    const response = await httpFetch(originOf(record) + request.path, {
      method: 'POST',
      headers: { [CONTROL.tokenHeader]: record.token },
      body: JSON.stringify(request.body ?? {}),
      signal: deadline.signal,
    });
    const { status, headers } = response;
    answer = {
      status,
      isOurs: headers.has(FEATURES_HEADER),
      body: parseJson(await response.text()),
    };
  } catch (error) {
    request.signal?.throwIfAborted();
    // A keep-alive connection can be reset at any time, even by a healthy server.
    if (systemCodeOf(error) === 'ECONNRESET' && !request.path.endsWith('?again'))
      return askServer(record, { ...request, path: `${request.path}?again` });
    if (!deadline.passed) return undefined;
    throw new KitError('TIMEOUT', `The server, process ${record.pid}, does not answer.`, {
      suggestion: 'Resume that process if it is suspended, or end it. Its sessions are kept.',
    });
  } finally {
    deadline.clear();
  }
  if (!answer.isOurs || answer.status === 401) return undefined;
  const reply = request.reply.safeParse(answer.body);
  if (answer.status === 200 && reply.success) return reply.data;
  const why = ErrorSchema.safeParse(answer.body).data?.error.message ?? 'Its reply is unreadable.';
  throw new KitError(answer.status === 503 ? 'SERVER_ENDING' : 'VALIDATION', why, {
    recoverable: answer.status === 503,
    suggestion: 'Stop the server with "jules serve --stop", and try again.',
  });
}

export function statusOf(
  record: ServerRecord,
  signal?: AbortSignal,
): Promise<ServerStatus | undefined> {
  return askServer(record, { path: CONTROL.status, reply: StatusSchema, signal });
}

/** Resolves when the server has stopped its agents and let go of its folder. */
export async function stopRecorded(record: ServerRecord, signal?: AbortSignal): Promise<void> {
  const request = { path: CONTROL.stop, reply: z.unknown(), signal };
  while ((await askServer(record, request)) !== undefined) await systemClock.sleep(POLL_MS, signal);
}

/** The server of this folder, if one is running. */
export async function serverStatus(
  folder: string,
  signal?: AbortSignal,
): Promise<ServerStatus | undefined> {
  const record = readRecord(folder);
  return record && statusOf(record, signal);
}

/** Stops the server of this folder, and resolves to what it was doing. Its sessions are kept. */
export async function stopServer(
  folder: string,
  signal?: AbortSignal,
): Promise<ServerStatus | undefined> {
  const record = readRecord(folder);
  const status = record && (await statusOf(record, signal));
  if (status) await stopRecorded(record, signal);
  return status;
}
