import { attempt, type Clock, optionsFor } from '@jules-kit/core';
import {
  attemptOf,
  awaitsVerdict,
  type Engine,
  type EngineTask,
  GRACE_POLLS,
  isIn,
  type Notice,
  type Problem,
  pullNumberOf,
  throwIfFatal,
} from '@jules-kit/dispatch/internal';
import type { LandingService } from '../land/landing-service.js';
import type { LandingObserver } from '../land/landing.js';
import { LandingRulesSchema, MAX_PULLS } from '../land/schema.js';
import { describeLandEvent } from '../land/text.js';
import type { LandEvent, PullReport } from '../land/types.js';
import type { RunInput } from './schema.js';
import type { Target } from './targets.js';
import type { RunEvent } from './types.js';
import { verdictEvent } from './verdicts.js';

export interface BranchLoopOptions {
  landingService: LandingService;
  clock: Clock;
  input: RunInput;
  secrets: Iterable<string>;
  onEvent: (event: RunEvent) => void;
  announce: (notice: Notice) => Promise<void>;
}

interface RunningLanding {
  readAgain?: () => void;
}

/** An unchanged failing base is retested rarely, since only an external change can fix it. */
const POLLS_BETWEEN_BASE_TESTS = 180;
/** The shell found no such command, which no wait will change. */
const NO_COMMAND = [126, 127];

const isNew = ({ record: { phase } }: EngineTask): boolean =>
  phase.name === 'landing' && !phase.wait;

/** From the records, because the engine's next round would come too late to stop a merge. */
const isCancelled = ({ run }: Engine, task: EngineTask): boolean =>
  isIn(run.read(task), 'cancelled');

/** The tasks of one branch, whose pull requests land together. */
export class BranchLoop {
  testRuns = 0;
  /** The latest verdict on each task, which a message to its session is written from. */
  readonly verdicts = new Map<EngineTask, PullReport>();
  readonly #name: string;
  /** The verdict that each task's session was last told of. */
  readonly #told = new Map<EngineTask, PullReport>();
  readonly #byNumber = new Map<number, { task: EngineTask; attempt: string }>();
  /** The tasks that the landing last read, and whose sessions have not gone back to work since. */
  #read = new Set<EngineTask>();
  #landing?: RunningLanding;
  #hasTried = false;
  #dueAt = 0;
  #failingBase?: { commit: string; retestAt: number };

  constructor(
    readonly target: Target,
    readonly tasks: EngineTask[],
    private readonly options: BranchLoopOptions,
  ) {
    this.#name = `${target.repo} ${target.base}`;
  }

  /**
   * Why no more sessions should be spent here for now. The base is not tested ahead of the first
   * pull request, because a task may be there to fix it.
   */
  blocker({ outages }: Engine): string | undefined {
    const isFailing = outages.problemOf(this.#name) !== undefined;
    const isUntried = this.target.commands !== undefined && !this.#hasTried;
    if (!this.options.input.merge || !(isFailing || isUntried)) return undefined;
    if (!this.tasks.some(({ record }) => awaitsVerdict(record))) return undefined;
    return isFailing
      ? `Starts once pull requests can land on ${this.target.base}`
      : 'Starts after the first landing';
  }

  /** Begins a landing beside the engine's loop, or has the one under way read what is new. */
  advance(engine: Engine): void {
    const { clock, input } = this.options;
    const landing = this.#landing;
    const delivered = this.#delivered();
    const undecided = delivered.some(
      ({ record }) => isIn(record, 'landing') || (input.wait && isIn(record, 'held')),
    );
    const isDue = undecided && clock.now() >= this.#dueAt && engine.outages.isDue(this.#name);
    const hasNews = delivered.some((task) => isNew(task) && !this.#read.has(task));
    // A landing also reads again after each test run.
    if (landing) return hasNews ? landing.readAgain?.() : this.#dropCancelled(engine);
    if (!isDue && !hasNews) return;
    const started: RunningLanding = {};
    this.#landing = started;
    engine.spawn(async () => {
      await this.#land(engine, started);
      this.#landing = undefined;
      this.#read.clear();
    });
  }

  /** The landing goes on without them, since the merges that it has made may call for a test. */
  #dropCancelled(engine: Engine): void {
    if ([...this.#read].some((task) => isCancelled(engine, task))) this.#landing?.readAgain?.();
  }

  #delivered(): EngineTask[] {
    return this.tasks.filter(({ record }) => awaitsVerdict(record));
  }

  #follow(engine: Engine, landing: RunningLanding): LandingObserver {
    const numberOf = ({ record }: EngineTask): number | undefined =>
      pullNumberOf(attemptOf(record).prUrl);
    return {
      onStart: (readAgain) => (landing.readAgain = readAgain),
      pulls: () => {
        // Those that the landing has keep their place.
        const rank = (task: EngineTask): number =>
          isNew(task) ? Number(!this.#read.has(task)) : 2;
        const delivered = this.#delivered()
          .filter((task) => !isCancelled(engine, task))
          .sort((a, b) => rank(a) - rank(b))
          .slice(0, MAX_PULLS);
        const working = this.tasks
          .filter((task) => isIn(task.record, 'sending', 'working') && numberOf(task))
          .slice(0, MAX_PULLS - delivered.length);
        this.#read = new Set(delivered);
        for (const task of [...delivered, ...working])
          this.#byNumber.set(numberOf(task) ?? 0, { task, attempt: attemptOf(task.record).key });
        const numbersOf = (tasks: EngineTask[]): number[] =>
          tasks.flatMap((task) => numberOf(task) ?? []);
        return { delivered: numbersOf(delivered), working: numbersOf(working) };
      },
      isCancelled: (number) => {
        const task = this.#byNumber.get(number)?.task;
        return task !== undefined && isCancelled(engine, task);
      },
      onVerdict: (pull, readAt) => this.#apply(engine, pull, readAt),
    };
  }

  #apply(engine: Engine, pull: PullReport, readAt: number): void {
    const { task, attempt } = this.#byNumber.get(pull.number) ?? {};
    if (!task || !(this.#read.has(task) || pull.state === 'merged')) return;
    const { secrets } = this.options;
    const event = verdictEvent(pull, this.target, readAt, secrets, this.#told.get(task));
    this.verdicts.set(task, pull);
    engine.apply(task, { ...event, attempt });
    if (isIn(task.record, 'sending')) this.#told.set(task, pull);
    if (!awaitsVerdict(task.record)) this.#read.delete(task);
    // A task that depends on it can start.
    if (pull.state === 'merged') engine.wake();
  }

  #tell(engine: Engine, event: LandEvent): void {
    this.options.onEvent({ type: 'landing', repo: this.target.repo, event });
    this.#dropCancelled(engine);
    if (event.type !== 'testing' && event.type !== 'test_cancelled' && event.type !== 'tested')
      return;
    const { pulls } = event;
    const tested =
      pulls.length > 0
        ? pulls.flatMap((number) => this.#byNumber.get(number)?.task ?? [])
        : [...this.#read];
    const about = { tasks: tested.map(({ key }) => key), pulls, what: describeLandEvent(event) };
    if (event.type !== 'tested') {
      const cancelled = event.type === 'test_cancelled' || undefined;
      return engine.run.log({ type: 'testing', ...about, cancelled });
    }
    this.testRuns++;
    const { passed, logFile } = event;
    engine.run.log({ type: 'tested', ...about, passed, logFile });
    if (!passed) return;
    this.#hasTried = true;
    engine.outages.record(this.#name);
    engine.wake();
  }

  async #land(engine: Engine, landing: RunningLanding): Promise<void> {
    const { landingService, clock, input, announce } = this.options;
    const { repo, base } = this.target;
    const { outages, signal } = engine;
    const failing = this.#failingBase;
    if (failing && clock.now() < failing.retestAt && !this.#delivered().some(isNew)) {
      const tip = await attempt(() => landingService.tipOf(repo, base, signal));
      const problem = outages.problemOf(this.#name);
      if (problem && (!tip.success || tip.data === failing.commit))
        return this.#delay(engine, problem);
    }
    const rules = { ...optionsFor(LandingRulesSchema, input), sendBack: false, retest: false };
    const request = { repo, base, prs: [], label: [], author: [], ...rules };
    const tell = (event: LandEvent): void => this.#tell(engine, event);
    const result = await attempt(() =>
      landingService.land(request, tell, signal, this.#follow(engine, landing)),
    );
    if (signal.aborted) return;

    this.#hasTried = true;
    // A landing reads each pull request, so many are read less often.
    this.#dueAt = clock.now() + input.intervalMs * Math.max(GRACE_POLLS, this.#read.size);
    const problem = result.success ? result.data.problem : result.error;
    const report = result.success && problem?.code === 'BASE_FAILS' ? result.data : undefined;
    const retestAt = clock.now() + POLLS_BETWEEN_BASE_TESTS * input.intervalMs;
    this.#failingBase = report && { commit: report.base.commit, retestAt };
    if (!problem) return outages.record(this.#name);
    throwIfFatal(problem);
    const recoverable = problem.recoverable && !NO_COMMAND.includes(report?.problem?.exitCode ?? 0);
    this.#delay(engine, { ...problem, recoverable });
    if (report && !failing && !outages.isSpent(this.#name))
      await announce({ event: 'base_failing', message: problem.message, repo, base });
  }

  #delay(engine: Engine, problem: Problem): void {
    const { code: cause, message: why } = problem;
    engine.outages.record(this.#name, problem);
    const isSpent = engine.outages.isSpent(this.#name);
    // The backoff sets the pace while there is patience left.
    if (!isSpent) this.#dueAt = 0;
    else
      this.#dueAt =
        this.options.clock.now() + POLLS_BETWEEN_BASE_TESTS * this.options.input.intervalMs;
    for (const task of this.tasks.filter(({ record }) => isIn(record, 'landing'))) {
      const hold = { policy: 'person', cause, why, seenAt: 0, decidesPreview: true } as const;
      engine.apply(task, isSpent ? { type: 'held', hold } : { type: 'delayed', why });
    }
  }
}
