import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { shellQuote } from '@jules-kit/core';
import {
  type Activity,
  activityText,
  JulesClient,
  millisOf,
} from '@jules-kit/jules-client/internal';
import { longHistory } from '../scenarios/git-workloads.js';
import { REPO } from '../inputs/account.js';
import { times } from '../inputs/random.js';
import type { Testbed } from '../inputs/testbed.js';
import { medianBy } from './measure.js';
import { HAS_SANDBOX, Person, TIME_LIMIT_MS } from './person.js';
import { ours, ROOT } from './programs.js';
import { timeProcess } from './spawn.js';

export interface ServerFigures {
  toAgentMs: number;
  cloneMs: number;
  toPullMs: number;
  coldStartMs: number;
  /** Linux only. */
  peakBytes?: number | undefined;
  backlog: BacklogFigures;
}

interface BacklogFigures {
  /** The time for each of 500 sessions, against each of 50. */
  growth: number;
  coldStartMs: number;
  peakBytes?: number | undefined;
}

const RUNS = 9;
const AT_ONCE = 50;

/** Each request is as large as a real agent's first. With `wait`, it then waits for a file. */
const AGENT = `export default async ({ prompt, write, say }) => {
  const ask = () => fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST',
    headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
    body: JSON.stringify({ messages: [{ content: 'x'.repeat(75000) }] }),
  }).then((reply) => reply.text());
  if (prompt.startsWith('wait')) {
    for (let round = 0; round < 5; round++) await ask();
    const { existsSync } = await import('node:fs');
    say('Waiting');
    write('waiting', 'yes');
    while (!existsSync(process.env.BENCH_SIGNALS + '/go')) await new Promise((go) => setTimeout(go, 200));
  }
  write('change.ts', prompt);
  say(String(Date.now()));
};`;

async function median(measure: (run: number) => Promise<number>): Promise<number> {
  const samples = [];
  for (let run = 0; run < RUNS; run++) samples.push(await measure(run));
  return medianBy(samples, (value) => value);
}

async function until(isDone: () => Promise<boolean> | boolean, pauseMs: number): Promise<void> {
  const deadline = Date.now() + TIME_LIMIT_MS;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error('The sessions did not finish.');
    await setTimeout(pauseMs);
  }
}

function useAgent(person: Person): void {
  person.write({ 'agent.mjs': AGENT, 'signals/README': '' });
  const agent = [process.execPath, join(ROOT, 'packages/emulator/dist/agent.js'), 'agent.mjs'];
  const signals = join(person.cwd, 'signals');
  Object.assign(person.env, {
    JULES_BASE_URL: '',
    JULES_AGENT_COMMAND: agent.map(shellQuote).join(' '),
    JULES_AGENT_BASE_URL: person.env.LLM_BASE_URL,
    JULES_AGENT_SANDBOX: HAS_SANDBOX ? 'on' : 'off',
    JULES_AGENT_MOUNT: signals,
    JULES_AGENT_ENV: 'BENCH_SIGNALS',
    JULES_MAX_SESSIONS: String(AT_ONCE),
    BENCH_SIGNALS: signals,
  });
  person.defer(() => person.run('jules', 'serve', '--stop'));
}

async function timed(person: Person, line: string[]): Promise<{ ms: number; output: string }> {
  const outcome = await timeProcess(line, person);
  if (outcome.exitCode !== 0) throw new Error(outcome.output);
  return outcome;
}

const jules = (person: Person, ...args: string[]): ReturnType<typeof timed> =>
  timed(person, [process.execPath, ours('jules').path, ...args, '--json']);

async function startServer(person: Person): Promise<{ client: JulesClient; pid: number }> {
  await jules(person, 'sessions', 'list');
  const { baseUrl, pid } = JSON.parse((await jules(person, 'serve', '--status')).output);
  return { client: new JulesClient({ baseUrl, apiKey: person.env.JULES_API_KEY ?? '' }), pid };
}

function peakBytesOf(pid: number): number | undefined {
  const status = process.platform === 'linux' ? readFileSync(`/proc/${pid}/status`, 'utf8') : '';
  return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024 || undefined;
}

function timeColdStart(person: Person): Promise<number> {
  return median(async () => {
    await jules(person, 'serve', '--stop');
    return (await jules(person, 'sessions', 'list')).ms;
  });
}

/** Sessions that wait for four slots. They open no pull request, which would time the emulator. */
async function measureBacklog(person: Person): Promise<BacklogFigures> {
  person.env.JULES_MAX_SESSIONS = '4';
  await jules(person, 'serve', '--stop');
  const { client, pid } = await startServer(person);
  const msForEach = async (count: number): Promise<number> => {
    const startedAt = Date.now();
    const task = { source: REPO, branch: 'main' };
    const sessions = await Promise.all(
      times(count, (index) => client.startSession({ ...task, prompt: `${index} of ${count}` })),
    );
    for (const { id } of sessions)
      await until(async () => (await client.getSession(id)).state === 'COMPLETED', 100);
    return (Date.now() - startedAt) / count;
  };
  const usual = await msForEach(50);
  const growth = (await msForEach(500)) / usual;
  return { growth, peakBytes: peakBytesOf(pid), coldStartMs: await timeColdStart(person) };
}

async function measureWith(testbed: Testbed, person: Person): Promise<ServerFigures> {
  const { emulator } = testbed;
  const shop = await longHistory(testbed);
  const { client, pid } = await startServer(person);
  const start = async (prompt: string): Promise<string> =>
    (
      await client.startSession({
        prompt,
        source: REPO,
        branch: 'main',
        autoMode: 'AUTO_CREATE_PR',
      })
    ).id;
  const logOf = async (id: string): Promise<Activity[]> =>
    (await client.listActivities(id)).activities;
  const pulls = (): number => emulator.github.pulls(REPO).length;

  const sessions: { toAgentMs: number; toPullMs: number }[] = [];
  // The first fills the mirror.
  for (let run = 0; run <= RUNS; run++) {
    const createdAt = Date.now();
    const id = await start(`Change ${run}`);
    await until(() => pulls() > run, 5);
    await until(async () => (await client.getSession(id)).state === 'COMPLETED', 5);
    const log = await logOf(id);
    const timeOf = (words: string): number =>
      millisOf(log.find((activity) => activityText(activity)?.startsWith(words))?.createTime);
    const endedAt = Number(
      log.findLast(({ agentMessaged }) => agentMessaged)?.agentMessaged?.agentMessage,
    );
    if (run > 0)
      sessions.push({
        toAgentMs: timeOf('Started') - createdAt,
        toPullMs: timeOf('Opened') - endedAt,
      });
    // The removal of its checkout is no part of the next one.
    await setTimeout(200);
  }
  const cloneMs = await median(
    async (run) => (await timed(person, ['git', 'clone', shop.cloneUrl, `clone${run}`])).ms,
  );

  const before = pulls();
  const waiting = new Set(await Promise.all(times(AT_ONCE, (index) => start(`wait ${index}`))));
  await until(async () => {
    for (const id of waiting)
      if ((await logOf(id)).some(({ agentMessaged }) => agentMessaged)) waiting.delete(id);
    return waiting.size === 0;
  }, 500);
  person.write({ 'signals/go': '' });
  await until(() => pulls() === before + AT_ONCE, 100);
  const peakBytes = peakBytesOf(pid);
  const coldStartMs = await timeColdStart(person);
  return {
    toAgentMs: medianBy(sessions, ({ toAgentMs }) => toAgentMs).toAgentMs,
    toPullMs: medianBy(sessions, ({ toPullMs }) => toPullMs).toPullMs,
    cloneMs,
    coldStartMs,
    peakBytes,
    backlog: await measureBacklog(person),
  };
}

/** Our own server in the background, with a scripted agent, on a repository of 20,000 commits. */
export async function measureServer(testbed: Testbed): Promise<ServerFigures> {
  const person = new Person(testbed);
  useAgent(person);
  return measureWith(testbed, person).finally(() => person.leave());
}
