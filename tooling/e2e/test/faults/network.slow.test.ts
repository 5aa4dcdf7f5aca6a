import { connectHost } from '@jules-kit/e2e';
import { describe, expect, it } from 'vitest';
import { EXHAUSTIVE, FAULTS, orLimit, TIME_LIMIT_MS } from './faults.js';
import { JOBS, jobOf } from './jobs.js';
import { expectClearFailure, expectRightResult } from './outcome.js';
import { checkEach, newWorld, REPO, SESSION, start } from './world.js';

const retries = (count) => ({ JULES_RETRIES: count, GITHUB_RETRIES: count });
const QUICK_TIMEOUTS = {
  JULES_REQUEST_TIMEOUT_MS: '2000',
  GITHUB_REQUEST_TIMEOUT_MS: '2000',
  GIT_HTTP_LOW_SPEED_TIME: '2',
};

/** The requests of a healthy run that faults start at: of each service the first, and the last. */
async function placesOf(job) {
  const world = await newWorld(job);
  expectRightResult(job, world, await start(world, `${job.line} --json`));
  const all = job.services.flatMap((service) =>
    world.emulator.log
      .list({ service })
      .map((request, skip) => ({ request, place: { service, skip } })),
  );
  const last = world.emulator.log.list().findLast(({ service }) => job.services.includes(service));
  const lastWrite = world.emulator.log
    .list()
    .findLast(({ method }) => job.writes && method !== 'GET');
  return all
    .filter(
      ({ request, place }) => EXHAUSTIVE || place.skip === 0 || request === (lastWrite ?? last),
    )
    .map(({ place }) => ({ job, place }));
}

/** Each place meets one fault, and the next place the next one. */
async function casesOf(binary) {
  const jobs = JOBS.filter(({ line }) => line.startsWith(`${binary} `));
  const places = (await Promise.all(jobs.map(placesOf))).flat();
  return places.flatMap(({ job, place }, index) =>
    [false, true].flatMap((lasting) => {
      const faults = EXHAUSTIVE ? FAULTS : [FAULTS[(index + (lasting ? 4 : 0)) % FAULTS.length]];
      const when = `${lasting ? 'from' : 'at'} request ${place.skip + 1} to ${place.service}`;
      return faults.map((fault) => ({
        ...fault,
        job,
        place,
        lasting,
        name: `${job.line}: ${fault.name} ${when}`,
      }));
    }),
  );
}

async function expectSoundOutcome({ job, fault, place, lasting, silent, cause }) {
  const world = await newWorld(job, {
    ...retries(lasting ? '0' : '3'),
    ...(silent && QUICK_TIMEOUTS),
  });
  world.emulator.faults.add({ ...fault, ...place, times: lasting ? Infinity : 1 });
  const flags = lasting && job.inOutage ? `${job.inOutage} --json` : '--json';
  const run = await start(world, `${job.line} ${flags}`);
  const struck = world.emulator.log.list().find((request) => request.fault);
  // A write that may have been carried out is not sent again, so it may end in an error.
  const isWrite = struck && struck.service !== 'git' && struck.method !== 'GET';
  const mayFail = lasting || isWrite;
  if (job.withoutJules && lasting && place.service === 'jules' && place.skip === 0)
    return expectRightResult({ ...job, result: job.withoutJules }, world, run);
  if (!mayFail || run.exitCode === (job.exitCode ?? 0)) return expectRightResult(job, world, run);
  expectClearFailure(job, world, run, { cause: struck ? orLimit(cause) : /./ });
}

it.each(['jules', 'jules-merge', 'jules-dispatch'])(
  '%s rides out a passing fault, and fails clearly in an outage',
  async (binary) => checkEach(await casesOf(binary), expectSoundOutcome),
  TIME_LIMIT_MS,
);

it('refused credentials end every command with exit code 2', () => {
  const cases = JOBS.map((job) => ({ job, name: job.line }));
  return checkEach(cases, async ({ job }) => {
    const world = await newWorld(job, {
      JULES_API_KEY: 'revoked-key',
      GITHUB_TOKEN: 'revoked-token',
    });
    const run = await start(world, `${job.line} --json`);
    expectClearFailure({ ...job, failsWith: [] }, world, run, { cause: /401/, exitCodes: [2] });
  });
});

describe('a next page that is the same page', () => {
  it('is an error when Jules names it', () => {
    const jobs = [
      'jules sessions list',
      'jules prs list',
      'jules-dispatch sources',
      'jules-dispatch status',
    ].map(jobOf);
    return checkEach(
      jobs.map((job) => ({ job, name: job.line })),
      async ({ job }) => {
        const world = await newWorld(job);
        world.emulator.faults.add({ service: 'jules', kind: 'repeat-page-token', times: Infinity });
        // With a repository, the list of pull requests needs no second page.
        const run = await start(world, `${job.line.replace(/ --repo .*/, '')} --json`);
        expectClearFailure(job, world, run, { cause: /repeated a page token/ });
      },
    );
  });

  it("is not followed from GitHub's Link header", () => {
    const jobs = JOBS.filter(({ services }) => services.includes('github'));
    return checkEach(
      jobs.map((job) => ({ job, name: job.line })),
      async ({ job }) => {
        const world = await newWorld(job);
        world.emulator.faults.add({
          service: 'github',
          kind: 'repeat-page-token',
          times: Infinity,
        });
        expectRightResult(job, world, await start(world, `${job.line} --json`));
      },
    );
  });

  it('is an error when GitHub gives the same full page for every number', async () => {
    const job = jobOf('jules prs view');
    const world = await newWorld(job);
    const pull = world.emulator.github.pull(REPO, 1);
    for (let check = 0; check < 100; check++)
      world.emulator.github.setCheck(pull, { name: `ci ${check}` });
    world.emulator.onRequest(({ query }) => delete query.page);
    const run = await start(world, `${job.line} --json`);
    expectClearFailure(job, world, run, { cause: /repeated a page/ });
  });
});

it.each([
  ['jules-dispatch', 'jules_list_sessions', {}, 'jules', { sessions: { length: 1 } }],
  [
    'jules-merge',
    'check_conflicts',
    { sessionId: SESSION, repo: REPO },
    'github',
    { status: 'conflict' },
  ],
])(
  '%s mcp answers %s with an error in an outage, and serves on after it',
  (binary, tool, args, service, data) =>
    checkEach(FAULTS, async ({ fault, cause, silent }) => {
      const world = await newWorld(jobOf('jules-merge check'), {
        ...retries('0'),
        ...(silent && QUICK_TIMEOUTS),
      });
      const host = await connectHost(world.user, binary);
      const end = world.emulator.faults.add({ ...fault, service, times: Infinity });
      expect(await host.call(tool, args)).toMatchObject({
        error: { message: expect.stringMatching(cause), recoverable: true },
      });
      end();
      await expect.poll(() => host.call(tool, args), { timeout: 60_000 }).toMatchObject({ data });
    }),
);
