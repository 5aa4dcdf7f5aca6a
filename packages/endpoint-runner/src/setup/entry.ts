import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { type FileHandle, open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { digest, formatBytes, KitError, writeFileSafely } from '@jules-kit/core/internal';
import * as z from 'zod';
import { FootprintSchema } from './inputs.js';
import { type Place, runTool } from './tools.js';

const ENTRY_FILE = 'entry.json';
const CHUNK_BYTES = 1024 ** 2;

const ArchiveSchema = z.object({
  name: z.string(),
  root: z.enum(['checkout', 'home']),
  sha256: z.string(),
  /** Its files that name the folders in which it was made. */
  mentions: z.array(z.string()),
});

const EntrySchema = z.object({
  expiresAt: z.number(),
  /** The package managers' own caches, which suit any commit. */
  downloads: z.array(ArchiveSchema),
  /** All else that the install gave, where that can stand in for running it. */
  installed: z
    .object({
      archives: z.array(ArchiveSchema),
      footprint: FootprintSchema,
      inputs: z.string(),
      runtime: z.string(),
      from: z.object({ checkout: z.string(), home: z.string() }),
    })
    .optional(),
});

export type Archive = z.infer<typeof ArchiveSchema>;
export type Entry = z.infer<typeof EntrySchema>;

/** An archive that was checked. It stays readable if its entry is replaced or evicted. */
export interface OpenArchive extends Archive {
  file: FileHandle;
}

/** It is written last, so a folder without it is no entry. */
export function writeEntry(folder: string, entry: Entry): Promise<void> {
  const text = JSON.stringify({ entry, check: digest(entry) });
  return writeFileSafely(join(folder, ENTRY_FILE), text, { private: true, durable: false });
}

/** Undefined for one that is absent or damaged. */
export async function readEntry(folder: string): Promise<Entry | undefined> {
  try {
    const { entry, check } = JSON.parse(await readFile(join(folder, ENTRY_FILE), 'utf8'));
    return check === digest(entry) ? EntrySchema.parse(entry) : undefined;
  } catch {
    return undefined;
  }
}

export interface Selection {
  root: Archive['root'];
  paths: string[];
  leftOut?: readonly string[];
}

interface Packing extends Selection {
  path: string;
  maxBytes: number;
}

const excluding = (paths: readonly string[]): string[] => [
  '--anchored',
  ...paths.map((path) => `--exclude=${path}`),
];

/** Writes a tar file of some paths, and gives its hash. */
export function pack(place: Place, packing: Packing): Promise<string> {
  const { path, root, paths, leftOut = [], maxBytes } = packing;
  const argv = ['tar', '-cf', '-', '-C', place.folders[root], ...excluding(leftOut)];
  const read = async (output: Readable): Promise<string> => {
    const hash = createHash('sha256');
    let size = 0;
    const measured = async function* (chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
      for await (const chunk of chunks) {
        size += chunk.length;
        if (size > maxBytes) throw new KitError('TOO_LARGE', `it is over ${formatBytes(maxBytes)}`);
        hash.update(chunk);
        yield chunk;
      }
    };
    await pipeline(output, measured, createWriteStream(path, { mode: 0o600 }));
    return hash.digest('hex');
  };
  return runTool(place, [...argv, '--null', '-T', '-'], { input: [paths.join('\0')], read });
}

async function* contentOf(file: FileHandle): AsyncIterable<Buffer> {
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), { position });
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

export async function closeArchives(archives: OpenArchive[]): Promise<void> {
  await Promise.all(archives.map(({ file }) => file.close()));
}

/** Undefined if any is absent or damaged. */
export async function openArchives(
  folder: string,
  archives: Archive[],
): Promise<OpenArchive[] | undefined> {
  const opened: OpenArchive[] = [];
  const check = async (archive: Archive): Promise<void> => {
    const file = await open(join(folder, archive.name));
    opened.push({ ...archive, file });
    const hash = createHash('sha256');
    for await (const chunk of contentOf(file)) hash.update(chunk);
    if (hash.digest('hex') !== archive.sha256) throw new Error('It is damaged.');
  };
  const results = await Promise.allSettled(archives.map(check));
  if (results.every(({ status }) => status === 'fulfilled')) return opened;
  await closeArchives(opened);
  return undefined;
}

/** The run gets a copy through a pipe, so it shares no file with the cache and cannot see it. */
export async function unpack(
  place: Place,
  { root, file }: OpenArchive,
  leftOut: readonly string[],
): Promise<void> {
  const argv = ['tar', '-xf', '-', '-C', place.folders[root], ...excluding(leftOut)];
  await runTool(place, argv, { input: contentOf(file) });
}
