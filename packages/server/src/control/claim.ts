import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { invalid, KitError, messageOf, withLock } from '@jules-kit/core/internal';
import { statusOf } from './client.js';
import { readRecord, recordPath, type ServerRecord, writeRecord } from './record.js';

// The lock is held only briefly, so a killed holder's lock can expire quickly.
const STALE_MS = 3000;

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/**
 * Listens, and makes this process the one server of its folder. A record counts only while its
 * server answers, so one that was killed is replaced at once.
 */
export function claimFolder(
  folder: string,
  server: Server,
  { port, ...identity }: Omit<ServerRecord, 'pid' | 'port'> & { port?: number | undefined },
): Promise<ServerRecord> {
  const claim = async (): Promise<ServerRecord> => {
    const earlier = readRecord(folder);
    const running = earlier && (await statusOf(earlier));
    if (running) {
      throw new KitError('ALREADY_RUNNING', `A server is already running at ${running.baseUrl}.`, {
        suggestion: 'Use it, or end it with "jules serve --stop".',
      });
    }
    // The same port as before keeps the URLs of sessions working.
    const bound = await listen(server, port ?? earlier?.port ?? 0).catch((error: unknown) => {
      if (port === undefined) return listen(server, 0);
      throw invalid(`Cannot listen: ${messageOf(error)}.`, 'Choose another --port.');
    });
    const record = { ...identity, pid: process.pid, port: bound };
    await writeRecord(folder, record);
    return record;
  };
  return withLock(recordPath(folder), claim, { staleMs: STALE_MS, waitMs: 60_000 });
}
