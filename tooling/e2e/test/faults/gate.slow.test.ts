import { expect, it } from 'vitest';
import { combinations, EXHAUSTIVE, orLimit, requestsOf, strike, TIME_LIMIT_MS } from './faults.js';
import { about, expectClearFailure, expectRightResult } from './outcome.js';
import { checkEach, newWorld, REPO, start } from './world.js';

const QUICK_TIMEOUTS = { GITHUB_REQUEST_TIMEOUT_MS: '2000', GIT_HTTP_LOW_SPEED_TIME: '2' };

const firstPull = ({ emulator }) => emulator.github.pull(REPO, 1);
const protectCart = ({ emulator }) =>
  emulator.repository(REPO).commit({ 'jules-kit.yaml': 'gate: { protect: [cart.js] }\n' });
const approval = ({ headSha }) =>
  `Approved for landing with \`jules-merge approve\`, as it is at ${headSha}.`;

const APPROVE = {
  line: `jules-merge approve 1 --repo ${REPO}`,
  services: ['github', 'git'],
  prepare: protectCart,
  result: { data: { files: ['cart.js'], objections: [] } },
  writes: (world) => firstPull(world).comments.length,
  isPlace: (name) => EXHAUSTIVE || /request 1 to git |POST .*comments/.test(name),
};

/** Only a stranger has approved the first pull request, and a maintainer objects to the second. */
const HOLD = {
  line: `jules-merge land --repo ${REPO} --prs 1 2 --merge --untested`,
  services: ['github', 'git'],
  prepare: async (world) => {
    const { github } = world.emulator;
    await protectCart(world);
    github.addComment(firstPull(world), { body: approval(firstPull(world)), author: 'stranger' });
    const second = await github.openPull(REPO, { edits: { 'tax.js': 'rate\n' } });
    github.addReview(second, { state: 'CHANGES_REQUESTED' });
  },
  exitCode: 4,
  failsWith: [4],
  result: {
    data: {
      pulls: [{ hold: { reason: 'needs_approval' } }, { hold: { reason: 'objection' } }],
    },
  },
  // The other requests of a landing are places of network.test.ts.
  isPlace: (name) =>
    (EXHAUSTIVE ? /reviews|comments|permission/ : /2\/reviews|stranger\/permission/).test(name),
};

async function placesOf(job) {
  const world = await newWorld(job);
  world.emulator.log.reset();
  expectRightResult(job, world, await start(world, `${job.line} --json`));
  return requestsOf(world.emulator, job.services).filter(({ name }) => job.isPlace(name));
}

async function expectSoundOutcome(job, combination) {
  const { lasting, silent, cause } = combination;
  const world = await newWorld(job, {
    GITHUB_RETRIES: lasting ? '0' : '3',
    ...(silent && QUICK_TIMEOUTS),
  });
  const { emulator } = world;
  const end = strike(emulator, combination);
  const run = await start(world, `${job.line} --json`);
  about(run, () => {
    expect(emulator.github.pulls(REPO).filter(({ state }) => state !== 'open')).toEqual([]);
  });
  const struck = emulator.log.list().find(({ fault }) => fault);
  // A comment that may have been posted is not sent again, so it may end in an error.
  const mayFail = lasting || (struck?.service === 'github' && struck.method === 'POST');
  if (!mayFail || run.exitCode === 0) return expectRightResult(job, world, run);
  expectClearFailure(job, world, run, { cause: orLimit(cause) });
  if (!job.writes?.(world)) return;
  end();
  expectRightResult(job, world, await start(world, `${job.line} --json`));
}

it.each([
  ['jules-merge approve posts one approval', APPROVE],
  ['the gate lets nothing through', HOLD],
])(
  '%s, whatever the fault',
  async (_name, job) =>
    checkEach(combinations(await placesOf(job)), (one) => expectSoundOutcome(job, one)),
  TIME_LIMIT_MS,
);
