import { logExcerpt } from '@jules-kit/core/internal';
import { expect, test } from 'vitest';

const many = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n + 1)).join('\n');
const NOISE = many(300, (n) => `Error: expected noise from passing test ${n}`);

/** For each runner: what it prints for failure `n`, what comes before them all, and its summary. */
const RUNNERS: Record<string, [(n: number) => string, string, string]> = {
  tap: [(n) => `not ok ${n} - adds\n  ---\n  error: 'cause ${n}!'\n  ...`, '', '# fail 137'],
  node: [
    (n) => `test at a.js:${n}:1\n✖ adds (1ms)\n  AssertionError: cause ${n}!\n      at a.js`,
    `${many(137, (n) => `✖ adds ${n}`)}\nℹ fail 137\n\n✖ failing tests:\n`,
    '',
  ],
  jest: [(n) => `  ● cart › adds\n\n    cause ${n}!\n`, '', 'Tests:       137 failed, 137 total'],
  vitest: [
    (n) => ` FAIL  a.test.ts > adds\nAssertionError: cause ${n}!\n`,
    '⎯⎯⎯ Failed Tests 137 ⎯⎯⎯',
    '      Tests  137 failed (137)',
  ],
  mocha: [(n) => `  ${n}) cart\n     adds:\n     Error: cause ${n}!\n`, '  137 failing\n', ''],
  pytest: [
    (n) =>
      `____ test_adds ____\n${many(60, () => '    some_source_line = of(the, test, body)')}\nE   cause ${n}!`,
    '===== FAILURES =====',
    '===== 137 failed, 2 passed in 0.52s =====',
  ],
  unittest: [
    (n) =>
      `FAIL: test_adds (cart.Test)\n-----\nTraceback (most recent call last):\nAssertionError: cause ${n}!`,
    '',
    'FAILED (failures=137)',
  ],
  go: [
    (n) => `    a_test.go:9: cause ${n}!\n--- FAIL: TestAdds (0.00s)`,
    '',
    'FAIL\tshop/cart\t0.1s',
  ],
  rust: [
    (n) => `---- adds stdout ----\nthread 'adds' panicked at src/lib.rs:9:5:\ncause ${n}!`,
    '',
    'test result: FAILED. 0 passed; 137 failed',
  ],
  maven: [
    (n) =>
      `[ERROR] CartTest.adds -- Time elapsed: 0 s <<< FAILURE!\njava.lang.AssertionError: cause ${n}!`,
    '',
    '[ERROR] Tests run: 137, Failures: 137, Errors: 0, Skipped: 0',
  ],
  gradle: [
    (n) => `CartTest > adds() FAILED\n    cause ${n}!`,
    '',
    '137 tests completed, 137 failed',
  ],
};

test.each(Object.entries(RUNNERS))(
  'the first failure and the summary of %s are kept',
  (_name, [failure, heading, summary]) => {
    const after = many(200, (n) => `src/file-${n}.js | 100 | 100`);
    const log = [NOISE, heading, many(137, failure), summary, after].join('\n');
    for (const max of [4000, 1200]) {
      const excerpt = logExcerpt(log, max);
      expect(excerpt.length).toBeLessThanOrEqual(max);
      expect(excerpt).toContain('cause 1!');
      expect(excerpt).toContain(summary || /^.*(?:fail 137|137 failing)$/m.exec(heading)![0]);
      expect(excerpt).toMatch(/file-200\.js \| 100 \| 100$/);
    }
  },
);

test("npm's usage gives way to its reason", () => {
  const reason = 'npm error code EUSAGE\nnpm error Missing: left-pad@1.3.0 from lock file\n';
  const usage = `npm error Usage:\n${many(90, () => 'npm error [--flag]')}\nnpm error Run "npm help ci" for more info\n`;
  expect(logExcerpt(reason + usage)).toBe(reason.trimEnd());
});

test('of an Actions job, only the failed step is kept', () => {
  const step = ['##[group]Run npm test', 'boom', '##[error]Process completed with exit code 1.'];
  const lines = ['##[group]Run actions/checkout@v4', 'cloned', ...step, 'Post job cleanup.'];
  const log = lines.map((line) => `2027-01-02T10:00:00.1234567Z ${line}\n`).join('');
  expect(logExcerpt(log)).toBe(step.join('\n'));
});

test('a log that names no failure gives its end, and a long line both of its ends', () => {
  expect(logExcerpt(many(5000, String), 20)).toBe('…\n4998\n4999\n5000');
  expect(logExcerpt(`start${'😀'.repeat(9000)}end`)).toMatch(/^start(?:😀)+…(?:😀)+end$/u);
});
