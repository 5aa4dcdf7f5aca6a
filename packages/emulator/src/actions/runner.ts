import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '../errors.js';
import type { Context } from '../settings.js';
import { stubFor } from './action-stubs.js';
import type { Scope, Status } from './expressions.js';
import { JobLog } from './job-log.js';
import { githubContext, type JobStep, type WorkflowJob } from './records.js';
import { Shell } from './shell.js';
import type { Definition, JobDefinition, StepDefinition } from './workflow.js';

const COMMAND_FILES = ['OUTPUT', 'ENV', 'PATH', 'STEP_SUMMARY'] as const;
const MAX_SUMMARY_BYTES = 1024 ** 2;
const MAX_MINUTES = 360;
const SYSTEM_PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;
// Steps run on the user's own machine, so they must not get root.
const NO_SUDO = '#!/bin/sh\necho "sudo: not in the emulator" >&2\nexit 1\n';

export interface Assignment {
  job: WorkflowJob;
  definition: JobDefinition;
  workflow: Definition;
  scope: Scope;
  secrets: Record<string, string>;
  token: string;
  folder: string;
  /** What the machine's image would hold. */
  machineEnv: Record<string, string>;
  onStep: (step: JobStep) => Promise<void>;
}

/** `name=value` lines, and `name<<END` blocks. */
function assignmentsIn(text: string): Record<string, string> {
  const found = text.matchAll(/^([^=<\n]+)(?:=(.*)|<<(.+)\n([^]*?)\n?^\3)$/gm);
  return Object.fromEntries([...found].map(([, name, line, , block]) => [name, line ?? block]));
}

/** Runs one job's steps, in a folder of its own. */
export class Runner {
  private readonly log: JobLog;
  private readonly shell = new Shell();
  private readonly workspace: string;
  private readonly results: Record<string, object> = {};
  private readonly paths: string[] = [];
  private env: Record<string, string> = {};
  private status: Status = 'success';
  private current = { stop: new AbortController(), deadline: Infinity };
  private limit = { minutes: MAX_MINUTES, deadline: Infinity };
  private isKilled = false;

  constructor(
    private readonly context: Context,
    private readonly assignment: Assignment,
  ) {
    const { job, folder, secrets, token } = assignment;
    const { name } = job.run.repository;
    this.workspace = join(folder, 'work', name, name);
    this.log = new JobLog(job);
    for (const secret of [token, ...Object.values(secrets)]) this.log.hide(secret);
  }

  /** Steps that say `always()` or `cancelled()` still run. */
  cancel(reason: string): void {
    if (this.status === 'cancelled') return;
    this.status = 'cancelled';
    this.log.error(reason);
    this.current.stop.abort();
  }

  /** GitHub reports this as `cancelled` too. Only the annotation tells the two apart. */
  timeOut(): void {
    const { minutes } = this.limit;
    const length = `${minutes >= 60 ? `${Math.floor(minutes / 60)}h` : ''}${minutes % 60}m0s`;
    this.cancel(`The job has exceeded the maximum execution time of ${length}`);
  }

  /** As when the machine is lost: no further step runs. */
  kill(): void {
    this.isKilled = true;
    this.log.error('The hosted runner lost communication with the server.');
    this.current.stop.abort();
    this.shell.killAll();
  }

  checkTime(): void {
    if (this.context.now() >= this.limit.deadline) this.timeOut();
    if (this.context.now() >= this.current.deadline) this.current.stop.abort();
  }

  async run(): Promise<Status> {
    const { job, definition, workflow, folder, scope } = this.assignment;
    try {
      const minutes = Math.min(Number(scope.text(definition['timeout-minutes'])), MAX_MINUTES);
      this.limit = { minutes, deadline: this.context.now() + minutes * 60_000 };
      for (const { uses } of definition.steps) if (uses) stubFor(uses);
      await this.prepare();
      this.env = { ...this.scope().texts(workflow.env), ...this.scope().texts(definition.env) };
      for (const step of definition.steps) if (!this.isKilled) await this.step(step);
      job.outputs = this.scope().texts(definition.outputs);
    } catch (error) {
      this.log.error(messageOf(error));
      this.status = 'failure';
    }
    this.shell.killAll();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => {});
    return this.isKilled ? 'failure' : this.status;
  }

  private async prepare(): Promise<void> {
    const { folder, job } = this.assignment;
    for (const path of [this.workspace, 'home', 'temp', 'bin', 'commands'])
      await mkdir(resolve(folder, path), { recursive: true });
    await writeFile(join(folder, 'bin', 'sudo'), NO_SUDO, { mode: 0o755 });
    await writeFile(join(folder, 'event.json'), JSON.stringify(job.run.payload));
  }

  private get githubContext(): Record<string, unknown> {
    const { job, folder } = this.assignment;
    const own = { job: job.key, workspace: this.workspace, event_path: join(folder, 'event.json') };
    return { ...githubContext(job.run, this.context.url), ...own };
  }

  private get runnerContext(): Record<string, string> {
    const { job, folder } = this.assignment;
    const [name, temp] = [`GitHub Actions ${job.id}`, join(folder, 'temp')];
    return { name, temp, os: 'Linux', arch: 'X64', environment: 'github-hosted' };
  }

  private scope(env = this.env): Scope {
    const { scope, secrets, token, job } = this.assignment;
    const contexts = {
      env,
      github: { ...this.githubContext, token },
      secrets: { ...secrets, GITHUB_TOKEN: token },
      runner: this.runnerContext,
      steps: this.results,
      job: { status: this.status, check_run_id: job.id },
    };
    return scope.with(contexts, this.status);
  }

  /** Nothing of the emulator's own environment, and no token unless the workflow passes one. */
  private variables(env: Record<string, string>): Record<string, string> {
    const { folder, machineEnv } = this.assignment;
    const prefixed = (prefix: string, values: object): string[][] =>
      Object.entries(values).flatMap(([name, value]) =>
        typeof value === 'string' ? [[`${prefix}_${name.toUpperCase()}`, value]] : [],
      );
    const path = env.PATH ?? `${join(folder, 'bin')}:${machineEnv.PATH ?? SYSTEM_PATH}`;
    return {
      CI: 'true',
      HOME: join(folder, 'home'),
      LANG: 'C.UTF-8',
      ...machineEnv,
      ...env,
      ...Object.fromEntries([
        ...prefixed('GITHUB', this.githubContext),
        ...prefixed('RUNNER', this.runnerContext),
        ...COMMAND_FILES.map((name) => [`GITHUB_${name}`, join(folder, 'commands', name)]),
      ]),
      GITHUB_ACTIONS: 'true',
      PATH: [...this.paths, path].join(':'),
    };
  }

  private async step(step: StepDefinition): Promise<void> {
    const env = { ...this.env, ...this.scope().texts(step.env) };
    const scope = this.scope(env);
    const title = step.name ?? `Run ${step.uses ?? step.run?.split('\n')[0]}`;
    const record: JobStep = { name: this.log.masked(scope.text(title)) };
    this.assignment.job.steps.push(record);
    let outcome: Status = 'skipped';
    let outputs = {};
    if (this.scope().isTrue(step.if)) {
      const minutes = Number(scope.text(step['timeout-minutes'] ?? 'Infinity'));
      const stop = new AbortController();
      this.current = { stop, deadline: this.context.now() + minutes * 60_000 };
      const stopped = new Promise((done) => stop.signal.addEventListener('abort', done));
      try {
        await Promise.race([this.assignment.onStep(record), stopped]);
        stop.signal.throwIfAborted();
        outputs = await this.perform(step, scope, env);
        stop.signal.throwIfAborted();
        outcome = 'success';
      } catch (error) {
        outcome = stop.signal.aborted && this.status === 'cancelled' ? 'cancelled' : 'failure';
        this.log.error(stop.signal.aborted ? 'The operation was canceled.' : messageOf(error));
      }
      outputs = { ...outputs, ...(await this.takeCommandFiles()) };
    }
    const continuesOnError =
      outcome === 'failure' && scope.text(step['continue-on-error']) === 'true';
    const conclusion = (record.conclusion = continuesOnError ? 'success' : outcome);
    if (conclusion === 'failure' && this.status === 'success') this.status = 'failure';
    if (step.id) this.results[step.id] = { outputs, outcome, conclusion };
  }

  private async perform(
    step: StepDefinition,
    scope: Scope,
    env: Record<string, string>,
  ): Promise<Record<string, string>> {
    const { job, token, folder, definition, workflow } = this.assignment;
    const { log, workspace } = this;
    const script = scope.text(step.run ?? '');
    const inputs = scope.texts(step.with);
    // The runner prints these, so whatever a workflow puts there is as public as its logs.
    const listed = Object.entries({ with: inputs, env }).flatMap(([name, values]) => {
      const lines = Object.entries(values).map(([key, value]) => `  ${key}: ${value}`);
      return lines.length > 0 ? [`${name}:`, ...lines] : [];
    });
    log.write(`##[group]Run ${step.uses ?? script.trimEnd()}`, ...listed, '##[endgroup]');
    const variables = this.variables(env);
    if (step.uses) {
      const call = { inputs, env: variables, workspace, token, log, run: job.run };
      return stubFor(step.uses)({ ...call, now: this.context.now() });
    }
    const options = { ...workflow.defaults?.run, ...definition.defaults?.run, ...step };
    const path = join(folder, 'commands', `${job.steps.length}.sh`);
    await writeFile(path, script);
    for (const name of COMMAND_FILES) await writeFile(join(folder, 'commands', name), '');
    const code = await this.shell.run({
      path,
      shell: options.shell,
      cwd: resolve(workspace, scope.text(options['working-directory'] ?? '.')),
      env: variables,
      signal: this.current.stop.signal,
      onLine: (line) => log.printed(line),
    });
    if (code !== 0) throw new Error(`Process completed with exit code ${code}.`);
    return {};
  }

  /** Applies what the step wrote to `GITHUB_ENV` and the other command files, and gives its outputs. */
  private async takeCommandFiles(): Promise<Record<string, string>> {
    const { job, folder } = this.assignment;
    const [outputs = '', env = '', paths = '', summary = ''] = await Promise.all(
      COMMAND_FILES.map(async (name) => {
        const path = join(folder, 'commands', name);
        const text = await readFile(path, 'utf8').catch(() => '');
        await rm(path, { force: true });
        return text;
      }),
    );
    Object.assign(this.env, assignmentsIn(env));
    this.paths.unshift(...paths.split('\n').filter(Boolean).reverse());
    if (Buffer.byteLength(summary) <= MAX_SUMMARY_BYTES) job.summary += this.log.masked(summary);
    else this.log.error('$GITHUB_STEP_SUMMARY upload aborted: it is over 1024k.');
    return assignmentsIn(outputs);
  }
}
