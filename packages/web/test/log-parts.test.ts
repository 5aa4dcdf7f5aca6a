import { mkdtemp, open, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { countParts, readPart } from '../src/views/log-parts.js';

const PART = 64 * 1024;
const lines = (bytes: number) => '1234567\n'.repeat(bytes / 8);

test.each([
  ['a last line that crosses the end of a part', `${lines(PART - 8)}3 tests have failed\n`],
  ['one byte after a part, and no newline', `${lines(PART)}x`],
  ['exactly one part', lines(PART)],
  ['one long line of wide characters', '€'.repeat(PART)],
])('the parts of a log are all of it, and none is empty: %s', async (_, text) => {
  const folder = await mkdtemp(join(tmpdir(), 'jules-log-'));
  await writeFile(join(folder, 'log'), text);
  const file = await open(join(folder, 'log'));
  onTestFinished(async () => {
    await file.close();
    await rm(folder, { recursive: true });
  });
  const length = await countParts(file, Buffer.byteLength(text));
  const parts = await Promise.all(Array.from({ length }, (_, part) => readPart(file, part)));
  expect(parts).not.toContain('');
  expect(parts.join('')).toBe(text);
});
