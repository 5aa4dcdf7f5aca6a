import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import {
  Deadline,
  invalid,
  isKitError,
  parseRepository,
  recode,
  toFailure,
} from '@jules-kit/core/internal';
import { FileRef } from '@jules-kit/git/internal';
import type { DispatchedRun, WorkflowApi } from '@jules-kit/pr';
import { progress } from '../session/activities.js';
import type { Dispatched } from '../session/state.js';
import { NEEDS_REPOSITORY } from '../setup/sources.js';
import { planCheckout } from '../turn/checkout.js';
import { REPORT_MS } from '../turn/commands.js';
import { type Job, reasonOf } from '../turn/job.js';
import type { TurnResult } from '../turn/turn.js';
import { collectResult, emptyResult, jobLost } from './collect.js';
import { newKey } from './envelope.js';
import { requestRefOf, writeRequest } from './protocol.js';
import { requestOf } from './request.js';
import type { RunWatcher } from './run-watcher.js';
import { runTitleOf } from './workflow.js';

/** As base64 that is 60,000 characters, and GitHub takes 65,535 for all inputs together. */
const MAX_INLINE_BYTES = 45_000;
const MAX_SENDS = 3;
const HOUR_MS = 3_600_000;
/** How long a new run may take to be listed, in multiples of `paceMs`. */
const LIST_LAG = 60;
/** The pause between polls of a cancelled run, in multiples of `paceMs`. */
const CANCEL_POLL = 2;
const CANCEL_POLLS = 5;
/** Less than a client waits for the reply to its `:archive`. */
const CANCEL_MS = 25_000;

/** What the turns in one repository share. */
export interface RepositoryConnection {
  watcher: RunWatcher;
  /** The unit of all pauses. By default a second. */
  paceMs: number;
  open: (signal: AbortSignal) => Promise<WorkflowApi>;
  /** Bounds how many results are unpacked and checked at once. */
  limit: <Value>(work: () => Promise<Value>) => Promise<Value>;
}

type RunEnd = DispatchedRun | 'deleted' | 'never_started';

const LOST_REASONS = {
  deleted: "The job's run was deleted.",
  never_started: `GitHub started no run for ${MAX_SENDS} dispatches, and answered none.`,
};

/** One turn as a dispatched job. It is recorded in the session, so a restarted server can resume it. */
export class RemoteTurn {
  constructor(
    private readonly job: Job,
    private readonly connection: RepositoryConnection,
  ) {}

  async run(interrupted: boolean): Promise<TurnResult> {
    const { stored, signal, abandoned } = this.job;
    try {
      return await this.#finish(
        await this.connection.watcher.during(() => this.#follow(interrupted)),
      );
    } catch (error) {
      // A server that shuts down leaves the job running, for the next server to collect.
      const isStopped = signal.aborted && (stored.state.archived || !abandoned.aborted);
      const run = isStopped ? await this.#stop({ waits: true }) : undefined;
      if (run) return this.#finish(run);
      throw error;
    }
  }

  /** Cancels the job, if there is one. The session's next turn collects its work so far. */
  async cancel(): Promise<void> {
    await this.#stop({ waits: false });
  }

  /** Cancels the run. With `waits`, gives that run if it ends within `CANCEL_MS`. */
  async #stop({ waits }: { waits: boolean }): Promise<DispatchedRun | undefined> {
    const { stored, clock, abandoned } = this.job;
    const sent = stored.state.dispatched;
    if (!sent) return undefined;
    const limit = new Deadline(CANCEL_MS);
    try {
      this.#update({ isCancelled: true });
      const api = await this.connection.open(limit.signal);
      const pause = (): Promise<void> =>
        clock.sleep(CANCEL_POLL * this.connection.paceMs, limit.signal);
      let id = sent.runId;
      // A dispatch that was cut off may have started a run, which takes a moment to be listed.
      for (let polls = 0; !id && polls < CANCEL_POLLS; polls++) {
        await pause();
        id = this.#runsOfTurn(await api.newestRuns())[0]?.id;
      }
      if (id) await api.cancel(id);
      // The job has read its request by now, or never will.
      await this.#removeRequest(sent, limit.signal);
      this.#update({ hasRef: false });
      if (!id || !waits) return undefined;
      // A deleted session has no use for the work.
      while (!abandoned.aborted) {
        const run = await api.run(id);
        if (!run || run.conclusion) return run;
        await pause();
      }
    } catch (error) {
      const why = limit.passed ? 'It has not ended yet.' : reasonOf(toFailure(error));
      this.job.record(progress(`The job may still be running. ${why}`));
    } finally {
      limit.clear();
    }
    return undefined;
  }

  get #dispatched(): Dispatched {
    const { dispatched } = this.job.stored.state;
    if (!dispatched) throw invalid('No job was dispatched.');
    return dispatched;
  }

  #update(changes: Partial<Dispatched>): void {
    this.job.emit({ type: 'dispatched', dispatched: { ...this.#dispatched, ...changes } });
  }

  /** Oldest first. There are several only if a dispatch was sent again and both started a run. */
  #runsOfTurn(runs: DispatchedRun[]): DispatchedRun[] {
    const title = runTitleOf(this.#dispatched.turn);
    return runs.filter((run) => run.title === title).sort((a, b) => a.id - b.id);
  }

  async #requestRef({ repo, turn }: Dispatched, signal: AbortSignal): Promise<FileRef> {
    const remote = await this.job.setup.github.remote(parseRepository(repo));
    return new FileRef(remote, requestRefOf(turn), signal);
  }

  async #removeRequest(sent: Dispatched, signal: AbortSignal): Promise<void> {
    if (!sent.hasRef) return;
    try {
      await (await this.#requestRef(sent, signal)).remove();
    } catch (error) {
      const why = reasonOf(toFailure(error));
      this.job.record(progress(`The ref ${requestRefOf(sent.turn)} was not removed. ${why}`));
    }
  }

  async #dispatch(api: WorkflowApi, wasInterrupted: boolean): Promise<void> {
    const { job } = this;
    const { stored, setup, clock, signal } = job;
    const { source, checkout, dispatched: earlier, taken } = stored.state;
    if (!source) throw invalid(NEEDS_REPOSITORY);
    if (checkout && !checkout.isSaved && existsSync(stored.folders.checkout)) {
      throw invalid(
        `The only copy of some work is in ${stored.folders.checkout}, which a job cannot reach.`,
        'Send a message without JULES_RUNNER=actions, to let it go on here.',
      );
    }
    job.removeCheckout();
    const { repo } = source;
    const [plan, { defaultBranch }] = await Promise.all([
      planCheckout(job),
      setup.sources.get(repo),
    ]);
    const { turn, key, interrupted, sends } = earlier ?? {
      turn: randomUUID().replaceAll('-', ''),
      key: newKey(),
      interrupted: wasInterrupted,
      sends: 0,
    };
    const envelope = writeRequest(await requestOf(job, plan, interrupted), key);
    const hasRef = envelope.length > MAX_INLINE_BYTES;
    const { branch, baseBranch = source.startingBranch } = plan;
    const sent = { turn, key, interrupted, repo, branch, baseBranch, taken, hasRef };
    // Stored first, so that a kill cannot leave an unrecorded ref or job.
    job.emit({
      type: 'dispatched',
      dispatched: { ...sent, sends: sends + 1, sentAt: clock.now() },
    });
    try {
      if (hasRef) await (await this.#requestRef(this.#dispatched, signal)).write(envelope);
      const request = hasRef ? '' : envelope.toString('base64');
      const runId = await api.dispatch(defaultBranch, { turn, key, request });
      this.#update({ runId, sentAt: clock.now() });
    } catch (error) {
      if (signal.aborted) throw error;
      // The dispatch was refused, so it started nothing.
      if (!earlier) await this.#removeRequest(this.#dispatched, signal);
      job.emit({ type: 'dispatched', dispatched: earlier });
      if (!isKitError(error, 'AUTH_FAILED')) throw error;
      const suggestion = 'Sessions on Actions need write access to Actions and to contents.';
      throw recode(error, error.code, '', { suggestion });
    }
  }

  /** The turn's run at the next poll. A dispatch that has left no run is sent again. */
  async #poll(api: WorkflowApi): Promise<RunEnd | undefined> {
    const { clock, signal } = this.job;
    let runs = this.#runsOfTurn(await this.connection.watcher.next(signal));
    const { runId, sentAt, sends, interrupted } = this.#dispatched;
    const isOverdue = clock.now() - sentAt > LIST_LAG * this.connection.paceMs;
    if (!runId && runs.length === 0 && isOverdue) {
      // The hour allows for a clock that differs from GitHub's.
      runs = this.#runsOfTurn(await api.runsSince(sentAt - HOUR_MS));
      if (runs.length === 0 && sends >= MAX_SENDS) return 'never_started';
      if (runs.length === 0) await this.#dispatch(api, interrupted);
    }
    const id = Math.min(runId ?? Infinity, runs[0]?.id ?? Infinity);
    if (id === Infinity) return undefined;
    const open = runs.filter((run) => !run.conclusion).map((run) => run.id);
    for (const other of new Set([...open, runId ?? id])) if (other !== id) await api.cancel(other);
    if (id !== runId) this.#update({ runId: id });
    const listed = runs.find((run) => run.id === id);
    if (listed || !isOverdue) return listed;
    // Newer runs have pushed it off the page.
    return (await api.run(id)) ?? 'deleted';
  }

  /** Resolves when the job has ended. An outage of the API does not stop a job, so polling continues. */
  async #follow(interrupted: boolean): Promise<RunEnd> {
    const { job } = this;
    const { stored, clock, signal } = job;
    const api = await this.connection.open(signal);
    if (!stored.state.dispatched) await this.#dispatch(api, interrupted);
    let reported = { text: '', at: clock.now() };
    let answeredAt = clock.now();
    for (;;) {
      let text = reported.text;
      try {
        const run = await this.#poll(api);
        if (typeof run === 'string' || run?.conclusion) return run;
        answeredAt = clock.now();
        if (run)
          text = `The job ${run.hasStarted ? 'is running' : 'waits for a runner'}: ${run.url}`;
      } catch (error) {
        const failure = toFailure(error);
        const isTooLong = clock.now() - answeredAt > HOUR_MS;
        if (signal.aborted || !failure.recoverable || isTooLong) throw error;
        text = `The job cannot be read for now (${failure.code})`;
      }
      if (!text || (text === reported.text && clock.now() - reported.at < REPORT_MS)) continue;
      reported = { text, at: clock.now() };
      job.record(progress(text));
    }
  }

  async #finish(run: RunEnd): Promise<TurnResult> {
    const { job, connection } = this;
    const sent = this.#dispatched;
    const result =
      typeof run === 'string'
        ? emptyResult(job, jobLost(LOST_REASONS[run]))
        : await connection.limit(async () =>
            collectResult(job, await connection.open(job.abandoned), run, sent),
          );
    await this.#removeRequest(sent, job.abandoned);
    return result;
  }
}
