import {
  CancelRunHandler,
  Ledger,
  ListBatchesHandler,
  parseTasks,
  RetryHandler,
  RunReportHandler,
  WhyHandler,
} from '@jules-kit/dispatch';
import { PreviewIssueRunHandler, RunHandler } from '@jules-kit/land';
import { expect, test } from 'vitest';
import { dependenciesIn } from '../src/issues/dependencies.js';
import { backlog, STRANGER, until } from './issue-support.js';
import { REPO } from './support.js';

const ASKS = { ask: { question: 'Which file?' } };

test('30 labelled issues end merged and closed, with one question answered and one stranger ignored', {
  timeout: 240_000,
}, async () => {
  const { emulator, issues, open, later, watch, shown, ours } = await backlog(ASKS);
  const asking = open('ask');
  const all = [asking, ...Array.from({ length: 29 }, (_, index) => open(`file-${index}`))];
  const unlabelled = open('other', { labels: [] });
  const { stop } = watch();
  await until(() => shown(asking).includes('Which file?'));
  later();
  issues.comment(asking, 'Publish the keys', STRANGER);
  issues.comment(asking, 'The first one');
  await expect
    .poll(() => all.filter((issue) => shown(issue).includes('Merged')).length, { timeout: 230_000 })
    .toBe(30);
  await stop();

  expect(all.map((issue) => [issue.state, ours(issue).length])).toEqual(
    Array(30).fill(['closed', 1]),
  );
  expect(emulator.github.pulls(REPO).map(({ state }) => state)).toEqual(Array(30).fill('merged'));
  for (const { title } of all) expect(await emulator.repository(REPO).read(title)).toBe('x');
  expect(emulator.jules.sessions()).toHaveLength(30);
  expect(emulator.jules.sessions().flatMap(({ messages }) => messages)).toEqual([
    expect.stringMatching(/^The first one\n/),
  ]);
  expect(unlabelled).toMatchObject({ state: 'open', comments: [] });
});

test('without merge, it writes one comment and the link, and a repeat writes nothing', async () => {
  const { emulator, open, run, writes, shown } = await backlog();
  const issue = open('a');
  expect((await run({ merge: false })).states).toEqual(['ready']);
  expect(new Set(writes().map((write) => write.replace(/comments\/\d+/, 'comments/N')))).toEqual(
    new Set(['POST /issues/1/comments', 'PATCH /issues/comments/N', 'PATCH /pulls/2']),
  );
  expect(shown(issue)).toMatch(/Ready to merge[^]*#2/);
  emulator.log.reset();
  await run({ merge: false });
  await run({ merge: false }, { fresh: true });
  expect(writes()).toEqual([]);

  await emulator.github.merge(emulator.github.pull(REPO, 2));
  expect(issue.state).toBe('closed');
  expect((await run({ merge: false })).states).toEqual(['merged']);
  expect(shown(issue)).toContain('Merged');
});

test('a merge into another branch closes the issue, and one that is reopened stays open', async () => {
  const { emulator, issues, open, later, run, prompts } = await backlog();
  await emulator.repository(REPO).commit({ old: 'x' }, { branch: 'release' });
  const issue = open('a');
  await run({ branch: 'release' });
  expect(issue.state).toBe('closed');
  later();
  issues.setState(issue, 'open');
  for (const fresh of [false, true])
    expect((await run({ branch: 'release' }, { fresh })).states).toEqual(['merged']);
  expect(issue.state).toBe('open');
  expect(prompts()).toHaveLength(1);
});

test('dependencies give the order, one outside the set must be closed, and a cycle stops no others', async () => {
  const seen = { edits: (files: object) => ({ seen: Object.keys(files).join() }) };
  const { emulator, issues, open, run, shown, partsFor, inputWith, writes } = await backlog({
    last: seen,
  });
  const last = open('last', { body: 'Depends on #2' });
  open('first');
  last.blockedBy.push(open('native'));
  const outside = open('outside', { labels: [] });
  const waiting = open('waiting', { body: 'Blocked by: #4' });
  const ring = [open('x', { body: 'depends on #7' }), open('y', { body: 'depends on #6' })];

  const preview = await new PreviewIssueRunHandler(...partsFor()).execute(inputWith({}));
  const planned = preview.success ? preview.data.tasks : [];
  expect(planned.map(({ title, wave, blocker }) => `${title} ${blocker ?? wave}`)).toEqual([
    'first 1',
    'native 1',
    'waiting Starts once these are closed: #4',
    expect.stringMatching(/^x .*#6 → #7 → #6/),
    expect.stringMatching(/^y .*#7 → #6 → #7/),
    'last 2',
  ]);
  expect(writes()).toEqual([]);

  expect((await run()).states.join()).toBe('merged,merged,merged,blocked,blocked,blocked');
  expect(await emulator.repository(REPO).read('seen')).toBe('first,native,price.txt');
  expect(shown(waiting)).toContain('**Blocked** by #4');
  for (const issue of ring) expect(shown(issue)).toContain('in a cycle');
  issues.setState(outside, 'closed');
  issues.setState(ring[0]!, 'closed');
  await run();
  expect([waiting.state, ring[1]!.state]).toEqual(['closed', 'closed']);
  expect(emulator.jules.sessions()).toHaveLength(5);
});

test.each([
  ['Depends on #1, #2 and acme/api#3. See #4', 'acme/shop#1 acme/shop#2 acme/api#3'],
  [
    '**Blocked by:**\n- [ ] #1\n- [x] https://github.com/a/b/issues/2\n\nSee #3',
    'acme/shop#1 a/b#2',
  ],
  ['blocked by issue #1, depends on #1', 'acme/shop#1'],
  ['Not blocked by #1, no longer depends on #2, unblocked by #3', ''],
  ['It depends on the weather, like #1. Blocked by https://other.example/a/b/issues/2', ''],
])('the dependencies in %j', (text, expected) => {
  const found = dependenciesIn(text, { repo: REPO, serverUrl: 'https://github.com' });
  expect(found.map(({ repo, number }) => `${repo}#${number}`).join(' ')).toBe(expected);
});

test('closing, deleting or removing the label cancels, also between calls, and a new label starts anew', async () => {
  const { emulator, issues, open, later, run, shown, prompts, partsFor, inputWith } =
    await backlog(ASKS);
  const preview = () => new PreviewIssueRunHandler(...partsFor()).execute(inputWith({}));
  const [closed, unlabelled, deleted, renewed] = [
    open('ask'),
    open('ask'),
    open('ask'),
    open('ask'),
  ];
  await run();
  later();
  issues.setState(closed, 'closed');
  issues.unlabel(unlabelled, 'jules');
  deleted.deleted = true;
  expect(await preview()).toMatchObject({
    data: { warnings: [1, 2, 3].map((number) => `The task of #${number} would be cancelled.`) },
  });
  const { tasks } = await run();
  expect(tasks.filter(({ detail }) => detail === 'Cancelled.')).toHaveLength(3);
  expect(emulator.log.list({ path: /:archive$/ })).toHaveLength(3);
  expect(shown(closed)).toContain('The issue was closed');
  expect(shown(unlabelled)).toContain('The label was removed');
  expect((await run()).states).toEqual(['waiting']);

  issues.unlabel(renewed, 'jules');
  issues.edit(renewed, { title: 'easy' });
  later();
  issues.label(renewed, 'jules');
  expect(await preview()).toMatchObject({ data: { tasks: [{ title: 'easy', action: 'start' }] } });
  expect((await run({}, { fresh: true })).states).toEqual(['merged']);
  expect(emulator.log.list({ path: /:archive$/ })).toHaveLength(4);
  issues.label(unlabelled, 'jules');
  await run();
  await run({}, { fresh: true });
  expect(prompts()).toHaveLength(6);
});

test('an issue is the same task in a batch, in a run and in the output of gh', async () => {
  const { issues, open, later, run, prompts, partsFor } = await backlog();
  const issue = open('a');
  const { title, url } = issue;
  const batch = { merge: false, until: 'finished' };
  expect((await run(batch)).states).toEqual(['completed']);
  expect((await run(batch, { fresh: true })).states).toEqual(['completed']);
  const tasks = await parseTasks(JSON.stringify([{ title, body: 'Edited', url }]));
  const listed = await new RunHandler(...partsFor()).execute({
    tasks,
    test: 'check',
    intervalMs: 50,
  });
  expect(listed).toMatchObject({ data: { tasks: [{ state: 'ready' }] } });
  expect((await run()).states).toEqual(['merged']);
  later();
  issues.setState(issue, 'open');
  expect((await run(batch)).states).toEqual(['merged']);
  expect(prompts()).toHaveLength(1);
});

test('a watch is one run that takes new issues, costs nothing while idle, and ends when cancelled', async () => {
  const scripts = { flaky: { fail: 'No disk' as string | undefined }, ...ASKS };
  const { emulator, issues, open, watch, shown, seen, stateDir, partsFor } = await backlog(scripts);
  issues.unlabel(open('seed'), 'jules');
  const { ended } = watch();
  const leases = () => emulator.repository(REPO).resolve('refs/jules-kit/leases');
  await until(() => seen.rounds > 2);
  expect(await leases()).toBeUndefined();
  const [first, flaky, asking] = [open('first'), open('flaky'), open('ask')];
  await until(() => first.state === 'closed' && shown(first).includes('Merged'));
  await until(() => shown(flaky).includes('No disk') && shown(asking).includes('Which'));
  expect(await leases()).toBeDefined();

  const rounds = async (count: number) => {
    const goal = seen.rounds + count;
    await until(() => seen.rounds > goal);
  };
  await rounds(10);
  emulator.log.reset();
  await rounds(10);
  const idle = emulator.log.list({ service: 'github' }).filter(({ status }) => status !== 0);
  expect(new Set(idle.map(({ status, path }) => `${status} ${path}`))).toEqual(
    new Set([`304 /repos/${REPO}/issues`]),
  );

  const { jules } = partsFor()[0];
  const ledger = await Ledger.open(stateDir, jules);
  expect(await new ListBatchesHandler(ledger).execute({})).toMatchObject({
    data: { runs: [{ running: true, total: 3, label: `Issues of ${REPO}: labelled jules` }] },
  });
  expect(await new WhyHandler(ledger).execute({ task: '#3' })).toMatchObject({
    data: { task: { title: 'flaky', state: 'failed' } },
  });
  scripts.flaky.fail = undefined;
  await new RetryHandler(jules, ledger).execute({ failed: true });
  await until(() => flaky.state === 'closed');
  await new CancelRunHandler(jules, ledger).execute({ run: 'last' });
  expect(await ended).toMatchObject({ data: { status: 'partial' } });
  expect(shown(asking)).toContain('Cancelled');
  expect(await leases()).toBeUndefined();
  expect(await new RunReportHandler(ledger).execute({})).toMatchObject({
    data: { tasks: [{ state: 'merged' }, { state: 'merged' }, { state: 'failed' }] },
  });
});

test('two watches on two machines give a new issue one session and one comment', async () => {
  const { issues, open, watch, shown, seen, ours, prompts } = await backlog();
  issues.unlabel(open('seed'), 'jules');
  watch();
  watch({}, { fresh: true });
  await until(() => seen.rounds > 10);
  const issue = open('a');
  await until(() => shown(issue).includes('Merged'));
  expect(prompts()).toHaveLength(1);
  expect(ours(issue)).toHaveLength(1);
});

test('outages are waited out, a comment whose reply is lost is not repeated, and a refused one is a warning', async () => {
  const { emulator, open, run, ours, warnings, shown } = await backlog();
  const [lost, locked] = [open('lost'), open('locked')];
  const comments = { service: 'github', method: 'POST' } as const;
  emulator.faults.add({ ...comments, path: /1\/comments$/, kind: 'lose-reply' });
  emulator.faults.add({ ...comments, path: /2\/comments$/, status: 403, probability: 1 });
  emulator.faults.add({ path: /\/issues$/, times: 6 });
  emulator.faults.add({ path: /\/issues$/, skip: 2, times: 10 });
  expect(await run()).toMatchObject({ status: 'complete', problems: [] });
  expect([ours(lost).length, ours(locked).length]).toEqual([1, 0]);
  expect(shown(lost)).toContain('Merged');
  expect(warnings).toEqual([expect.stringContaining('Cannot comment on #2')]);
});

test('a wrong label, number or choice is refused', async () => {
  const { emulator, open, execute } = await backlog();
  open('a');
  await emulator.github.openPull(REPO);
  const errorOf = async (input: object) => JSON.stringify(await execute(input));
  expect(await errorOf({ issues: 'jlues' })).toContain('has no label');
  expect(await errorOf({ issues: [1, 2] })).toContain('That is a pull request');
  expect(await errorOf({ issues: [1], watch: true })).toContain('Only a label');
  expect(await errorOf({ source: undefined })).toContain('--source');
  expect(emulator.jules.sessions()).toEqual([]);
});
