import { clientFor, tempFolder, testEmulator } from '@jules-kit/e2e';
import type { EmulatorOptions, Issue, IssueSeed, Script } from '@jules-kit/emulator';
import { IssueRunHandler, type RunEvent, type TaskReport } from '@jules-kit/land';
import { expect, onTestFinished } from 'vitest';
import { failsWith, githubFor, runnerWith, REPO } from './support.js';

export const STRANGER = 'emulator-reporter';

export const until = (isSo: () => unknown) =>
  expect.poll(isSo, { timeout: 50_000, interval: 25 }).toBeTruthy();

/** Unless scripted by its title, each issue's session adds a file of that name. */
export async function backlog(scripts: Record<string, Script> = {}, options: EmulatorOptions = {}) {
  let ahead = 0;
  const emulator = await testEmulator({
    repositories: { [REPO]: { files: { 'price.txt': 'price 1\n' } } },
    agent: ({ title }) => ({ edits: { [title]: 'x' }, ...scripts[title] }),
    workMs: 10,
    activityLagMs: 0,
    mergeableNullReads: 0,
    now: () => Date.now() + ahead,
    ...options,
  });
  const { issues } = emulator.github;
  const stateDir = tempFolder();
  const cacheDir = tempFolder();
  const warnings: string[] = [];
  const seen = { tasks: [] as TaskReport[], rounds: 0 };
  const onEvent = (event: RunEvent) => {
    if (event.type === 'warning') warnings.push(event.message);
    if (event.type === 'tasks')
      Object.assign(seen, { tasks: event.tasks, rounds: seen.rounds + 1 });
  };
  const partsFor = ({ fresh = false, token = emulator.env.GITHUB_TOKEN } = {}) => {
    const github = githubFor({ ...emulator, env: { ...emulator.env, GITHUB_TOKEN: token } });
    const tests = runnerWith(failsWith(['bug'])).runner;
    const folders = { cacheDir, stateDir: fresh ? tempFolder() : stateDir, losesSessions: fresh };
    return [{ github, jules: clientFor(emulator), tests }, folders] as const;
  };
  const inputWith = (input: object) => ({
    source: REPO,
    issues: 'jules',
    merge: true,
    test: 'check',
    intervalMs: 50,
    ...input,
  });
  type Machine = { fresh?: boolean; token?: string; signal?: AbortSignal };
  const execute = (input = {}, machine: Machine = {}) =>
    new IssueRunHandler(...partsFor(machine)).execute(inputWith(input), {
      onEvent,
      signal: machine.signal,
    });
  const run = async (input = {}, machine: Machine = {}) => {
    const result = await execute(input, machine);
    if (!result.success) throw new Error(JSON.stringify(result.error));
    return { ...result.data, states: result.data.tasks.map(({ state }) => state) };
  };
  const watch = (input = {}, machine: Machine = {}) => {
    const abort = new AbortController();
    const ended = execute({ watch: true, ...input }, { ...machine, signal: abort.signal });
    const stop = () => (abort.abort(), ended);
    onTestFinished(() => stop().then(() => {}));
    return { ended, stop };
  };
  const ours = ({ comments }: Issue) => comments.filter(({ author }) => /-(user|app)/.test(author));
  return {
    emulator,
    issues,
    stateDir,
    warnings,
    seen,
    partsFor,
    inputWith,
    execute,
    run,
    watch,
    ours,
    shown: (issue: Issue) => ours(issue).at(-1)?.body ?? '',
    open: (title: string, seed: IssueSeed = {}) =>
      emulator.github.openIssue(REPO, { title, labels: ['jules'], ...seed }),
    /** GitHub's times count whole seconds. */
    later: () => void (ahead += 1000),
    prompts: () => emulator.jules.sessions().map(({ task }) => task.prompt),
    writes: () =>
      emulator.log
        .list({ service: 'github' })
        .filter(({ method, path }) => method !== 'GET' && !path.endsWith('/graphql'))
        .map(({ method, path }) => `${method} ${path.replace(`/repos/${REPO}`, '')}`),
  };
}
