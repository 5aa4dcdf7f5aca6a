import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unwrap } from '@jules-kit/core';
import { type Emulator, type Pull, startEmulator } from '@jules-kit/emulator';
import { JulesClient } from '@jules-kit/jules-client';
import { LandHandler, RunHandler, type TestRunner } from '@jules-kit/land';
import { GitHub } from '@jules-kit/pr';
import { Random, times } from '../inputs/random.js';
import { VirtualClock } from './virtual-clock.js';
import { type Day, drawDay, MINUTE, sourceOf, type Workload } from './workload.js';

export const REPO = 'acme/shop';
const SLOTS = 15;

export interface DayFigures {
  hours: number;
  merged: number;
  sessions: number;
  repairs: number;
  testRuns: number;
  /** Repairs for failed tests that were asked of a task with no fault. */
  wronglyBlamed: number;
  /** Tips of the base on which the tests fail. */
  redTips: number;
  /** GitHub requests that count against its limit. */
  requests: number;
}

const pathsIn = (listing: string): Set<string> => new Set(listing.split('\n'));

/** The log of a run on a tree with these paths, if it fails. */
function failureOf(
  workload: Workload,
  day: Day,
  random: Random,
  paths: Set<string>,
): string | undefined {
  const culprits = day.culpritsIn(paths);
  if (culprits.length === 0 && random.below(1000) >= workload.flakiness * 1000) return undefined;
  const places = workload.logsNameFiles ? culprits.map((task) => `  at ${sourceOf(task)}`) : [];
  return ['not ok', ...places].join('\n');
}

/** Gives each trial a job that starts at once, and takes as long as a test run. */
function checkTrials(
  workload: Workload,
  { emulator, clock, day, random }: Simulation,
  signal: AbortSignal,
): void {
  const started = new Set<Pull>();
  const check = async (pull: Pull): Promise<void> => {
    const job = { name: 'test', workflow: 'CI' };
    emulator.github.setCheck(pull, job);
    const listing = await pull.repository.git(['ls-tree', '-r', '--name-only', pull.headSha]);
    const log = failureOf(workload, day, random, pathsIn(listing));
    await clock.sleep(workload.testMinutes * MINUTE, signal);
    emulator.github.setCheck(pull, { ...job, log, conclusion: log ? 'failure' : 'success' });
  };
  emulator.onRequest(({ method, path }) => {
    if (method !== 'POST' || !path.endsWith('/pulls')) return;
    for (const pull of emulator.github.pulls(REPO)) {
      if (started.has(pull) || !pull.headRef.startsWith('jules-kit/trial-')) continue;
      started.add(pull);
      check(pull).catch(() => {});
    }
  });
}

function testsOf(workload: Workload, day: Day, clock: VirtualClock, random: Random): TestRunner {
  return {
    key: 'long day',
    jobs: workload.testJobs,
    run: async ({ git, commit, signal }) => {
      const paths = await git.lines(['ls-tree', '-r', '--name-only', commit]);
      const log = failureOf(workload, day, random, new Set(paths));
      const durationMs = workload.testMinutes * MINUTE;
      await clock.sleep(durationMs, signal);
      return { exitCode: log ? 1 : 0, timedOut: false, durationMs, logTail: log ?? '' };
    },
  };
}

export const countedRequests = ({ log }: Emulator): number =>
  log.list({ service: 'github' }).filter(({ status }) => status !== 304).length;

export interface Simulation {
  emulator: Emulator;
  clock: VirtualClock;
  services: { github: GitHub; jules: JulesClient; tests: TestRunner };
  folders: { cacheDir: string; stateDir: string };
  day: Day;
  random: Random;
}

export async function inSimulation<Value>(
  workload: Workload,
  seed: string,
  work: (simulation: Simulation) => Promise<Value>,
): Promise<Value> {
  const [random, clock] = [new Random(seed), new VirtualClock()];
  const day = drawDay(workload, random);
  const emulator = await startEmulator({
    now: () => clock.now(),
    repositories: { [REPO]: { files: day.files } },
    agent: ({ title }) => day.scripts.get(title),
    // Compression happens on threads that the clock cannot see.
    gzip: false,
  });
  emulator.onRequest(() => clock.touch());
  const { env } = emulator;
  const services = {
    jules: new JulesClient({ apiKey: env.JULES_API_KEY, baseUrl: env.JULES_BASE_URL, clock }),
    github: new GitHub({
      credentials: { token: env.GITHUB_TOKEN },
      apiUrl: env.GITHUB_API_URL,
      serverUrl: env.GITHUB_SERVER_URL,
      paceMs: 0,
      clock,
    }),
    tests: testsOf(workload, day, clock, random),
  };
  const folder = await mkdtemp(join(tmpdir(), 'jules-kit-day-'));
  const folders = { cacheDir: join(folder, 'cache'), stateDir: join(folder, 'state') };
  try {
    return await clock.drive(work({ emulator, clock, services, folders, day, random }));
  } finally {
    await emulator.close();
    await rm(folder, { recursive: true, force: true });
  }
}

/** Takes every task of a workload from its prompt to the base, with `RunHandler`. */
export function playDay(workload: Workload, seed: string): Promise<DayFigures> {
  return inSimulation(workload, seed, async (simulation) => {
    const { emulator, clock, services, folders, day } = simulation;
    const repository = emulator.repository(REPO);
    // A run goes on where its lease is refused. Renewing one costs no time here, but half of the CPU.
    await repository.git(['config', '--add', 'receive.hideRefs', 'refs/jules-kit']);
    const startedAt = clock.now();
    const over = new AbortController();
    const push = async (minutes: number): Promise<void> => {
      for (let count = 0; ; count++) {
        await clock.sleep(minutes * MINUTE, over.signal);
        await repository.commit({ 'unrelated.txt': `${count}\n` });
      }
    };
    if (workload.pushEveryMinutes) push(workload.pushEveryMinutes).catch(() => {});
    if (workload.testWithCi) checkTrials(workload, simulation, over.signal);
    const tips = new Set<string>();
    emulator.onRequest(async ({ path }) => {
      if (path.endsWith('/git-receive-pack')) tips.add(await repository.head());
    });

    const tasks = [...day.scripts.keys()].map((title) => ({ title, prompt: title, source: REPO }));
    const tests = workload.testWithCi ? { testWithCi: true } : { test: 'check' };
    const input = { tasks, ...tests, merge: true, maxRunning: SLOTS, intervalMs: MINUTE };
    const result = await new RunHandler(services, { ...folders, ci: { jobs: workload.testJobs } })
      .execute({ ...input, timeoutMs: 72 * 60 * MINUTE })
      .finally(() => over.abort());
    const report = unwrap(result);
    const hours = (clock.now() - startedAt) / (60 * MINUTE);

    let redTips = 0;
    for (const tip of tips.add(await repository.head())) {
      const listing = await repository.git(['ls-tree', '-r', '--name-only', tip]);
      redTips += Number(day.culpritsIn(pathsIn(listing)).length > 0);
    }
    const sessions = emulator.jules.sessions();
    return {
      hours,
      merged: report.tasks.filter(({ state }) => state === 'merged').length,
      sessions: sessions.length,
      repairs: sessions.flatMap(({ messages }) => messages).length,
      testRuns: report.testRuns,
      wronglyBlamed: sessions
        .filter(({ title }) => !day.faulty.has(title))
        .flatMap(({ messages }) => messages.filter((text) => text.includes('fix the cause')))
        .length,
      redTips,
      requests: countedRequests(emulator),
    };
  });
}

/** The requests that count against GitHub's limit, to land good pull requests with `LandHandler`. */
export function requestsToLand(workload: Workload, count: number): Promise<number> {
  return inSimulation(workload, '', async ({ emulator, services, folders }) => {
    for (const _ of times(count, String))
      emulator.jules.addSession({ pull: await emulator.github.openPull(REPO) });
    const input = { repo: REPO, test: 'check', merge: true };
    const { pulls } = unwrap(await new LandHandler(services, folders).execute(input));
    const merged = pulls.filter(({ state }) => state === 'merged').length;
    if (merged !== count) throw new Error(`Only ${merged} of ${count} pull requests were merged.`);
    return countedRequests(emulator);
  });
}
