import { readFileSync } from 'node:fs';
import { parseJson, writeFileSafely } from '@jules-kit/core/internal';
import type * as z from 'zod';

/** A file that names a running process. One that is missing or damaged names none. */
export function readRecordFile<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.safeParse(parseJson(readFileSync(path, 'utf8'))).data;
  } catch {
    return undefined;
  }
}

export function writeRecordFile(path: string, record: object): Promise<void> {
  return writeFileSafely(path, JSON.stringify(record), { private: true, durable: false });
}
