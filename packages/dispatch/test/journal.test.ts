import {
  appendFileSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { Journal, Ledger, NO_RULES, Run, withPhase } from '@jules-kit/dispatch/internal';
import { tempFolder, testClock } from '@jules-kit/e2e';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';

const DAY = 86_400_000;

function journals() {
  const path = join(tempFolder(), 'state', 'notes.jsonl');
  const clock = testClock();
  return { path, clock, open: () => new Journal(path, z.string(), { clock }) };
}

async function fill(journal: Journal<string>, prefix: string) {
  for (let n = 0; n < 300; n++) journal.set(`${prefix}${n}`, 'x'.repeat(1000));
  await journal.flush();
}

test('what one process writes, another reads, from a private file', () => {
  const { open, path } = journals();
  const [one, other] = [open(), open()];
  expect(other.get('a')).toBeUndefined();
  one.set('a', 'é\n1');
  one.update(() => ({ a: '2', b: '3' }));
  expect(other.entries()).toEqual([
    ['a', '2'],
    ['b', '3'],
  ]);
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o077).toBe(0);
});

test('of two racing updates, the later one is void as a whole and decides again', () => {
  const { open } = journals();
  const [slow, quick] = [open(), open()];
  let races = 1;
  const won = slow.update(() => {
    if (slow.get('owner')) return undefined;
    if (races-- > 0) quick.set('owner', 'quick');
    return { owner: 'slow', extra: 'slow' };
  });
  expect(won).toBe(false);
  expect(open().entries()).toEqual([['owner', 'quick']]);
});

test('a write torn at any byte loses only itself', () => {
  const { open, path } = journals();
  open().set('before', 'kept');
  const start = statSync(path).size;
  open().set('torn', 'é');
  const whole = readFileSync(path);
  for (let end = start; end < whole.length - 1; end++) {
    writeFileSync(path, whole.subarray(0, end));
    const journal = open();
    journal.update(() => ({ after: journal.get('before') ?? '' }));
    expect(open().entries()).toEqual([
      ['before', 'kept'],
      ['after', 'kept'],
    ]);
  }
});

test('a newer format and a damaged value are refused, not guessed at', () => {
  const { open, path, clock } = journals();
  new Journal(path, z.number(), { clock }).set('a', 1);
  expect(() => open().get('a')).toThrow('damaged');
  appendFileSync(path, '{"v":2}\n');
  expect(() => open().get('b')).toThrow('newer format 2');
});

test('a value is forgotten after 30 days unless it is renewed', () => {
  const { open, clock } = journals();
  const journal = open();
  journal.update(() => ({ idle: '1', used: '2' }));
  clock.advance(20 * DAY);
  journal.renew('used');
  clock.advance(20 * DAY);
  expect(journal.entries()).toEqual([['used', '2']]);
  journal.set('idle', 'anew');
  expect(open().get('idle')).toBe('anew');
});

test('opening reads the checkpoint, which leaves out what is forgotten, and not the history', async () => {
  const { open, path, clock } = journals();
  await fill(open(), 'old');
  clock.advance(40 * DAY);
  await fill(open(), 'new');
  await fill(open(), 'new');
  expect(readFileSync(`${path}.checkpoint`, 'utf8')).not.toContain('old');
  // A reader that went through the history would stop at this line.
  writeFileSync(path, readFileSync(path, 'utf8').replace('"v":1', '"v":9'));
  open().set('tail', '1');
  expect(open().entries()).toHaveLength(301);
});

test('a checkpoint that is damaged, or belongs to a removed journal, is ignored', async () => {
  const { open, path } = journals();
  await fill(open(), 'a');
  const stale = readFileSync(`${path}.checkpoint`);
  writeFileSync(`${path}.checkpoint`, stale.subarray(0, 500));
  expect(open().entries('a')).toHaveLength(300);
  rmSync(path);
  await fill(open(), 'bb');
  writeFileSync(`${path}.checkpoint`, stale);
  expect(open().entries('a')).toEqual([]);
  expect(open().entries('bb')).toHaveLength(300);
});

describe('compaction', () => {
  const filler = 'x'.repeat(100_000);
  const overwrite = (journal: Journal<string>, times: number) => {
    for (let n = 0; n < times; n++) journal.set('large', filler);
  };

  test('bounds the file, and keeps values, their order and their age for every reader', () => {
    const { open, path, clock } = journals();
    const [writer, idle] = [open(), open()];
    writer.update(() => ({ first: '1', forgotten: 'secret' }));
    clock.advance(20 * DAY);
    writer.set('second', '2');
    writer.renew('first');
    expect(idle.get('forgotten')).toBe('secret');
    clock.advance(20 * DAY);
    overwrite(writer, 50);
    expect(statSync(path).size).toBeLessThan(1.2 * 1024 ** 2);
    expect(readFileSync(path, 'utf8')).not.toContain('secret');
    expect(readdirSync(dirname(path))).toEqual(['notes.jsonl']);
    for (const reader of [idle, open()])
      expect(reader.entries().map(([key]) => key)).toEqual(['first', 'second', 'large']);
    clock.advance(11 * DAY);
    expect(open().get('second')).toBeUndefined();
  });

  test('between a decision and its write loses neither, and still settles a race', () => {
    const { open } = journals();
    const [slow, quick] = [open(), open()];
    slow.set('count', '0');
    let races = 1;
    slow.update(() => {
      const count = Number(slow.get('count'));
      if (races-- > 0) {
        quick.set('count', '10');
        overwrite(quick, 12);
      }
      return { count: String(count + 1) };
    });
    expect(open().get('count')).toBe('11');
  });

  test.each([
    ['is finished by the next writer', 0, true, 'compacted'],
    ['is void if another line came first', -1, true, 'original'],
    ['is void if its new file is gone', 0, false, 'original'],
  ])('of a process that was killed after its seal %s', (_name, shift, hasSuccessor, expected) => {
    const { open, path, clock } = journals();
    const writer = open();
    writer.set('a', 'original');
    let isKilled = false;
    writer.update(() => {
      if (!isKilled) {
        const line = { v: 1, at: clock.now(), set: [['a', 1, 'compacted']], id: 'new' };
        if (hasSuccessor) writeFileSync(`${path}.next-ab`, `${JSON.stringify(line)}\n`);
        appendFileSync(path, `\n{"seal":"ab","offset":${statSync(path).size + shift}}\n`);
      }
      isKilled = true;
      return { b: 'later' };
    });
    expect(open().entries()).toEqual([
      ['a', expected],
      ['b', 'later'],
    ]);
  });

  test('drops the history of forgotten tasks from a run that goes on', async () => {
    const clock = testClock();
    const ledger = new Ledger(tempFolder(), { account: 'a', clock });
    const task = (key: string) => ({
      key,
      title: key,
      record: withPhase({ attempts: [{ key, repairs: [] }], notified: [] }),
    });
    const extend = (key: string) =>
      Run.extend(ledger, { name: 'issues' }, 'merge', [task(key)], { input: { again: false } });
    const run = await extend('old');
    for (const key of ['old', 'held']) run.apply(task(key), { type: 'blocked', why: '' }, NO_RULES);
    for (let n = 0; n < 11; n++) run.log({ type: 'waiting', text: filler });
    clock.advance(20 * DAY);
    ledger.runTasks.renew('held');
    await extend('held');
    clock.advance(20 * DAY);
    const kept = (await extend('new')).entries();
    expect(kept.map((entry) => (entry.type === 'task' ? entry.task : entry.type))).toEqual([
      'held',
      'opened',
      'opened',
    ]);
  });
});
