import { unwrap } from '@jules-kit/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ScanHandler, type ScanReport, scanMarkdown } from '../src/index.js';
import { chooseOrder } from '../src/scan/choose-order.js';
import { lines, REPO, setUp } from './support.js';

const ids = (items: { id: string }[]) => items.map(({ id }) => id);
const statuses = ({ changes }: ScanReport) =>
  Object.fromEntries(changes.map(({ id, status }) => [id, status]));

test('each change gets its verdict, and the order lands the most', async () => {
  const { branch, repository, scan } = await setUp({ 'a.txt': lines(), 'b.txt': lines({}, 'b') });
  await branch('wide', { 'a.txt': lines({ 2: 'wide', 10: 'wide' }) });
  await branch('top', { 'a.txt': lines({ 2: 'top' }) });
  await branch('middle', { 'a.txt': lines({ 10: 'middle' }) });
  await branch('copy', { 'a.txt': lines({ 10: 'middle' }) }, undefined, 'The same again');
  await branch('late', { 'b.txt': lines({ 1: 'late' }, 'b') });
  await branch('done', { 'b.txt': lines({ 1: 'main' }, 'b') }, undefined, 'Done twice');
  await branch('apart', { 'c.txt': 'new\n' });
  await repository.commit({ 'b.txt': lines({ 1: 'main' }, 'b') });
  const stray = { parents: [], edits: { x: 'x' }, message: 'Stray', author: 'test' };
  await repository.setBranch('stray', await repository.writeCommit(stray));

  const report = await scan(['wide', 'top', 'middle', 'copy', 'late', 'done', 'apart', 'stray']);
  expect(statuses(report)).toEqual({
    wide: 'clean',
    top: 'clean',
    middle: 'clean',
    copy: 'duplicate',
    late: 'conflict',
    done: 'empty',
    apart: 'clean',
    stray: 'unknown',
  });
  expect(report.pairs.map(({ a, b }) => [a, b])).toEqual([
    ['wide', 'top'],
    ['wide', 'middle'],
  ]);
  expect(report.pairCounts).toEqual({ total: 28, merged: 3 });
  expect(ids(report.order)).toEqual(['top', 'middle', 'apart']);
  expect(report.held[0]).toMatchObject({
    id: 'wide',
    reason: 'clashes',
    clashesWith: ['top', 'middle'],
    conflicts: [{ hunks: [{ theirs: { text: 'top\n' } }, { theirs: { text: 'middle\n' } }] }],
  });
  expect(report.changes[4]?.conflicts[0]?.hunks[0]?.ours.text).toBe('late\n');
});

test('changes with no path in common clash through a moved directory or a file in the way', async () => {
  const { branch, scan } = await setUp({ 'src/a.txt': lines() });
  await branch('move', { 'src/a.txt': null, 'lib/a.txt': lines() });
  await branch('add', { 'src/new.txt': 'new\n' });
  await branch('file', { docs: 'a file\n' });
  await branch('folder', { 'docs/index.md': 'a page\n' });
  const { pairs } = await scan(['move', 'add', 'file', 'folder']);
  expect(pairs).toEqual([
    { a: 'move', b: 'add', conflicts: [{ filePath: 'lib/new.txt', kind: 'directory-rename' }] },
    { a: 'file', b: 'folder', conflicts: [{ filePath: 'docs', kind: 'file/directory' }] },
  ]);
});

test('a pair that clashes in one order only is put in the other', async () => {
  const { branch, repository, scan } = await setUp({ 'a.txt': lines() });
  await branch('old', { 'a.txt': lines({ 5: 'shared' }), 'b.txt': 'b\n' });
  const tip = await repository.commit({ 'a.txt': lines({ 5: 'shared' }) });
  await branch('new', { 'a.txt': lines({ 5: 'further' }) }, tip);
  const report = await scan(['new', 'old']);
  expect(report.pairs).toMatchObject([{ onlyWhenFirst: 'new' }]);
  expect(ids(report.order)).toEqual(['old', 'new']);
});

test('a change that completes the move of a directory goes after one that adds to it', async () => {
  const { branch, repository, scan } = await setUp({ 'src/a': lines(), 'src/b': 'b\n' });
  await branch('add', { 'src/new': 'new\n' });
  const tip = await repository.commit({ 'src/a': null, 'lib/a': lines() });
  await branch('finish', { 'src/b': null }, tip);
  expect((await scan(['add', 'finish'])).pairs).toMatchObject([{ onlyWhenFirst: 'finish' }]);
  expect(ids((await scan(['finish', 'add'])).order)).toEqual(['add', 'finish']);
});

test('a change goes before one that is built on it, and one with nothing left to add is held', async () => {
  const { branch, scan } = await setUp({ 'a.txt': lines() });
  const first = await branch('first', { 'a.txt': lines({ 5: 'one' }) });
  await branch('second', { 'a.txt': lines({ 5: 'two' }), 'b.txt': 'b\n' }, first);
  await branch('part', { 'b.txt': 'b\n' });
  const report = await scan(['second', 'first', 'part']);
  expect(ids(report.order)).toEqual(['first', 'second']);
  expect(report).toMatchObject({ status: 'clean', held: [{ id: 'part', reason: 'included' }] });
});

test('a change that clashes with the base is not blamed on its neighbours', async () => {
  const { branch, repository, scan } = await setUp({ 'a.txt': lines() });
  await branch('stuck', { 'a.txt': lines({ 2: 'stuck', 10: 'stuck' }) });
  const tip = await repository.commit({ 'a.txt': lines({ 2: 'main' }) });
  await branch('far', { 'a.txt': lines({ 2: 'main', 18: 'far' }) }, tip);
  await branch('near', { 'a.txt': lines({ 2: 'main', 10: 'near' }) }, tip);
  expect((await scan(['stuck', 'far', 'near'])).pairs).toMatchObject([{ a: 'stuck', b: 'near' }]);
});

test('the changes tried first are a largest set without clashes', () => {
  const names = 'abcdefghij'.split('');
  const edge = fc.uniqueArray(fc.constantFrom(...names), { minLength: 2, maxLength: 2 });
  const property = fc.property(fc.array(edge, { maxLength: 30, size: 'max' }), (edges) => {
    const peaceful = (set: string[]) => !edges.some((ends) => ends.every((id) => set.includes(id)));
    const sets = Array.from({ length: 1024 }, (_, bits) => names.filter((_, i) => (bits >> i) & 1));
    const most = Math.max(...sets.filter(peaceful).map((set) => set.length));
    const order = chooseOrder(
      names,
      edges.map(([a = '', b = '']) => ({ a, b, conflicts: [] })),
    );
    expect(order.toSorted()).toEqual(names);
    expect(peaceful(order.slice(0, most))).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('sessions and pull requests are fetched in one go, and a bad one gets its own row', async () => {
  const { emulator, session, octokit, jules, options } = await setUp({ 'a.txt': lines() });
  const patched = await session({ 'a.txt': lines({ 5: 'patch' }) });
  const script = { edits: { 'a.txt': lines({ 5: 'pull' }) } };
  const pulled = await emulator.jules.runSession({ repo: REPO, autoPr: true, script });
  await emulator.github.openPull(REPO);
  await emulator.github.merge(await emulator.github.openPull(REPO), 'squash');
  const idle = emulator.jules.addSession({ repo: REPO, state: 'PLANNING' });
  const handler = new ScanHandler({ octokit: () => octokit, jules: () => jules }, options);

  const sessions = [patched.id, pulled.id, idle.id, '404'];
  const report = unwrap(await handler.execute({ repo: REPO, sessions, prs: [1, 2, 3, 99] }));
  expect(statuses(report)).toEqual({
    [`sessions/${patched.id}`]: 'clean',
    '#1': 'clean',
    [`sessions/${idle.id}`]: 'unknown',
    'sessions/404': 'unknown',
    '#2': 'clean',
    '#3': 'empty',
    '#99': 'unknown',
  });
  expect(report.pairs).toMatchObject([{ a: `sessions/${patched.id}`, b: '#1' }]);
  expect(emulator.log.list({ service: 'git', method: 'POST' })).toHaveLength(3);
});

test("users' text stays text in Markdown", async () => {
  const name = '<img src=x>|@team.md';
  const { branch, repository, scan } = await setUp({ [name]: 'old\n' });
  await branch('pr', { [name]: '```\n# mine\n' }, undefined, '[click](https://example.com) | x');
  await repository.commit({ [name]: 'theirs\n' }, { message: '<b>bold</b>' });
  const markdown = scanMarkdown(await scan(['pr']));
  expect(markdown).toContain('| held | pr | \\[click\\](https://example.com) \\| x |');
  expect(markdown).toContain('````\n<<<<<<< pr (line 1)\n```\n# mine\n');
  expect(markdown).not.toMatch(/(?<!\\)<(?:img|b)|@team/);
});
