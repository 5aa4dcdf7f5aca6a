import { referenceText } from '@jules-kit/jules-client/internal';
import { describe, expect, test } from 'vitest';
import { repo, SHOP, setUp } from './support.js';

async function setUpPrune() {
  const world = await setUp(SHOP);
  const { emulator } = world;
  const shop = emulator.repository(repo);
  const merged = async (head: string, { pull: pullSeed = {}, ...seed } = {}) => {
    const edits = { [head]: 'x' };
    const pull = await emulator.github.openPull(repo, {
      head,
      edits,
      state: 'merged',
      ...pullSeed,
    });
    return { pull, session: emulator.jules.addSession({ pull, title: head, ...seed }) };
  };
  const branches = async () => [...(await shop.branches()).keys()].sort();
  return { ...world, shop, merged, branches };
}

describe('sessions prune --merged', () => {
  test('shows the branches, and deletes them only with --yes and without --keep-branches', async () => {
    const { jules, text, json, merged, branches } = await setUpPrune();
    await merged('earlier', { archived: true });
    const { session } = await merged('fix/a#1');
    const prune = 'sessions prune --merged';
    const plan = await text(`${prune} --dry-run --yes`);
    expect(plan).toContain(`2 branches to delete:\n\n  ${repo}:earlier\n  ${repo}:fix/a#1\n`);
    const unconfirmed = await jules(prune);
    // The sessions' ages differ between the two.
    const branchesIn = (output) => output.slice(output.indexOf('2 branches to delete'));
    expect([unconfirmed.exitCode, branchesIn(unconfirmed.stdout)]).toEqual([3, branchesIn(plan)]);
    expect(await json(`${prune} --yes --keep-branches`)).toMatchObject({
      archived: [session.id],
      deletedBranches: [],
    });
    expect(await json(`${prune} --yes --older-than 1d`)).toMatchObject({ deletedBranches: [] });
    expect(await branches()).toEqual(['earlier', 'fix/a#1', 'main']);

    expect(await text(`${prune} --yes`)).toMatch(
      /^No session to archive.*\nDeleted 2 branches\.\n$/s,
    );
    expect(await branches()).toEqual(['main']);
    expect(await text(prune)).toBe('No session to archive.\n');
  });

  test('keeps every branch that may still be needed', async () => {
    const { emulator, shop, json, merged, branches } = await setUpPrune();
    for (const head of ['done', 'moved', 'guarded', 'base', 'reused', 'start']) await merged(head);
    await shop.commit({ more: 'x' }, { branch: 'moved' });
    shop.rules.guarded = { linearHistory: true };
    const onTop = await emulator.github.openPull(repo, { base: 'base' });
    const again = await emulator.github.openPull(repo, { head: 'reused' });
    const child = emulator.jules.addSession({ repo, branch: 'start', state: 'IN_PROGRESS' });
    const back = await emulator.github.openPull(repo, {
      head: 'main',
      base: 'moved',
      state: 'merged',
    });
    emulator.jules.addSession({ pull: back });
    const { pull } = await merged('namesake', { pull: { fork: 'eve/shop' } });
    await shop.setBranch('namesake', pull.headSha);
    await merged('closed', { pull: { state: 'closed' }, archived: true });
    const { session } = await merged('resumed');
    emulator.jules.addActivity(session, { userMessaged: { userMessage: 'More' } });
    const before = await branches();

    const { plan, deletedBranches } = await json('sessions prune --merged --yes');
    expect(deletedBranches).toMatchObject([{ repo, branch: 'done' }]);
    expect(
      Object.fromEntries(plan.keptBranches.map(({ branch, reason }) => [branch, reason])),
    ).toEqual({
      moved: 'it has changed since the merge',
      guarded: 'it is protected',
      base: `the open pull request #${onTop.number} uses it`,
      reused: `the open pull request #${again.number} uses it`,
      start: `session ${child.id} starts from it`,
      main: 'it is the default branch',
    });
    expect(await branches()).toEqual(before.filter((name) => name !== 'done'));
  });

  test('tries no deletion without push access, and reports one that failed', async () => {
    const { emulator, shop, jules, json, merged, branches } = await setUpPrune();
    await merged('one');
    await merged('two');
    shop.readOnly = true;
    expect((await json('sessions prune --merged --yes')).plan.keptBranches).toHaveLength(2);
    shop.readOnly = false;
    emulator.faults.add({ method: 'DELETE', path: /one$/, status: 403 });
    const { exitCode, stdout } = await jules('sessions prune --merged --yes --json');
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([
      4,
      {
        deletedBranches: [{ branch: 'two' }],
        failedBranches: [{ branch: 'one', error: { status: 403 } }],
      },
    ]);
    expect(await branches()).toEqual(['main', 'one']);
  });

  test('archives a superseded session unless its pull request is open', async () => {
    const { emulator, json, text, branches } = await setUpPrune();
    const attempt = (letter: string, number: number, seed = {}) => {
      const prompt = referenceText({
        task: letter.repeat(32),
        attempt: number,
        content: '0123abcd',
      });
      return emulator.jules.addSession({ repo, prompt, title: 'Task', ...seed });
    };
    const failed = attempt('a', 1, { state: 'FAILED' });
    const closed = attempt('a', 2, {
      pull: await emulator.github.openPull(repo, { state: 'closed' }),
    });
    attempt('a', 3, { pull: await emulator.github.openPull(repo) });
    attempt('a', 4, { state: 'IN_PROGRESS' });
    const latest = attempt('a', 5, { archived: true });
    attempt('b', 1, { state: 'FAILED' });
    attempt('b', 2, { repo: undefined });
    const before = await branches();

    expect(await text('sessions prune --merged --dry-run')).toContain('(superseded) Task');
    const { plan, archived } = await json('sessions prune --merged --yes');
    expect(archived).toEqual([closed.id, failed.id]);
    expect(plan.archive.map(({ supersededBy }) => supersededBy)).toEqual([latest.id, latest.id]);
    expect(await branches()).toEqual(before);
  });
});
