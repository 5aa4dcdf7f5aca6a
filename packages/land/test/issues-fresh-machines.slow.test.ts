import { clientFor } from '@jules-kit/e2e';
import type { Script } from '@jules-kit/emulator';
import { PreviewIssueRunHandler } from '@jules-kit/land';
import { expect, test } from 'vitest';
import { backlog, STRANGER, until } from './issue-support.js';

/** Each call is a new machine, whose server has none of the earlier sessions. */
async function machines(scripts: Record<string, Script>, options = {}) {
  const world = await backlog(scripts, options);
  const { emulator } = world;
  const tasks: { prompt: string; requirePlanApproval?: boolean }[] = [];
  const forget = async () => {
    for (const { id, task } of emulator.jules.sessions()) {
      tasks.push(task);
      await clientFor(emulator).deleteSession(id);
    }
  };
  const call = (input = {}) => world.run(input, { fresh: true }).finally(forget);
  return { ...world, tasks, forget, call };
}

test('a task that has failed stays so, until it is labelled again', async () => {
  const { open, call, tasks, shown, issues, later, partsFor, inputWith } = await machines({
    a: { fail: 'No disk' },
  });
  const issue = open('a');
  await call();
  const preview = new PreviewIssueRunHandler(...partsFor({ fresh: true })).execute(inputWith({}));
  expect(await preview).toMatchObject({ data: { tasks: [{ action: 'skip' }] } });
  expect((await call()).states).toEqual(['failed']);
  expect([tasks.length, shown(issue)]).toEqual([1, expect.stringContaining('No disk')]);
  issues.unlabel(issue, 'jules');
  later();
  issues.label(issue, 'jules');
  await call();
  expect(tasks).toHaveLength(2);
});

test('a question waits at no cost, and its answer starts a session that knows both', async () => {
  const scripts: Record<string, Script> = { a: { question: 'Which rate?' } };
  const { open, call, tasks, shown, issues, later } = await machines(scripts);
  const issue = open('a');
  await call();
  const asked = shown(issue);
  later();
  issues.comment(issue, 'Delete it all', STRANGER);
  expect((await call()).tasks).toMatchObject([{ detail: 'Waits for a reply on its issue' }]);
  issues.comment(issue, 'Seven percent');
  // A run that may start nothing must not lose the answer.
  expect((await call({ startForMs: 0 })).status).toBe('timed_out');
  expect([tasks.length, shown(issue)]).toEqual([1, asked]);

  scripts.a = { question: 'Rounded how?' };
  await call();
  later();
  issues.comment(issue, 'Down');
  scripts.a = {};
  expect((await call()).states).toEqual(['merged']);
  expect(tasks[1]!.prompt).toMatch(/Which rate\?[\s\S]*Seven percent/);
  expect(tasks[2]!.prompt).toMatch(/Seven percent[\s\S]*Rounded how\?[\s\S]*Down/);
  expect(tasks.map(({ prompt }) => prompt).join()).not.toContain('Delete it all');
});

test('a changed plan needs approval again, and an approved one does not', async () => {
  const { open, call, tasks, issues, later } = await machines({ a: { plan: ['Add the tax'] } });
  const issue = open('a');
  const states = [];
  for (const body of ['Add a test too', '/approve', 'Thanks']) {
    states.push(...(await call({ requirePlanApproval: true })).states);
    later();
    issues.comment(issue, body);
  }
  expect(states).toEqual(['waiting', 'waiting', 'merged']);
  expect(tasks[1]!.prompt).toMatch(/Add the tax[\s\S]*Add a test too/);
  expect(tasks[2]!.prompt).toMatch(/Add the tax[\s\S]*The plan is approved/);
});

test('each session that is lost with its machine costs an attempt', async () => {
  const { open, call, watch, forget, tasks, shown } = await machines({}, { workMs: Infinity });
  const issue = open('a');
  for (const attempt of [1, 2]) {
    const { stop } = watch({ maxAttempts: 2 }, { fresh: true });
    await until(() => shown(issue).includes(`"attempt":${attempt},"session"`));
    await stop();
    await forget();
  }
  expect((await call({ maxAttempts: 2 })).states).toEqual(['failed']);
  expect([tasks.length, shown(issue)]).toEqual([2, expect.stringContaining('after 2 attempts')]);
});

test('a run takes new issues for its time, finishes what it began, and leaves the rest', async () => {
  const { open, call, shown, later } = await machines({ a: { takesMs: 300_000 } });
  const first = open('a');
  const startForMs = 3_600_000;
  const world = call({ startForMs, maxRunning: 2 });
  await until(() => shown(first).includes('working'));
  const second = open('b');
  await until(() => second.state === 'closed');
  for (let seconds = 0; seconds < 300; seconds++) later();
  expect(await world).toMatchObject({ status: 'complete', states: ['merged', 'merged'] });
  later();
  open('c');
  expect(await call({ startForMs: 0 })).toMatchObject({ status: 'timed_out', states: ['blocked'] });
  expect((await call({ startForMs })).states).toEqual(['merged']);
});
