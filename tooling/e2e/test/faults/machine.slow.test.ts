import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { JOBS, jobOf } from './jobs.js';
import { about, expectClearFailure, expectRightResult, jsonValues } from './outcome.js';
import { checkEach, newWorld, start } from './world.js';

const named = (jobs) => jobs.map((job) => ({ ...job, name: job.line }));
const some = (...starts) => named(starts.map(jobOf));

// Root writes anywhere until it gives up that right.
const OBEYING_MODES = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];

function entriesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  return [folder, ...paths];
}

const UNUSABLE = {
  'a file in place of the folder': (path) => writeFileSync(path, ''),
  'a read-only folder': (path) => mkdirSync(path, { mode: 0o555 }),
};

describe.each(Object.entries(UNUSABLE))('%s', (_name, spoil) => {
  async function runSpoiled(job, variable) {
    const world = await newWorld(job);
    const folder = world.user.env[variable];
    spoil(folder);
    const run = await start(world, `${job.line} --json`, { wrapper: OBEYING_MODES });
    return { world, run, cause: new RegExp(`(?=.*${folder})(?=.*(?:suggestion|hint))`, 's') };
  }

  it('costs nothing but requests as the cache of activities', () =>
    checkEach(some('jules sessions get', 'jules-dispatch status'), async (job) => {
      const { world, run } = await runSpoiled(job, 'XDG_CACHE_HOME');
      expectRightResult(job, world, run);
    }));

  it('is named in the error as the cache of repositories', () =>
    checkEach(some('jules-merge check', 'jules-merge scan', 'jules-merge land'), async (job) => {
      const { world, run, cause } = await runSpoiled(job, 'XDG_CACHE_HOME');
      expectClearFailure(job, world, run, { cause });
    }));

  it('stops a dispatch before anything is sent as the home of the ledger', () =>
    checkEach(some('jules-dispatch batch', 'jules-dispatch run'), async (job) => {
      const { world, run, cause } = await runSpoiled(job, 'XDG_STATE_HOME');
      expectClearFailure(job, world, run, { cause });
      expect(job.writes(world)).toBe(0);
    }));
});

it.each([
  ['emptied', ''],
  ['overwritten', '\0{"not": what was here'],
])('rebuilds a cache whose files were %s', (_name, content) =>
  checkEach(some('jules-dispatch status', 'jules-merge check', 'jules-merge scan'), async (job) => {
    const world = await newWorld(job);
    await start(world, job.line);
    const files = entriesUnder(world.user.env.XDG_CACHE_HOME).filter((path) =>
      statSync(path).isFile(),
    );
    expect(files).not.toEqual([]);
    for (const file of files) {
      chmodSync(file, 0o600);
      writeFileSync(file, content);
    }
    expectRightResult(job, world, await start(world, `${job.line} --json`));
  }),
);

describe('standard output', () => {
  const jobs = some(
    'jules sessions list',
    'jules sessions diff',
    'jules sessions run',
    'jules-merge scan',
    'jules-dispatch tail',
    'jules-dispatch batch',
  );
  const inBothForms = jobs.flatMap((job) => named([job, { ...job, line: `${job.line} --json` }]));

  it('may be closed by its reader', () =>
    checkEach(inBothForms, async (job) => {
      const child = start(await newWorld(job), job.line);
      child.stdout.destroy();
      const run = await child;
      about(run, () => {
        expect([0, job.exitCode]).toContain(run.exitCode);
        expect(run.stderr).not.toMatch(/EPIPE|error/i);
      });
    }));

  it.runIf(existsSync('/dev/full'))('on a full disk is an error, on standard error', () =>
    checkEach(inBothForms, async (job) => {
      const world = await newWorld(job);
      const wrapper = ['sh', '-c', 'exec "$@" > /dev/full', 'sh'];
      const run = await start(world, job.line, { wrapper });
      about(run, () => {
        expect(run).toMatchObject({
          exitCode: 1,
          stderr: expect.stringContaining('no space left'),
        });
        if (job.line.endsWith('--json'))
          expect(jsonValues(run.stderr)).toMatchObject([{ error: expect.anything() }]);
      });
    }),
  );
});

it('Ctrl-C ends a command that waits for a service, at once and with whole JSON', () => {
  const cases = JOBS.flatMap((job) =>
    job.services.map((service) => ({ job, service, name: `${job.line}, waiting for ${service}` })),
  );
  const patient = {
    JULES_REQUEST_TIMEOUT_MS: '600000',
    GITHUB_REQUEST_TIMEOUT_MS: '600000',
    GIT_HTTP_LOW_SPEED_TIME: '600',
  };
  return checkEach(cases, async ({ job, service }) => {
    const world = await newWorld(job, patient);
    world.emulator.faults.add({ service, kind: 'hang' });
    const child = start(world, `${job.line} --json`);
    world.emulator.onRequest((request) => request.fault && child.kill('SIGINT'));
    const run = await child;
    const failure = { cause: /interrupted/i, exitCodes: [job.interruptedWith ?? 130] };
    expectClearFailure({ ...job, failsWith: [] }, world, run, failure);
  });
});
