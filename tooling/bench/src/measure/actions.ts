import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { shellQuote } from '@jules-kit/core';
import { type Emulator, startEmulator } from '@jules-kit/emulator';
import { JulesClient } from '@jules-kit/jules-client';
import {
  buildSessionWorkflow,
  SESSION_WORKFLOW_PATH,
  startServer,
} from '@jules-kit/server/internal';
import { VirtualClock } from '../long-day/virtual-clock.js';
import { MINUTE } from '../long-day/workload.js';
import { REPO } from '../inputs/account.js';
import { Random } from '../inputs/random.js';
import { ours, ROOT } from './programs.js';

export interface ActionsFigures {
  /** In the hour in which most were counted. */
  counted: number;
  notModified: number;
  pulls: number;
  /** Jobs in progress, on average over that hour. */
  jobs: number;
}

const AT_ONCE = 60;
const HOUR = 60 * MINUTE;
/** The first sessions end after a quarter of an hour, so a full hour at a steady rate follows. */
const LENGTH = 80 * MINUTE;
const SESSIONS = 320;

export const SESSION_FILES = {
  [SESSION_WORKFLOW_PATH]: buildSessionWorkflow({ package: 'file:jules-kit.tgz' }),
};
export const AGENT_COMMAND = [process.execPath, join(ROOT, 'packages/emulator/dist/agent.js')]
  .map(shellQuote)
  .join(' ');

/** The jobs get this build, and their install step does nothing. */
async function installBuild({ actions }: Emulator, bin: string): Promise<void> {
  const main = shellQuote(ours('jules-dispatch').path);
  await mkdir(bin);
  for (const [name, script] of [
    ['npm', ''],
    ['jules-dispatch', `exec node ${main} "$@"`],
  ] as const)
    await writeFile(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  actions.machineEnv.PATH = `${bin}:${dirname(process.execPath)}:/usr/bin:/bin`;
}

function busiestHour(emulator: Emulator, start: number, jobsByMinute: number[]): ActionsFigures {
  // Artifacts come from another host, which has no such limit.
  const requests = emulator.log.list({ service: 'github', path: /^(?!\/artifact-storage)/ });
  const hours = jobsByMinute.slice(59).map((_, minute) => {
    const from = start + minute * MINUTE;
    const within = requests.filter(({ time }) => time >= from && time < from + HOUR);
    const notModified = within.filter(({ status }) => status === 304).length;
    return {
      counted: within.length - notModified,
      notModified,
      pulls: within.filter(({ method, path }) => method === 'POST' && path.endsWith('/pulls'))
        .length,
      jobs: jobsByMinute.slice(minute, minute + 60).reduce((sum, jobs) => sum + jobs) / 60,
    };
  });
  return hours.reduce((most, hour) => (hour.counted > most.counted ? hour : most));
}

/** Keeps 60 sessions of 15 to 25 simulated minutes at work. Every job is really run. */
export async function measureActions(seed: string): Promise<ActionsFigures> {
  const [random, clock] = [new Random(seed), new VirtualClock()];
  const folder = await mkdtemp(join(tmpdir(), 'jules-kit-actions-'));
  const emulator = await startEmulator({
    now: () => clock.now(),
    repositories: { [REPO]: { files: SESSION_FILES } },
    runWorkflows: true,
    jobLimit: AT_ONCE,
    gzip: false,
  });
  const { actions, env } = emulator;
  emulator.onRequest(() => clock.touch());
  actions.onStep(
    (_job, { name }) =>
      name === 'Run the turn' && clock.sleep(15 * MINUTE + random.below(10 * MINUTE)),
  );
  await installBuild(emulator, join(folder, 'bin'));
  const server = await startServer({
    clock,
    folder: join(folder, 'server'),
    cacheFolder: join(folder, 'cache'),
    settings: {
      runner: 'actions',
      maxSessions: AT_ONCE,
      agent: { command: AGENT_COMMAND },
      env: { PATH: process.env.PATH, HOME: folder },
      // The pause between writes would take real time. Polls keep their default pace.
      pollMs: 1000,
      github: {
        apiUrl: env.GITHUB_API_URL,
        serverUrl: env.GITHUB_SERVER_URL,
        credentials: { token: env.GITHUB_TOKEN },
        paceMs: 0,
      },
    },
  });
  const play = async (): Promise<ActionsFigures> => {
    const start = clock.now();
    const jobsByMinute = [];
    while (clock.now() < start + LENGTH) {
      await clock.sleep(MINUTE);
      jobsByMinute.push(actions.runs(REPO).filter(({ status }) => status === 'in_progress').length);
    }
    if (server.status().sessions.FAILED) throw new Error('Sessions on Actions failed.');
    return busiestHour(emulator, start, jobsByMinute);
  };
  try {
    const client = new JulesClient({ baseUrl: server.baseUrl, apiKey: server.apiKey ?? '' });
    const task = { source: REPO, branch: 'main', autoMode: 'AUTO_CREATE_PR' } as const;
    for (let index = 0; index < SESSIONS; index++)
      await client.startSession({ ...task, prompt: `Task ${index}` });
    return await clock.drive(play());
  } finally {
    await server.close();
    await emulator.close();
    await rm(folder, { recursive: true, force: true });
  }
}
