import { existsSync } from 'node:fs';
import {
  attempt,
  Deadline,
  isKitError,
  KitError,
  messageOf,
  toFailure,
  unwrap,
  userFolders,
} from '@jules-kit/core/internal';
import {
  attemptOf,
  Engine,
  type EngineTask,
  isIn,
  isOver,
  Ledger,
  type Notice,
  Outages,
  RetryHandler,
  Run,
  type RunReport,
  runReport,
  type Stages,
  storeRunTasks,
  type TaskReport,
} from '@jules-kit/dispatch/internal';
import { SessionWatcher } from '@jules-kit/jules-client';
import { HostedRepository } from '@jules-kit/merge-conflict';
import { LandingService } from '../land/landing-service.js';
import { projectRules } from '../project/rules.js';
import { perform } from './effects.js';
import { BranchLoop } from './branch-loop.js';
import { Leases } from './leases.js';
import { baseOf, editNote, findAdoptions, type PreparedRun, prepareRun } from './prepare.js';
import type { RunInput } from './schema.js';
import type { TaskSourceConfig, RunEvent, RunOptions, RunServices, TaskFeed } from './types.js';

type Adoptions = Awaited<ReturnType<typeof findAdoptions>>;

const START = 'start';
const LEASES = 'leases';

/** A run that may stay for weeks holds no lease while it has no work. */
const isUnderWay = ({ record }: EngineTask): boolean => !isOver(record);

/** One call of a run: the engine, with landing as its later stages. */
export class RunCall {
  readonly #outages: Outages;
  readonly #watcher: SessionWatcher;
  readonly #landingService: LandingService;
  readonly #reports = new Map<EngineTask, TaskReport>();
  #loops: BranchLoop[] = [];
  #engine?: Engine;
  #leases?: Leases;
  #feed?: TaskFeed;
  #waitingFor?: string;

  constructor(
    private readonly services: RunServices,
    private readonly options: RunOptions,
    private readonly input: RunInput,
    private readonly onEvent: (event: RunEvent) => void,
    private readonly sourceConfig?: TaskSourceConfig,
  ) {
    this.#outages = new Outages(services.jules.clock, input, () => this.#show());
    this.#watcher = new SessionWatcher(services.jules, {
      stallMs: input.stallMs,
      expectsPullRequest: () => true,
    });
    this.#landingService = new LandingService(services, { ...options, watcher: this.#watcher });
  }

  async run(outer?: AbortSignal): Promise<RunReport> {
    const deadline = new Deadline(this.input.timeoutMs, outer);
    try {
      await (await this.#begin(deadline.signal)).proceed();
    } catch (error) {
      if (!deadline.passed || outer?.aborted || !this.#engine) {
        await attempt(() => this.#engine?.run.close([toFailure(error)]));
        outer?.throwIfAborted();
        throw deadline.passed
          ? new KitError(
              'TIMEOUT',
              `The time ran out before the run could begin. ${this.#waitingFor ?? ''}`.trim(),
              { recoverable: true },
            )
          : error;
      }
    } finally {
      deadline.clear();
      await this.#leases?.release();
    }
    const engine = this.#engine as Engine;
    const { problems, slotHolders } = await engine.problems(outer);
    problems.push(...(this.#feed?.problems ?? []));
    const timedOut = deadline.passed || this.#feed?.isCutShort === true;
    engine.run.close(problems, timedOut);
    const tasks = engine.tasks.map((task) => engine.reportOf(task));
    const testRuns = this.#loops.reduce((sum, loop) => sum + loop.testRuns, 0);
    const facts = { runId: engine.run.id, merge: this.input.merge, tasks, testRuns, problems };
    return { ...runReport(facts, timedOut), ...(slotHolders && { slotHolders }) };
  }

  readonly #warn = (message: string): void => this.onEvent({ type: 'warning', message });

  async #prepare(signal: AbortSignal): Promise<PreparedRun> {
    const { services, options, input } = this;
    try {
      return await prepareRun({ ...services, signal }, options, input, this.sourceConfig?.input);
    } catch (error) {
      const { folder } = new Ledger(options.stateDir ?? userFolders().state, services.jules);
      // An address that has never answered is more likely wrong than down.
      if (!isKitError(error, 'NETWORK_ERROR') || existsSync(folder)) throw error;
      throw KitError.from({ ...toFailure(error), recoverable: false });
    }
  }

  async #begin(signal: AbortSignal): Promise<Engine> {
    const { services, options, input, onEvent, sourceConfig } = this;
    const { jules, github } = services;
    const { people, secrets = [], defaults, extra } = options;
    const landingService = this.#landingService;
    const patiently = <Value>(work: () => Promise<Value>): Promise<Value> =>
      this.#outages.waitOut(START, work, signal);
    if (input.test) await landingService.runnerFor(input.test);
    const prepared = await patiently(() => this.#prepare(signal));
    const { ledger, tasks, byTarget } = prepared;
    const { until = 'landed' } = sourceConfig?.input ?? {};
    for (const { commands, warning } of byTarget.keys()) {
      if (until === 'landed')
        await landingService.runnerFor(commands?.withCi ? undefined : commands?.command);
      if (warning) this.#warn(warning);
    }
    await storeRunTasks(ledger, tasks, input.again);
    const source =
      sourceConfig &&
      (await patiently(() => sourceConfig.open({ ledger, base: baseOf(prepared), signal })));
    const goal = until !== 'landed' ? 'session' : input.merge ? 'merge' : 'verdict';
    const saved = { input: sourceConfig?.input ?? input, defaults, extra };
    const open = (opening?: RunOptions['opening']): Promise<Run> =>
      source
        ? Run.extend(ledger, { ...source, opening }, goal, tasks, saved)
        : Run.begin(ledger, goal, tasks, saved, { opening });
    if (options.retry)
      unwrap(await new RetryHandler(jules, ledger).execute(options.retry, { signal }));
    const run = await open(options.opening);

    const announce = async (notice: Notice): Promise<void> =>
      people?.announce?.(notice, signal).catch((error: unknown) => this.#warn(messageOf(error)));
    const loopOptions = { landingService, clock: jules.clock, input, secrets, onEvent, announce };
    this.#loops = [...byTarget].map(([target, own]) => new BranchLoop(target, own, loopOptions));
    const loopOf = new Map(
      this.#loops.flatMap((loop) => loop.tasks.map((task) => [task, loop] as const)),
    );
    const hostOf = (repo: string): HostedRepository =>
      new HostedRepository(github, repo, options, signal);
    // A reply on an issue lets any machine go on with a plan or a question.
    const mayClaim = ({ record }: EngineTask): boolean =>
      !options.losesSessions && !(source && isIn(record, 'asking'));
    const leases = new Leases(prepared, hostOf, input.intervalMs, this.#warn, mayClaim);
    this.#leases = leases;
    const messenger = await landingService.openMessenger(jules, signal);
    const stages: Stages = {
      blocker: (task) =>
        this.#feed?.blocker(task) ?? leases.blocker(task) ?? loopOf.get(task)?.blocker(engine),
      staysOpen: () => this.#feed?.staysOpen ?? false,
      beforeStarts: async () => {
        await this.#feed?.poll();
        if (this.#feed) await this.#renew(leases);
        await this.#searchAgain(prepared, leases, signal);
      },
      finish: async () => this.#feed?.publish(true),
      perform: (task, effect, signal) =>
        perform(
          {
            github,
            jules,
            messenger,
            secrets,
            onEvent,
            task,
            loop: loopOf.get(task) as BranchLoop,
            signal,
          },
          effect,
        ),
      advance: async () => {
        await this.#renew(leases);
        // Before the landing, so that a pull request names its issue when it is merged.
        await this.#feed?.publish(false);
        if (goal === 'session') return;
        // A run that does not merge has one thing to test: all of its work together.
        if (input.merge || !engine.sessionsCanMove)
          for (const loop of this.#loops) loop.advance(engine);
      },
    };
    const parts = {
      client: jules,
      ledger,
      run,
      stages,
      people,
      outages: this.#outages,
      watcher: this.#watcher,
    };
    const engine = (this.#engine = new Engine(
      {
        ...parts,
        rules: projectRules(github, this.#warn),
        warn: this.#warn,
        onChange: (task) => this.#show(task),
      },
      tasks,
      {
        ...input,
        goal,
        until: until === 'started' ? 'sent' : input.wait ? 'done' : 'stuck',
        parallel: 1,
        deadline: Infinity,
        signal,
      },
    ));

    const adoptions = await patiently(async () => {
      await leases.take();
      return findAdoptions({ jules, github, signal }, prepared);
    });
    await this.#resume(ledger, tasks, adoptions);

    const [loop] = this.#loops;
    if (!source || !loop) return engine;
    const adoptionsFor = (some: EngineTask[]): Promise<Adoptions> =>
      findAdoptions({ jules, github, signal }, { byTarget: new Map([[loop.target, some]]) });
    const feed = source.feedFor({
      engine,
      messenger,
      secrets,
      warn: this.#warn,
      adopt: async (task) => this.#resume(ledger, [task], await adoptionsFor([task])),
      join: async (joining, again) => {
        await leases.take(joining, isUnderWay);
        const found = await adoptionsFor(joining);
        await storeRunTasks(ledger, joining, again);
        for (const list of [tasks, loop.tasks]) list.push(...joining);
        for (const task of joining) loopOf.set(task, loop);
        await open();
        await this.#resume(ledger, joining, found);
      },
    });
    this.#feed = feed;
    await patiently(() => feed.begin());
    return engine;
  }

  async #resume(ledger: Ledger, tasks: EngineTask[], adoptions: Adoptions): Promise<void> {
    const engine = this.#engine as Engine;
    for (const task of tasks) {
      engine.apply(task, { type: 'resumed', fingerprint: task.fingerprint });
      const adoption = adoptions.get(task);
      if (adoption) engine.apply(task, adoption);
      this.#leases?.noteClaim(task, adoption?.work.number);
      const { key, session } = attemptOf(task.record);
      // A batch finds the session there.
      if (adoption && session)
        await ledger.once.perform(key, {
          send: async () => session,
          recover: async () => session,
          signal: engine.signal,
        });
      const note = !this.sourceConfig && editNote(task);
      if (note) this.#warn(note);
    }
    for (const task of tasks) this.#reports.set(task, engine.reportOf(task));
  }

  async #searchAgain({ ledger }: PreparedRun, leases: Leases, signal: AbortSignal): Promise<void> {
    const due = leases.dueForAnotherSearch();
    if (due.length === 0) return;
    const byTarget = new Map(
      this.#loops.map(({ target, tasks }) => [target, tasks.filter((task) => due.includes(task))]),
    );
    const found = await attempt(() => findAdoptions({ ...this.services, signal }, { byTarget }));
    // They go on waiting, and the next search may get through.
    if (!found.success) return;
    await this.#resume(ledger, [...found.data.keys()], found.data);
    for (const task of due) leases.noteClaim(task, found.data.get(task)?.work.number);
  }

  async #renew(leases: Leases): Promise<void> {
    if (!this.#outages.isDue(LEASES)) return;
    const taken = await attempt(() => leases.take([], this.#feed && isUnderWay));
    // Its lease ran out during an outage, and the other run has taken over.
    if (!taken.success && taken.error.code === 'TASKS_TAKEN') throw KitError.from(taken.error);
    this.#outages.record(LEASES, taken.success ? undefined : taken.error);
  }

  #show(changed?: EngineTask): void {
    const engine = this.#engine;
    const { waitingFor } = this.#outages;
    if (waitingFor !== this.#waitingFor) engine?.run.log({ type: 'waiting', text: waitingFor });
    this.#waitingFor = waitingFor;
    // Until the run has begun, the records hold what an earlier call knew.
    for (const task of changed ? [changed] : this.#reports.keys())
      if (engine && this.#reports.has(task)) this.#reports.set(task, engine.reportOf(task));
    this.onEvent({ type: 'tasks', tasks: [...this.#reports.values()], waitingFor });
  }
}
