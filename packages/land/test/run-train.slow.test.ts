import type { Files } from '@jules-kit/emulator';
import { expect, test } from 'vitest';
import { project } from './run-support.js';
import { REPO } from './support.js';

const keepBoth = (files: Files) => ({
  'price.txt': files['price.txt']!.replace(/^[<=>]{7}.*\n/gm, ''),
});
const appends = (line: string, onMessage: object = { edits: keepBoth }) => ({
  edits: { 'price.txt': `price 1\n${line}\n` },
  onMessage,
});

test('tasks on one file are repaired one at a time, and each only once', async () => {
  const { emulator, repository, run } = await project({
    a: appends('a'),
    b: appends('b'),
    c: appends('c'),
    d: appends('d'),
  });
  expect((await run()).states).toEqual(Array(4).fill('merged'));
  const told = emulator.jules.sessions().map(({ messages }) => messages.length);
  expect(told.sort((a, b) => a - b)).toEqual([0, 1, 1, 1]);
  expect((await repository.read('price.txt'))?.split('\n')).toHaveLength(6);
});

test('a repair that other work overtakes uses up none', async () => {
  const { emulator, repository, run } = await project({ a: appends('a') });
  let pushes = 0;
  const verdict = async () => {
    if (pushes++ < 3) await repository.commit({ 'price.txt': `price 1\npush ${pushes}\n` });
    return false as const;
  };
  expect((await run({ maxRepairs: 1 }, { verdict })).states).toEqual(['merged']);
  expect(emulator.jules.sessions().map(({ messages }) => messages.length)).toEqual([3]);
});

test('a pull request joins a landing that is under way, and a conflict goes back before its tests end', async () => {
  const { emulator, repository, run } = await project({
    first: {},
    late: { ...appends('late'), takesMs: 1e9 },
  });
  const late = () => emulator.jules.sessions().find(({ title }) => title === 'late')!;
  const verdict = async (_paths: Set<string>, number: number) => {
    if (number > 1) return false as const;
    await repository.commit({ 'price.txt': 'price 1\ntheirs\n' });
    await emulator.jules.finish(late());
    await expect.poll(() => late().messages.length, { timeout: 120_000 }).toBe(1);
    return false as const;
  };
  expect((await run({}, { verdict })).states).toEqual(['merged', 'merged']);
  expect(emulator.github.pulls(REPO)).toHaveLength(2);
});
