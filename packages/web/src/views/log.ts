import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { KitError, printable, redactValues } from '@jules-kit/core/internal';
import { RunNameSchema } from '@jules-kit/dispatch/internal';
import * as z from 'zod';
import type { State } from '../state/state.js';
import { countParts, readPart } from './log-parts.js';

export const LogInputSchema = z.strictObject({
  run: RunNameSchema,
  name: z.string().max(255),
  /** Counted from 0. By default the last, where a test runner sums up. */
  part: z.int().min(0).optional(),
  /** Gives the first part from `part` on that holds this text, wrapping around at the end. */
  find: z.string().min(1).max(200).optional(),
});

export interface LogPage {
  path: string;
  bytes: number;
  part: number;
  parts: number;
  text: string;
  /** With `find`. */
  found?: boolean;
}

/** One part of a test log. Only a file that the run's journal names can be read. */
export async function logPage(
  { journals, context }: State,
  { run, name, part: asked, find }: z.output<typeof LogInputSchema>,
): Promise<LogPage> {
  const path = journals
    .find(run)
    .recorded.entries.map((entry) => {
      if (entry.type === 'tested') return entry.logFile;
      return entry.type === 'task' && entry.event.type === 'held'
        ? entry.event.hold.logFile
        : undefined;
    })
    .find((one) => one && basename(one) === name);
  const file = path && (await open(path).catch(() => undefined));
  if (!path || !file)
    throw new KitError(
      'NOT_FOUND',
      'This run has no such log. The oldest logs are removed as new ones come.',
    );
  try {
    const { size: bytes } = await file.stat();
    const parts = await countParts(file, bytes);
    const first = Math.min(asked ?? Infinity, parts - 1);
    const pageOf = (part: number, text: string): LogPage => ({
      path,
      bytes,
      part,
      parts,
      text: redactValues(printable(text), context.out.secrets),
    });
    for (let step = 0; find && step < parts; step++) {
      const part = (first + step) % parts;
      const text = await readPart(file, part);
      if (text.toLowerCase().includes(find.toLowerCase()))
        return { ...pageOf(part, text), found: true };
    }
    return { ...pageOf(first, await readPart(file, first)), ...(find && { found: false }) };
  } finally {
    await file.close();
  }
}
