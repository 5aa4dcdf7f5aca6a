import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { newUser, testEmulator, writeFiles } from '@jules-kit/e2e';
import type { Agent, FollowUp } from '@jules-kit/emulator';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const REPO = 'acme/shop';
const TITLES = ['left', 'right', 'up', 'down', 'stubborn'];
const TASKS = [
  ...TITLES.map((title) => ({ id: title, title, prompt: 'Do it' })),
  { title: 'child', prompt: 'Do it', dependsOn: ['left', 'right'] },
];
const TEST = '! test -f bug && { ! test -f up || ! test -f down || test -f peace; }';

/** Whichever of a pair lands second makes the same repair, so every order ends in one tree. */
const agent: Agent = ({ title, prompt }) => {
  const repair = (edits: FollowUp['edits']): FollowUp => ({ mergeBase: true, edits });
  if (title === 'left' || title === 'right') {
    return { edits: { list: `${title}\n` }, onMessage: repair({ list: 'left\nright\n' }) };
  }
  if (title === 'child') return { edits: (files) => ({ child: files.list ?? '' }) };
  if (title !== 'stubborn') return { edits: { [title]: 'x' }, onMessage: repair({ peace: 'x' }) };
  // It pushes nothing, so that the number of repairs does not depend on when the base moves.
  const onMessage = { mergeBase: false };
  return { edits: { [prompt.includes('earlier attempt') ? title : 'bug']: 'x' }, onMessage };
};

/** A kill comes at the nth request or the nth write, as it arrives, as it is answered, or just after. */
const KILL = fc.record({
  writes: fc.boolean(),
  nth: fc.integer({ min: 0, max: 59 }),
  phase: fc.constantFrom('before', 'after'),
  delayMs: fc.constantFrom(0, 0, 5, 40),
});

/** Stands in for the ten seconds after which the lock of a killed process counts as abandoned. */
function ageLocks(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && entry.name.endsWith('.lock')) utimesSync(path, 0, 0);
    else if (entry.isDirectory() && !entry.name.endsWith('.git')) ageLocks(path);
  }
}

const SEEDS = Array.from(
  { length: Number(process.env.KILL_SCHEDULES ?? 3) },
  (_, seed) => seed + 1,
);

test.each(SEEDS)(
  'killed at random points (seed %i), run reaches the same tree and does nothing twice',
  async (seed) => {
    const emulator = await testEmulator({
      agent,
      repositories: { [REPO]: { files: { list: 'none\n' } } },
    });
    const user = newUser({ ...emulator.env, GITHUB_PACE_MS: '0', JULES_SETTLE_MS: '2000' });
    writeFiles(user.cwd, { 'tasks.json': JSON.stringify(TASKS) });
    const run = () =>
      user.run(
        'jules-dispatch',
        [
          'run',
          'tasks.json',
          '--source',
          REPO,
          '--merge',
          '--test',
          TEST,
          '--no-sandbox',
          '--interval',
          '100',
        ],
        { env: { TMPDIR: user.home } },
      );

    let kills = 0;
    for (const { writes, nth, phase, delayMs } of fc.sample(KILL, {
      seed,
      numRuns: 12,
      unbiased: true,
    })) {
      const running = run();
      let left = writes ? nth % 3 : nth;
      const remove = emulator.onRequest(({ method, service }, at) => {
        const counts = at === phase && (!writes || (method !== 'GET' && service !== 'git'));
        if (!counts || left-- !== 0) return;
        if (delayMs > 0) return void setTimeout(() => running.kill('SIGKILL'), delayMs);
        running.kill('SIGKILL');
      });
      const { signal } = await running;
      remove();
      if (signal !== 'SIGKILL') break;
      kills++;
      ageLocks(user.home);
    }
    const last = await run();

    expect(kills).toBeGreaterThan(2);
    expect(last.stdout).toContain('6 tasks: 6 merged. Spent: 7 sessions, 3 repairs');
    expect(await emulator.repository(REPO).files()).toEqual({
      list: 'left\nright\n',
      child: 'left\nright\n',
      up: 'x',
      down: 'x',
      peace: 'x',
      stubborn: 'x',
    });
    const sessions = emulator.jules.sessions();
    expect(sessions).toHaveLength(7);
    expect(sessions.flatMap(({ messages }) => messages)).toHaveLength(3);
    const merges = await emulator
      .repository(REPO)
      .git(['rev-list', '--first-parent', '--merges', 'main']);
    expect(merges.split('\n')).toHaveLength(6);
    const unmerged = emulator.github.pulls(REPO).filter(({ state }) => state !== 'merged');
    expect(unmerged).toMatchObject([{ state: 'closed', comments: { length: 1 } }]);
  },
);
