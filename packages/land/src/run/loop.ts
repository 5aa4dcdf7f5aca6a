import { attempt, type Failure } from '@jules-kit/core';
import type { Ledger, TaskStarter } from '@jules-kit/dispatch';
import type { SessionWatcher } from '@jules-kit/jules-client';
import type { Background } from './background.js';
import type { Desk } from './desk.js';
import { type Lane, throwIfFatal } from './lane.js';
import { observe } from './observe.js';
import type { Repairs } from './repairs.js';
import type { RunInput } from './schema.js';
import type { TaskRun } from './task.js';
import type { RunEvent } from './types.js';

export interface LoopParts {
  tasks: TaskRun[];
  lanes: Lane[];
  ledger: Ledger;
  starter: TaskStarter;
  watcher: SessionWatcher;
  repairs: Repairs;
  desk: Desk;
  background: Background;
  onEvent: (event: RunEvent) => void;
}

// The client has already retried each of these.
const MAX_FAULTS = 3;

/** Watches, starts and lands, until nothing can move without a person. */
export class RunLoop {
  /** Why tasks are still queued. */
  obstacle?: Failure;
  readonly #failedClosings = new Map<TaskRun, number>();

  constructor(
    private readonly parts: LoopParts,
    private readonly input: RunInput,
  ) {}

  async run(): Promise<void> {
    const { tasks, lanes, desk, background, onEvent } = this.parts;
    for (;;) {
      await background.runSequels();
      await this.#watch();
      if (this.input.merge) await this.#closeReplaced();
      await this.#start();
      for (const task of tasks) desk.update(task);
      // A run that does not merge has one thing to test: all of its work together.
      if (this.input.merge || !this.#sessionsCanMove()) for (const lane of lanes) lane.land();
      onEvent({ type: 'tasks', tasks: tasks.map((task) => task.report()) });
      if (!this.#canMove()) return;
      await background.pause(this.input.intervalMs);
    }
  }

  #sessionsCanMove(): boolean {
    const { tasks, starter } = this.parts;
    if (tasks.some(({ state }) => state === 'running' || state === 'repairing')) return true;
    const queued = tasks.filter(({ state }) => state === 'queued');
    if (queued.some(({ faults }) => faults > 0)) return true;
    // Where only sessions that wait for a person hold slots, no slot will come free.
    return queued.length > 0 && !starter.gate.isExhausted && !tasks.some((task) => task.holdsSlot);
  }

  #canMove(): boolean {
    const { tasks, desk, background } = this.parts;
    return (
      background.isBusy ||
      desk.awaitsReaction ||
      this.#sessionsCanMove() ||
      tasks.some(({ state }) => state === 'landing' || (this.input.wait && state === 'waiting'))
    );
  }

  async #watch(): Promise<void> {
    const { lanes, watcher, repairs, ledger, background } = this.parts;
    const { merge, patienceMs } = this.input;
    const watched = lanes.flatMap(({ tasks, target }) =>
      tasks.flatMap((task) => {
        const id = !task.isOver && task.state !== 'blocked' && task.sessionId;
        return id ? [{ id, task, target }] : [];
      }),
    );
    await watcher.poll(
      watched.map(({ id }) => id),
      background,
    );
    for (const { id, task, target } of watched) {
      const view = watcher.latest(id);
      if (!view) continue;
      observe(task, view, { now: ledger.clock.now(), patienceMs });
      if (!merge || !view.row.stalled || task.attempt.repairs.length === 0) continue;
      // If this fails, the task goes on waiting for a person, as any silent session does.
      const restarted = await attempt(() => repairs.restart(task, target));
      if (!restarted.success) throwIfFatal(restarted.error);
    }
  }

  async #closeReplaced(): Promise<void> {
    const { lanes, repairs, onEvent } = this.parts;
    for (const { tasks, target } of lanes) {
      for (const task of tasks) {
        const failures = this.#failedClosings.get(task) ?? 0;
        if (failures >= MAX_FAULTS) continue;
        const closed = await attempt(() => repairs.closeReplaced(task, target));
        if (closed.success) continue;
        throwIfFatal(closed.error);
        this.#failedClosings.set(task, failures + 1);
        const message = `The earlier pull request of "${task.name}" is still open: ${closed.error.message}`;
        onEvent({ type: 'warning', message });
      }
    }
  }

  async #start(): Promise<void> {
    const { tasks, lanes, starter, ledger } = this.parts;
    const stoppages = new Map(
      lanes.flatMap(({ tasks, stoppage }) => tasks.map((task) => [task, stoppage] as const)),
    );
    starter.gate.observe(tasks.filter((task) => task.holdsSlot).length);
    this.obstacle = undefined;
    const unstarted = tasks.filter(({ state }) => state === 'queued' || state === 'blocked');
    const isInDoubt = (task: TaskRun): boolean => ledger.once.isInDoubt(task.attempt.key);
    // These may hold slots already, so they are counted before new ones are sent.
    for (const task of new Set([...unstarted.filter(isInDoubt), ...unstarted])) {
      const blocker = task.blocker ?? stoppages.get(task);
      if (blocker) {
        task.enter('blocked', blocker);
        continue;
      }
      if (task.state === 'blocked') task.enter('queued');
      if (!this.obstacle || isInDoubt(task)) await this.#startOne(task);
      if (task.state === 'queued') task.detail ||= 'Waits for a free slot';
    }
  }

  async #startOne(task: TaskRun): Promise<void> {
    const { starter, background } = this.parts;
    const { key, context } = task.attempt;
    const prompt = [task.task.prompt, context].filter(Boolean).join('\n\n');
    // The attempt must be on disk before its session exists.
    if (context) await task.flush();
    const outcome = await starter.start(key, { ...task.task, prompt }, background);
    if (outcome.status === 'dispatched') {
      task.faults = 0;
      return task.reopen('running', context && task.detail);
    }
    const { status, error } = outcome;
    const mayPass = status !== 'failed' || error.recoverable;
    task.faults = status === 'queued' ? 0 : task.faults + 1;
    if (mayPass) this.obstacle = error;
    if (!mayPass || task.faults >= MAX_FAULTS)
      task.enter('failed', `Did not start: ${error.message}`);
  }
}
