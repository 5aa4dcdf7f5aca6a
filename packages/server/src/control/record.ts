import { join } from 'node:path';
import { digest } from '@jules-kit/core/internal';
import * as z from 'zod';
import { readRecordFile, writeRecordFile } from './record-file.js';

const RecordSchema = z.object({
  pid: z.number().int().positive(),
  port: z.number(),
  /** Lets its holder connect and stop the server. It ends with the process. */
  token: z.string(),
  background: z.boolean(),
  version: z.string(),
  /** The program's file, and what shows that it has been replaced since. */
  program: z.object({ path: z.string(), stamp: z.string() }).optional(),
  /** A digest of the variables that a process reads only as it starts. */
  network: z.string().optional(),
});

/** Names the process that serves a folder. It stays after the process, to keep the port. */
export type ServerRecord = z.infer<typeof RecordSchema>;

export const recordPath = (folder: string): string => join(folder, 'server.json');

/** Sessions belong to one profile and one GitHub installation, as they belonged to one account. */
export function serverFolder(stateFolder: string, profile: string, githubUrl: string): string {
  return join(stateFolder, 'servers', `${profile}-${digest(githubUrl).slice(0, 8)}`);
}

export function readRecord(folder: string): ServerRecord | undefined {
  return readRecordFile(recordPath(folder), RecordSchema);
}

export function writeRecord(folder: string, record: ServerRecord): Promise<void> {
  return writeRecordFile(recordPath(folder), record);
}
