import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Candidates, CulpritSearch } from '../src/testing/search.js';
import type { TestRun } from '../src/testing/test-history.js';
import { type Build, Trials } from '../src/testing/trials.js';

type Fails = (ids: Set<string>, run: number) => boolean;

const idsUpTo = (count: number) => Array.from({ length: count }, (_, index) => String(index + 1));
const buildOf = (ids: string[]): Build => ({ ids, commit: '', tree: ids.toSorted().join() });
const together =
  (...groups: (number | string)[][]): Fails =>
  (ids) =>
    groups.some((group) => group.every((id) => ids.has(String(id))));

/** The search over changes that are only names, so that every arrangement can be tried. */
async function search(
  count: number,
  fails: Fails,
  { explain = false, runs = [] as TestRun[], linked = [] as string[] } = {},
) {
  const candidates: Candidates = {
    base: buildOf([]),
    count,
    arrange: async (without) =>
      idsUpTo(count)
        .filter((id) => !without.has(id))
        .map((_, index, ids) => buildOf(ids.slice(0, index + 1))),
    build: async (onto, ids) => buildOf([...onto.ids, ...ids]),
    linkedTo: async (_id, others) => others.filter((id) => linked.includes(id)),
  };
  const trials = new Trials({
    runsOf: (tree) => runs.filter((run) => run.tree === tree),
    test: async ({ ids, tree }) => {
      const position = runs.length + 1;
      const run = {
        position,
        tree,
        at: 0,
        log: '',
        exitCode: Number(fails(new Set(ids), position)),
      };
      runs.push(run);
      return run;
    },
  });
  const culprits = await new CulpritSearch(candidates, trials, explain).run();
  const blamed = culprits.map(({ id }) => id);
  return { culprits, blamed, runs, landing: idsUpTo(count).filter((id) => !blamed.includes(id)) };
}

const PAIRS = idsUpTo(15).flatMap((b) => idsUpTo(Number(b) - 1).map((a) => [a, b] as const));

test('a failing pair among 15 costs at most 8 runs wherever it sits, and none when asked again', async () => {
  for (const [a, b] of PAIRS) {
    const { culprits, runs } = await search(15, together([a, b]));
    expect(culprits).toMatchObject([{ id: b, passesAlone: true }]);
    expect(culprits[0]?.suspects).toContain(a);
    expect(runs.length).toBeLessThanOrEqual(8);

    const again = await search(15, together([a, b]), { runs: [...runs] });
    expect(again.runs).toEqual(runs);
    expect(again.culprits).toEqual(culprits);
  }
});

test('explaining names both of a failing pair', async () => {
  for (const [a, b] of PAIRS) {
    const { culprits } = await search(15, together([a, b]), { explain: true });
    expect(culprits).toMatchObject([{ id: b, suspects: [a] }]);
  }
});

test('a wrong hint does not mislead, and a right one saves runs', async () => {
  const fails = together([3, 14]);
  const right = await search(15, fails, { explain: true, linked: ['3'] });
  const wrong = await search(15, fails, { explain: true, linked: ['9'] });
  expect([right.culprits[0]?.suspects, wrong.culprits[0]?.suspects]).toEqual([['3'], ['3']]);
  expect(right.runs.length).toBeLessThan(wrong.runs.length);
});

test('any mix of failing changes and combinations leaves a tested set to which no culprit can be added', async () => {
  const groups = fc.array(
    fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 3 }),
  );
  const property = fc.asyncProperty(groups, async (failing) => {
    const fails = together(...failing);
    const { landing, blamed, runs } = await search(12, fails);
    expect(runs.some(({ tree, exitCode }) => tree === buildOf(landing).tree && !exitCode)).toBe(
      true,
    );
    for (const id of blamed) expect(fails(new Set([...landing, id]), 0)).toBe(true);
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test('when every change fails, the runs grow no faster than the changes', async () => {
  const { blamed, runs } = await search(60, (ids) => ids.size > 0);
  expect(blamed).toHaveLength(60);
  expect(runs.length).toBeLessThan(60 * 3.5);
});

test('one chance failure, on any run, never gets a good change blamed', async () => {
  for (const groups of [[], [[5]], [[2, 11]], [[14, 15]]]) {
    for (let flake = 1; flake <= 12; flake++) {
      const outcome = await search(15, (ids, run) => run === flake || together(...groups)(ids, run))
        .then(({ blamed }) => blamed)
        .catch((error: { code: string }) => error.code);
      const right = groups.length > 0 ? groups.flat().map((id) => [String(id)]) : [[]];
      expect([...right, 'BASE_FAILS']).toContainEqual(outcome);
    }
  }
});

test('two chance failures among a few changes get none blamed', async () => {
  for (const second of [3, 4, 5]) {
    const { blamed } = await search(4, (_ids, run) => run === 1 || run === second);
    expect(blamed).toEqual([]);
  }
});

test('a set-up that breaks at any point blames no good change', async () => {
  for (let broken = 1; broken <= 8; broken++) {
    const outcome = await search(15, (ids, run) => run >= broken || together([3, 14])(ids, run))
      .then(({ blamed }) => blamed)
      .catch((error: { code: string }) => error.code);
    expect([['14'], 'BASE_FAILS']).toContainEqual(outcome);
  }
});

test('a change that needs a later one lands with it', async () => {
  const { blamed } = await search(6, (ids) => ids.has('6') || (ids.has('3') && !ids.has('4')));
  expect(blamed).toEqual(['6']);
});
