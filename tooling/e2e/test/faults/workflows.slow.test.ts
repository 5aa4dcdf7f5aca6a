import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { canTestWith, checkPullRequests } from '@jules-kit/e2e';
import { describe, expect, it } from 'vitest';
import { actionsProject } from '../../../../apps/jules-dispatch/test/actions-support.js';
import { newActionsServer } from './actions.js';
import { combinations, EXHAUSTIVE, FAULTS, orLimit, strike, TIME_LIMIT_MS } from './faults.js';
import { issuedTokens, leaksIn, quoteCredentials } from './markers.js';
import { checkEach, REPO } from './world.js';

const TASK = '[emulator: write tax.js rate]';

const PLACES = [
  { name: 'the dispatch', match: { method: 'POST', path: /dispatches$/ } },
  { name: 'the list of runs', match: { service: 'github', path: /\.yml\/runs$/ } },
  { name: 'the download of the result', match: { path: /artifact-storage/ } },
];
/** An outage here is one at a place above, or one of server.test.ts. */
const MORE_PLACES = [
  { match: { service: 'github', path: /workflows\/[^/]+\.yml$/ } },
  { match: { service: 'github', path: /runs\/\d+\/artifacts$/ } },
  { match: { service: 'github', path: /artifacts\/\d+\/zip$/ } },
  { match: { service: 'git' } },
];

async function newWorld({ silent }) {
  const world = await newActionsServer({
    github: { retries: 0, ...(silent && { timeoutMs: 3000 }) },
  });
  world.emulator.actions.machineEnv.GIT_HTTP_LOW_SPEED_TIME = '3';
  return world;
}

describe.runIf(canTestWith('bwrap'))('a session on Actions', () => {
  // A job is dear, so one session meets its fault at every place.
  it(
    'survives a transient fault at each step, with one turn',
    () =>
      checkEach(EXHAUSTIVE ? FAULTS : FAULTS.slice(7, 8), async ({ fault, silent }) => {
        const { emulator, create, settled, expectDelivered } = await newWorld({ silent });
        const places = [...PLACES, ...MORE_PLACES];
        for (const place of places) strike(emulator, { fault, place, lasting: false });
        const session = await settled(await create(TASK));
        await expectDelivered(session, 'tax.js');
        expect(session.turns, session.story).toBe(1);
        expect(emulator.log.list().filter((one) => one.fault)).toHaveLength(places.length);
      }),
    TIME_LIMIT_MS,
  );

  it(
    'fails clearly in an outage, and goes on after it',
    () => {
      const cases = combinations(PLACES).filter(({ lasting }) => lasting);
      return checkEach(cases, async (combination) => {
        const { emulator, create, settled, goOn, expectDelivered } = await newWorld(combination);
        const end = strike(emulator, combination);
        const id = await create(TASK);
        let session = await settled(id, { skipsWaits: true });
        // A dispatch whose replies are lost has started its job all the same.
        if (session.state === 'FAILED') {
          const cause = new RegExp(
            `${combination.cause.source}|answered none|could not be downloaded`,
          );
          expect(session.last, session.story).toMatch(orLimit(cause));
          end();
          session = await goOn(id);
        }
        await expectDelivered(session, 'tax.js');
        expect(session.story.match(/^Edited tax\.js/gm), session.story).toHaveLength(1);
      });
    },
    TIME_LIMIT_MS,
  );
});

// Each takes as long as all the other default cases together.
describe.runIf(EXHAUSTIVE && ['bwrap', 'curl', 'jq'].every(canTestWith))(
  'the whole-run workflow',
  () => {
    async function newProject() {
      const project = await actionsProject();
      const { emulator, actions, github, repository, user } = project;
      await project.init('--merge');
      const path = '.github/workflows/jules-run.yml';
      const written = readFileSync(join(user.cwd, path), 'utf8');
      await project.push({ [path]: written.replace('--markdown', '--interval 500 --markdown') });
      checkPullRequests(emulator, REPO);
      actions.machineEnv.GITHUB_REQUEST_TIMEOUT_MS = '5000';
      actions.machineEnv.GIT_HTTP_LOW_SPEED_TIME = '5';
      const openIssue = () => github.openIssue(REPO, { body: TASK, labels: ['jules'] });
      const expectMergedOnce = (issue) => {
        const logs = project.runJobs().map(({ log }) => log.slice(-3000));
        const states = github.pulls(REPO).map(({ state }) => state);
        expect([issue.state, states], logs.join('\n')).toEqual(['closed', ['merged']]);
        expect(actions.runs(REPO, 'jules-session.yml')).toHaveLength(1);
        // GitHub masks a job's raw output before anyone sees it, but we do not rely on that.
        const secrets = [...Object.values(repository.secrets), ...issuedTokens(emulator)];
        const published = Object.entries(actions.published(REPO));
        const ours = published.filter(([place]) => !place.endsWith('/output'));
        const comments = ['the issue', JSON.stringify(issue.comments)];
        expect(leaksIn([...ours, comments], secrets)).toEqual([]);
      };
      return { ...project, openIssue, expectMergedOnce };
    }

    it(
      'takes an issue to merged code through every transient fault',
      async () => {
        const { emulator, actions, openIssue, expectMergedOnce } = await newProject();
        for (const [index, { fault }] of FAULTS.entries()) {
          emulator.faults.add({ ...fault, service: 'github', skip: 2 + 4 * index });
          emulator.faults.add({ ...fault, service: 'git', skip: 3 + index });
        }
        const issue = openIssue();
        await actions.idle();
        expectMergedOnce(issue);
        const struck = emulator.log.list({ service: 'github' }).filter(({ fault }) => fault);
        expect(struck).toHaveLength(FAULTS.length);
      },
      TIME_LIMIT_MS,
    );

    it(
      'fails while GitHub refuses and quotes its token, and the next run takes the issue',
      async () => {
        const { emulator, actions, runJobs, openIssue, expectMergedOnce } = await newProject();
        const end = quoteCredentials(emulator, { service: 'github', path: /issues/ });
        const issue = openIssue();
        await actions.idle();
        expect(runJobs()).toMatchObject([
          { conclusion: 'failure', log: expect.stringContaining('Bad credentials') },
        ]);
        end();
        await actions.fireSchedule(REPO);
        await actions.idle();
        expectMergedOnce(issue);
      },
      TIME_LIMIT_MS,
    );
  },
);
