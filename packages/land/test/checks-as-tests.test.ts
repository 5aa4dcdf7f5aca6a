import { expect, test } from 'vitest';
import { REPO, runnerWith, shop } from './support.js';

const pass = (name: string, more = {}) => ({ name, conclusion: 'success' as const, ...more });
const JENKINS = 'https://jenkins.acme.test/job/shop/7';

const CASES = [
  [pass('triage', { event: 'pull_request_target' }), 'untested'],
  [pass('build', { event: 'pull_request_target' }), 'untested'],
  [pass('sync', { event: 'issue_comment' }), 'untested'],
  [pass('Label by size', { event: 'pull_request' }), 'untested'],
  [pass('Socket Security'), 'untested'],
  [{ context: 'license/cla' }, 'untested'],
  [{ context: 'pre-commit.ci - pr' }, 'untested'],
  [{ context: 'Vercel – test-site' }, 'untested'],
  [pass('Lint', { event: 'pull_request' }), 'untested'],
  [pass('check-format', { event: 'push' }), 'untested'],
  [pass('Analyze (javascript)', { event: 'pull_request' }), 'untested'],
  [{ context: 'ci/circleci: eslint' }, 'untested'],
  [pass('lint and test', { event: 'pull_request' }), 'ready'],
  [pass('build (date-format)', { event: 'pull_request' }), 'ready'],
  [{ context: 'ci/circleci: socket tests' }, 'ready'],
  [pass('node (22)', { event: 'pull_request' }), 'ready'],
  [pass('linux', { event: 'push' }), 'ready'],
  [pass('label-printer tests', { event: 'pull_request' }), 'ready'],
  [pass('unit_tests'), 'ready'],
  [{ context: 'ci/circleci: linux' }, 'ready'],
  [{ context: 'default', targetUrl: JENKINS }, 'ready'],
] as const;

async function outcomesOf(checks, requiredChecks: string[] = []) {
  const { emulator, repository, land } = await shop();
  const { github } = emulator;
  repository.rules = requiredChecks.length > 0 ? { main: { requiredChecks } } : {};
  for (const check of checks) {
    const pull = await github.openPull(REPO);
    if ('context' in check) github.setStatus(pull, { ...check, state: 'success' });
    else github.setCheck(pull, check);
  }
  const prs = checks.map((_, index) => index + 1);
  return Object.values((await land({ untested: false, prs })).outcomes);
}

test('with no test command, only a check that runs the code counts as a test', async () => {
  expect(await outcomesOf(CASES.map(([check]) => check))).toEqual(CASES.map(([, is]) => is));
});

test.each([
  [pass('Acme gate'), 'ready'],
  [pass('e2e', { event: 'pull_request_target' }), 'ready'],
  [pass('main', { event: 'pull_request_target' }), 'untested'],
  [pass('DCO'), 'untested'],
  [pass('lint', { event: 'pull_request' }), 'untested'],
  [pass('Vercel'), 'untested'],
  [pass('security/snyk (acme)'), 'untested'],
  [pass('build (review-service)', { event: 'pull_request' }), 'ready'],
])('a required %j leaves a pull request %s', async (check, outcome) => {
  expect(await outcomesOf([check], [check.name])).toEqual([outcome]);
});

test("a labeller's quick pass does not end the wait for the other checks to start", async () => {
  const { emulator, repository, propose, land } = await shop();
  const { pull } = await propose({ a: 'a' });
  emulator.github.setCheck({ repo: REPO, sha: await repository.head() }, pass('unit'));
  emulator.github.setCheck(pull, pass('triage', { event: 'pull_request_target' }));
  const { outcomes } = await land({}, runnerWith(() => false).runner);
  expect(outcomes).toEqual({ 1: 'checks_pending' });
});

test('a trial that only a labeller has passed is no test', async () => {
  const { emulator, propose, land } = await shop();
  await propose({ a: 'a' });
  emulator.onRequest(({ method, path }, phase) => {
    const trial = emulator.github.pulls(REPO).at(-1)!;
    if (method === 'POST' && path.endsWith('/pulls') && phase === 'after')
      emulator.github.setCheck(trial, pass('triage', { event: 'pull_request_target' }));
  });
  expect((await land({ testWithCi: true })).outcomes).toEqual({ 1: 'untested' });
});
