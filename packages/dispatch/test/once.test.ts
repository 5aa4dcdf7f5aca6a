import { readFileSync, renameSync, mkdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { KitError } from '@jules-kit/core';
import { Ledger } from '@jules-kit/dispatch';
import { tempFolder, testClock } from '@jules-kit/e2e';
import { expect, test, vi } from 'vitest';
import * as z from 'zod';

function processes() {
  const [folder, clock] = [tempFolder(), testClock()];
  const open = () => new Ledger(folder, { account: 'a', clock });
  const sent: string[] = [];
  const effect = (id: string, hooks = {}) => ({
    exclusive: true,
    send: async (beforeSend) => {
      await hooks.before?.();
      await beforeSend();
      sent.push(id);
      await hooks.after?.();
      return { id };
    },
    recover: async () => hooks.found && { id: hooks.found },
  });
  return { open, clock, sent, effect, file: join(open().folder, 'effects.jsonl') };
}

const never = () => new Promise(() => {});

test('a call that is overtaken just before its request sends nothing', async () => {
  const { open, sent, effect } = processes();
  const before = () => open().once.perform('key', effect('quick'));
  expect(await open().once.perform('key', effect('slow', { before }))).toEqual({
    receipt: { id: 'quick' },
    reused: true,
  });
  expect(sent).toEqual(['quick']);
});

test('when an equal task takes what a call made, the call gets another', async () => {
  const { open, effect } = processes();
  const lost = () => Promise.reject(new KitError('OUTCOME_UNKNOWN', 'Lost'));
  await expect(open().once.perform('twin', effect('second', { after: lost }))).rejects.toThrow(
    'Lost',
  );
  const after = () => open().once.perform('twin', effect('unused', { found: 'first' }));
  const { receipt } = await open().once.perform('key', effect('first', { after, found: 'second' }));
  expect([open().once.receiptOf('twin'), receipt]).toEqual([{ id: 'first' }, { id: 'second' }]);
});

test('an id that the service gives out again is accepted', async () => {
  const { open, clock, sent, effect } = processes();
  await open().once.perform('earlier', effect('same'));
  clock.advance(1000);
  const after = () => expect(sent).toHaveLength(2);
  expect((await open().once.perform('later', effect('same', { after }))).receipt.id).toBe('same');
});

test.each([
  ['at once from a process that is gone', spawnSync(process.execPath, ['--version']).pid, 0],
  ['after a minute from one that may be alive', process.pid, 60],
])('a send is taken over %s', async (_when, pid, seconds) => {
  const { open, clock, sent, effect, file } = processes();
  void open().once.perform('key', effect('first', { after: never }));
  await expect.poll(() => sent, { timeout: 30_000 }).toHaveLength(1);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/"pid":\d+/, `"pid":${pid}`));
  const start = clock.now();
  await open().once.perform('key', effect('second', { found: 'first' }));
  expect([sent, Math.floor((clock.now() - start) / 1000)]).toEqual([['first'], seconds]);
});

test('a reply that could not be recorded is recorded by the next call', async () => {
  const { open, sent, effect, file } = processes();
  const { once } = open();
  const after = () => {
    renameSync(file, `${file}.away`);
    mkdirSync(file);
  };
  await expect(once.perform('key', effect('first', { after }))).rejects.toThrow('ledger');
  rmdirSync(file);
  renameSync(`${file}.away`, file);
  expect((await once.perform('key', effect('second'))).receipt.id).toBe('first');
  expect(sent).toEqual(['first']);
});

test('a send whose owner wakes late is found at the second look', async () => {
  const { open, sent, effect } = processes();
  void open().once.perform('key', effect('first', { after: never }));
  await expect.poll(() => sent, { timeout: 30_000 }).toHaveLength(1);
  const sightings = [undefined, { id: 'first' }];
  await open().once.perform('key', { ...effect('second'), recover: async () => sightings.shift() });
  expect(sent).toEqual(['first']);
});

test('a send that another process settles just before the takeover is left alone', async () => {
  const { open, clock, sent, effect } = processes();
  const theirs = open().journal('effects', z.unknown());
  theirs.set('key', { state: 'sending', sentAt: clock.now() });
  const { once } = open();
  // The abort check lies between the read of the record and the takeover.
  const settle = () => theirs.set('key', { state: 'done', receipt: { id: 'theirs' } });
  const throwIfAborted = vi.fn().mockImplementationOnce(settle);
  const { receipt } = await once.perform('key', { ...effect('mine'), signal: { throwIfAborted } });
  expect([receipt.id, sent]).toEqual(['theirs', []]);
});
