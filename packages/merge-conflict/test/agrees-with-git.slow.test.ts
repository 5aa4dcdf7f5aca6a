import { writeFileSync } from 'node:fs';
import { unwrap } from '@jules-kit/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GitCheckHandler } from '../src/index.js';
import { perform, START, type Work, work } from './histories.js';
import { git, REPO, setUp } from './support.js';

// For a longer hunt: HISTORY_SCALE=20 HISTORY_SEED=7 npx vitest run agrees-with-git
const scale = Number(process.env.HISTORY_SCALE ?? 1);
const seed = Number(process.env.HISTORY_SEED ?? 20_270_102);
const timeout = 120_000 * scale;

async function playground() {
  const world = await setUp(START);
  const checkout = world.clone();
  const objects = `${world.repository.path}/objects`;
  writeFileSync(`${checkout}/.git/objects/info/alternates`, objects);
  const root = { id: world.start, tree: START };
  const commit = async (parent: typeof root, steps: Work) => {
    const { tree, edits } = perform(parent.tree, steps);
    const spec = { parents: [parent.id], edits, message: 'Work', author: 'test' };
    return { id: await world.repository.writeCommit(spec), tree };
  };
  /** A real `git merge` of each commit in turn. It stops at the first that fails. */
  const merge = (onto: string, ...commits: string[]) => {
    git(checkout, 'reset', '--quiet', '--hard', onto);
    git(checkout, 'clean', '-qfd');
    const clean = commits.every((id) => git(checkout, 'merge', '--no-edit', '--no-ff', id).ok);
    const unmerged = clean ? '' : git(checkout, 'ls-files', '--unmerged', '-z').out;
    const names = unmerged.split('\0').flatMap((entry) => entry.split('\t')[1] ?? []);
    const paths = [...new Set(names.map((name) => name.replace(/~\w+$/, '')))].sort();
    return { clean, names: [...new Set(names)], paths };
  };
  return { ...world, checkout, root, commit, merge };
}

test('a verdict and its paths are those of a real git merge', { timeout }, async () => {
  const { repository, emulator, check, checkout, root, commit, merge } = await playground();
  const kinds = new Set<string>();
  let cleanOverlaps = 0;
  const property = fc.asyncProperty(work, work, work, async (mine, first, second) => {
    const change = await commit(root, mine);
    const base = await commit(await commit(root, first), second);
    await repository.setBranch('main', base.id);
    const real = merge(change.id, base.id);

    const patch = await repository.diff(root.id, change.id);
    fc.pre(patch !== '');
    const session = emulator.jules.addSession({ repo: REPO, patch, baseCommitId: root.id });
    const { status, conflicts, overlappingFiles } = unwrap(await check(session));
    expect(status).toBe(real.clean ? 'clean' : 'conflict');
    // A directory that was split in two conflicts without any unmerged file.
    const staged = conflicts.filter(({ content }) =>
      Object.values(content).some((state) => state !== 'absent'),
    );
    expect(staged.map(({ filePath }) => filePath).sort()).toEqual(real.paths);
    if (real.clean && overlappingFiles.length > 0) cleanOverlaps++;

    for (const { kind, filePath, hunks, remoteShadowContent, baseCommits } of conflicts) {
      kinds.add(kind);
      expect(baseCommits).not.toEqual([]);
      if (kind !== 'content' || remoteShadowContent === null) continue;
      if (filePath in base.tree) expect(remoteShadowContent).toBe(await repository.read(filePath));
      expect(hunks).not.toEqual([]);
      for (const { startLine, lineCount, text } of hunks.map(({ theirs }) => theirs)) {
        const all = remoteShadowContent.split(/(?<=\n)/);
        expect(all.slice(startLine - 1, startLine - 1 + lineCount).join('')).toBe(text);
      }
    }

    if (real.names.length === 0) return;
    const input = { repo: REPO, pullRequestNumber: 1, failingCommitSha: change.id };
    const { affectedFiles } = unwrap(await new GitCheckHandler({ cwd: checkout }).execute(input));
    expect(affectedFiles.map(({ filePath }) => filePath)).toEqual(real.names);
  });
  await fc.assert(property, { seed, numRuns: 50 * scale, endOnFailure: true });
  expect(kinds.size).toBeGreaterThan(5);
  expect(cleanOverlaps).toBeGreaterThan(0);
});

test('the pairs and the order of a scan hold when git really merges them', {
  timeout,
}, async () => {
  const { repository, scan, checkout, root, commit, merge } = await playground();
  const counts = { clashing: 0, spared: 0 };
  const changes = fc.array(fc.tuple(work, fc.boolean()), { minLength: 4, maxLength: 4 });
  const property = fc.asyncProperty(work, changes, async (moved, planned) => {
    const base = await commit(root, moved.slice(0, 1));
    await repository.setBranch('main', base.id);
    const heads = [];
    for (const [steps, fresh] of planned) heads.push((await commit(fresh ? base : root, steps)).id);
    const report = await scan(heads, { allowUndo: true });
    counts.spared += report.pairCounts.total - report.pairCounts.merged;

    for (const { id, status } of report.changes) {
      expect(status !== 'conflict').toBe(merge(base.id, id).clean);
    }
    const clean = report.changes.filter(({ status }) => status === 'clean').map(({ id }) => id);
    for (const first of clean) {
      for (const second of clean.filter((id) => id !== first)) {
        const pair = report.pairs.find(({ a, b }) =>
          [first, second].every((id) => id === a || id === b),
        );
        const clashes = pair !== undefined && (pair.onlyWhenFirst ?? first) === first;
        expect(clashes).toBe(!merge(base.id, first, second).clean);
        if (clashes) counts.clashing++;
      }
    }
    expect(merge(base.id, ...report.order.map(({ head }) => head)).clean).toBe(true);
    const tree = git(checkout, 'rev-parse', 'HEAD^{tree}').out;
    expect(report.order.at(-1)?.tree ?? tree).toBe(tree);
  });
  await fc.assert(property, { seed, numRuns: 15 * scale, endOnFailure: true });
  expect(counts.clashing).toBeGreaterThan(0);
  expect(counts.spared).toBeGreaterThan(0);
});
