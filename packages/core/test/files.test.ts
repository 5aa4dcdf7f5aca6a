import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import {
  readOptionalTextFile,
  readTextFile,
  withLock,
  writeFileSafely,
} from '@jules-kit/core/internal';
import { tempFolder } from '@jules-kit/e2e';
import { expect, it } from 'vitest';

it('reads UTF-8 with or without a mark, and names the cause for anything else', async () => {
  const folder = tempFolder({
    marked: '\ufeffé',
    wide: Buffer.from('\ufeffa', 'utf16le'),
    'venv/x': '',
  });
  expect(await readTextFile(join(folder, 'marked'))).toBe('é');
  await expect(readTextFile(join(folder, 'wide'))).rejects.toThrow(/wide is not UTF-8/);
  await expect(readTextFile(join(folder, 'marked'), 2)).rejects.toThrow(/over the limit of 2 B/);
  await expect(readTextFile(join(folder, 'none'))).rejects.toThrow(/no such file/);
  expect(await readOptionalTextFile(join(folder, 'venv'))).toBeUndefined();
});

it('writes a private file in a private folder, or says why it cannot', async () => {
  const path = join(tempFolder(), 'new', 'key');
  await writeFileSafely(path, 'text', { private: true });
  expect(readFileSync(path, 'utf8')).toBe('text');
  expect([statSync(path).mode & 0o777, statSync(join(path, '..')).mode & 0o777]).toEqual([
    0o600, 0o700,
  ]);
  await expect(writeFileSafely(join(path, 'below'), '')).rejects.toMatchObject({
    code: 'WRITE_FAILED',
  });
});

it('lets one holder in at a time, and tells the one that will not wait', async () => {
  const path = join(tempFolder(), 'thing');
  const order = [];
  const hold = async () => {
    order.push('in');
    await setImmediate();
    await expect(withLock(path, hold, { waitMs: 0 })).rejects.toMatchObject({ code: 'LOCKED' });
    order.push('out');
  };
  await Promise.all([withLock(path, hold), withLock(path, hold)]);
  expect(order).toEqual(['in', 'out', 'in', 'out']);
});
