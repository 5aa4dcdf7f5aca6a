import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Emulator, type Settings, startEmulator, type Totals } from '@jules-kit/emulator';
import pLimit from 'p-limit';
import { Random, times } from './random.js';

export const PLANNED_TITLES = times(5, (index) => `Planned part ${index}`);

/** New sessions stay queued, so that the emulator spends no time on their work. */
const SETTINGS: Partial<Settings> = {
  queuedMs: Infinity,
  workMs: 0,
  stateLagMs: 0,
  activityLagMs: 0,
  latencyMs: 0,
  gitLatencyMs: 0,
  githubRateLimit: 1e9,
};

const PLAN = JSON.stringify({
  tasks: PLANNED_TITLES.map((title) => ({ title, prompt: `Do this: ${title}` })),
});
const PLANNER_REPLY = JSON.stringify({ choices: [{ message: { content: PLAN } }] });

/** The services that a measured process talks to. They run in the benchmark's own process. */
export interface Testbed {
  emulator: Emulator;
  random: Random;
  env: Record<string, string>;
  /** Starts counting, and returns a function that gives the counts. */
  meter(): () => Totals;
  /** Returns a function that restores the settings and deletes the sessions made meanwhile. */
  checkpoint(): () => Promise<void>;
  close(): Promise<void>;
}

export async function openTestbed(seed: string): Promise<Testbed> {
  const emulator = await startEmulator(SETTINGS);
  let plans = 0;
  const planner = createServer((request, response) => {
    plans++;
    request.resume();
    response.setHeader('content-type', 'application/json').end(PLANNER_REPLY);
  });
  await once(planner.listen(0, '127.0.0.1'), 'listening');
  const { JULES_BASE_URL, JULES_API_KEY } = emulator.env;

  return {
    emulator,
    random: new Random(seed),
    env: {
      ...emulator.env,
      LLM_BASE_URL: `http://127.0.0.1:${(planner.address() as AddressInfo).port}/v1`,
      LLM_API_KEY: 'simulated-planner-key',
    },
    meter: () => {
      emulator.log.reset();
      plans = 0;
      return () => {
        const { requests, bytes, wireBytes } = emulator.log.totals();
        const planned = plans * PLANNER_REPLY.length;
        return {
          requests: requests + plans,
          bytes: bytes + planned,
          wireBytes: wireBytes + planned,
        };
      };
    },
    checkpoint: () => {
      const settings = { ...emulator.settings };
      const kept = new Set(emulator.jules.sessions());
      return async () => {
        emulator.configure({ latencyMs: 0 });
        const made = emulator.jules.sessions().filter((session) => !kept.has(session));
        const request = { method: 'DELETE', headers: { 'x-goog-api-key': JULES_API_KEY } };
        await pLimit(8).map(made, async ({ name }) =>
          (await fetch(`${JULES_BASE_URL}/${name}`, request)).text(),
        );
        emulator.configure(settings);
      };
    },
    close: async () => {
      planner.close().closeAllConnections();
      await emulator.close();
    },
  };
}
