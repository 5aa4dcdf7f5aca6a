import { rmSync } from 'node:fs';
import { useAttributesOf } from '@jules-kit/git/internal';
import { HostedRepository, mergeInOrder } from '@jules-kit/merge-conflict';
import { expect, test, vi } from 'vitest';
import { REPO, setUp } from './support.js';

async function twoAppends() {
  const files = { log: 'start\n', '.gitattributes': 'log merge=union\n' };
  const { branch, start, octokit, options } = await setUp(files);
  const changes = [
    { id: 'a', head: await branch('a', { log: 'start\na\n' }) },
    { id: 'b', head: await branch('b', { log: 'start\nb\n' }) },
  ];
  const host = new HostedRepository(octokit, REPO, options);
  const merge = (attributes: boolean) =>
    host.withClone(async (git) => {
      await git.fetchCommits(Object.fromEntries(changes.map(({ id, head }) => [id, head])));
      if (attributes) await useAttributesOf(git, start);
      const run = vi.spyOn(git, 'run');
      const merged = await mergeInOrder(git, start, changes);
      const merges = run.mock.calls.filter(([[command]]) => command === 'merge-tree').length;
      return { ...merged, merges, log: await git.lines(['show', `${merged.commit}:log`]) };
    });
  return { merge, ...options };
}

test('a sequence is merged once, and again only under other attributes', async () => {
  const { merge } = await twoAppends();
  const first = await merge(true);
  expect(first).toMatchObject({ merges: 2, log: ['start', 'a', 'b'] });
  expect(await merge(true)).toEqual({ ...first, merges: 0 });
  expect((await merge(false)).skipped).toMatchObject([{ id: 'b', reason: 'clashes' }]);
});

test('a sequence is merged again once its clone has been evicted', async () => {
  const { merge, cacheDir } = await twoAppends();
  const first = await merge(true);
  rmSync(cacheDir, { recursive: true });
  expect(await merge(true)).toEqual(first);
});
