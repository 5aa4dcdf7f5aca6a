// Replays the merges of a local repository, and compares each verdict with a real `git merge`.
// Usage, after a build: node packages/merge-conflict/scripts/replay.js <repository> [merges]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import {
  commitPatch,
  fetchPatchInputs,
  RepositoryCache,
  useAttributesOf,
} from '@jules-kit/git/internal';
import { judge } from '@jules-kit/merge-conflict';

const [source, limit = '500'] = process.argv.slice(2);
if (!source) {
  console.error('Usage: replay.js <repository> [merges]');
  process.exit(3);
}

const folder = mkdtempSync(join(tmpdir(), 'jules-kit-replay-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const checkout = join(folder, 'checkout');
const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };

function git(args, allowed = 0) {
  const identity = ['-c', 'user.name=replay', '-c', 'user.email=replay@example.com'];
  const result = spawnSync('git', ['-C', checkout, ...identity, ...args], {
    env,
    maxBuffer: 2 ** 30,
  });
  if (result.status !== 0 && result.status !== allowed) throw new Error(result.stderr.toString());
  return { ok: result.status === 0, text: result.stdout.toString() };
}
const lines = (...args) => git(args, 1).text.split('\n').filter(Boolean);

function realMerge(base, head) {
  git(['reset', '--quiet', '--hard', base]);
  git(['clean', '-qfdx']);
  const { ok } = git(['merge', '--no-commit', '--no-ff', head], 1);
  const entries = git(['ls-files', '--unmerged', '-z']).text.split('\0').filter(Boolean);
  const paths = entries.map((entry) =>
    entry.replace(/^.*?\t/s, '').replace(/~(?:HEAD|\w{40})$/, ''),
  );
  return { clean: ok, paths: [...new Set(paths)].sort() };
}

spawnSync('git', ['clone', '--quiet', '--shared', resolve(source), checkout], { stdio: 'inherit' });
git(['config', 'uploadpack.allowFilter', 'true']);

const totals = {
  merges: 0,
  sharedAFile: 0,
  conflicted: 0,
  asPatch: 0,
  falseAlarms: 0,
  misses: 0,
  wrongPaths: 0,
};
const cache = new RepositoryCache({ folder: join(folder, 'cache') });
await cache.use({ url: pathToFileURL(checkout).href }, async (clone) => {
  for (const line of lines(
    'rev-list',
    '--min-parents=2',
    '--max-parents=2',
    '--parents',
    '--remotes',
  )) {
    const [merge, base, head] = line.split(' ');
    const forks = lines('merge-base', '--all', base, head);
    // A merge that could have been a fast-forward tests nothing.
    if (forks.length === 0 || forks.includes(base) || forks.includes(head)) continue;
    if (totals.merges === Number(limit)) break;
    const [parent] = forks;
    const changed = (tip) => lines('diff', '--name-only', '--no-renames', parent, tip);
    const onBase = new Set(changed(base));
    const real = realMerge(base, head);

    await clone.fetchCommits({ base, head });
    await useAttributesOf(clone, base);
    // As a pull request; and as a session's patch, where one patch can stand for the branch.
    const heads = [head];
    const patch = git(['diff', '--binary', parent, head]).text;
    if (forks.length === 1 && patch && !patch.includes('\ufffd')) {
      await fetchPatchInputs(clone, [{ parent, patch }], base);
      heads.push(await commitPatch(clone, { parent, patch }));
      totals.asPatch++;
    }
    for (const commit of heads) {
      const paths = (await judge(clone, base, commit)).conflicts.map(({ filePath }) => filePath);
      const wrong = real.clean ? 'falseAlarms' : paths.length === 0 ? 'misses' : 'wrongPaths';
      if (real.clean === (paths.length === 0) && isDeepStrictEqual(paths.sort(), real.paths))
        continue;
      totals[wrong]++;
      console.error(`${merge}: ${wrong}`, { git: real.paths, ours: paths });
    }
    totals.merges++;
    if (changed(head).some((path) => onBase.has(path))) totals.sharedAFile++;
    if (!real.clean) totals.conflicted++;
  }
});
console.log(totals);
process.exitCode = totals.falseAlarms + totals.misses + totals.wrongPaths > 0 ? 1 : 0;
