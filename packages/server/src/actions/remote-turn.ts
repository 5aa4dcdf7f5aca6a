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
import type { Obstacle, TestEnding } from '../session/events.js';
import type { Dispatched } from '../session/state.js';
import { NEEDS_REPOSITORY } from '../setup/sources.js';
import { planCheckout } from '../turn/checkout.js';
import { REPORT_MS } from '../turn/commands.js';
import { type Job, reasonOf } from '../turn/job.js';
import type { TurnResult } from '../turn/turn.js';
import { MAX_ENVELOPE_BYTES, newKey, unzip } from './envelope.js';
import { type JobResult, readResult, requestRefOf, writeRequest } from './protocol.js';
import { type Received, receiveResult } from './receive.js';
import { requestOf } from './request.js';
import type { RunWatcher } from './run-watcher.js';
import { troubleText } from './trouble.js';
import { RESULT_ARTIFACT, RESULT_FILE, runTitleOf } from './workflow.js';

/** GitHub takes 65,535 characters of inputs in all. */
const MAX_INLINE = 60_000;
const MAX_SENDS = 3;
const HOUR_MS = 3_600_000;
/** In units of GitHub's pace: how long a run may take to be listed, and between polls of a cancel. */
const LIST_LAG = 60;
const CANCEL_POLL = 2;
const CANCEL_POLLS = 5;
/** Less than a client waits for the reply to its `:archive`. */
const CANCEL_MS = 25_000;

export interface Connection {
  watcher: RunWatcher;
  paceMs: number;
  open: (signal: AbortSignal) => Promise<WorkflowApi>;
  /** Bounds how many results are unpacked and checked at once. */
  limit: <Value>(work: () => Promise<Value>) => Promise<Value>;
}

const lost = (reason: string): Obstacle => ({ type: 'job_lost', reason });
const NOTHING = { events: [], activities: [] };

/** One turn as a dispatched job. The session's `dispatched` lets a later server take it up. */
export class RemoteTurn {
  constructor(
    private readonly job: Job,
    private readonly connection: Connection,
  ) {}

  async run(interrupted: boolean): Promise<TurnResult> {
    const { stored, signal, abandoned } = this.job;
    try {
      return await this.#finish(
        await this.connection.watcher.during(() => this.#follow(interrupted)),
      );
    } catch (error) {
      // When the server ends, the job goes on.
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

  /** Gives the cancelled run, if it ends soon. */
  async #stop({ waits }: { waits: boolean }): Promise<DispatchedRun | undefined> {
    const { stored, clock, abandoned } = this.job;
    const sent = stored.state.dispatched;
    if (!sent) return undefined;
    const limit = new Deadline(CANCEL_MS);
    try {
      this.#note({ isCancelled: true });
      const api = await this.connection.open(limit.signal);
      const pause = (): Promise<void> =>
        clock.sleep(CANCEL_POLL * this.connection.paceMs, limit.signal);
      let id = sent.runId;
      // A dispatch that was cut off may have started a run, which takes a moment to be listed.
      for (let polls = 0; !id && polls < CANCEL_POLLS; polls++) {
        await pause();
        id = this.#ours(await api.newestRuns())[0]?.id;
      }
      if (id) await api.cancel(id);
      // The job has read it by now, or never will.
      await this.#removeRequest(sent, limit.signal);
      this.#note({ hasRef: false });
      // A deleted session has no use for the work.
      if (!id || !waits) return undefined;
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

  get #sent(): Dispatched {
    const { dispatched } = this.job.stored.state;
    if (!dispatched) throw invalid('No job was dispatched.');
    return dispatched;
  }

  #note(changes: Partial<Dispatched>): void {
    this.job.emit({ type: 'dispatched', dispatched: { ...this.#sent, ...changes } });
  }

  /** Oldest first. There are two only if a dispatch that seemed lost was not. */
  #ours(runs: DispatchedRun[]): DispatchedRun[] {
    const title = runTitleOf(this.#sent.turn);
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
    const hasRef = envelope.length > (MAX_INLINE * 3) / 4;
    const { branch, baseBranch = source.startingBranch } = plan;
    const sent = { turn, key, interrupted, repo, branch, baseBranch, taken, hasRef };
    // Stored first, so that no kill leaves a ref or a job that nobody knows of.
    job.emit({
      type: 'dispatched',
      dispatched: { ...sent, sends: sends + 1, sentAt: clock.now() },
    });
    try {
      if (hasRef) await (await this.#requestRef(this.#sent, signal)).write(envelope);
      const request = hasRef ? '' : envelope.toString('base64');
      const runId = await api.dispatch(defaultBranch, { turn, key, request });
      this.#note({ runId, sentAt: clock.now() });
    } catch (error) {
      if (signal.aborted) throw error;
      // It was refused, so it started nothing.
      if (!earlier) await this.#removeRequest(this.#sent, signal);
      job.emit({ type: 'dispatched', dispatched: earlier });
      if (!isKitError(error, 'AUTH_FAILED')) throw error;
      const suggestion = 'Sessions on Actions need write access to Actions and to contents.';
      throw recode(error, error.code, '', { suggestion });
    }
  }

  /** Its run as the next poll shows it. A dispatch that has left no run is sent again. */
  async #poll(api: WorkflowApi): Promise<DispatchedRun | 'deleted' | 'never_started' | undefined> {
    const { clock, signal } = this.job;
    let ours = this.#ours(await this.connection.watcher.next(signal));
    const { runId, sentAt, sends, interrupted } = this.#sent;
    const isOverdue = clock.now() - sentAt > LIST_LAG * this.connection.paceMs;
    if (!runId && ours.length === 0 && isOverdue) {
      // The hour allows for a clock that differs from GitHub's.
      ours = this.#ours(await api.runsSince(sentAt - HOUR_MS));
      if (ours.length === 0 && sends >= MAX_SENDS) return 'never_started';
      if (ours.length === 0) await this.#dispatch(api, interrupted);
    }
    const id = Math.min(runId ?? Infinity, ours[0]?.id ?? Infinity);
    if (id === Infinity) return undefined;
    const open = ours.filter((run) => !run.conclusion).map((run) => run.id);
    for (const other of new Set([...open, runId ?? id])) if (other !== id) await api.cancel(other);
    if (id !== runId) this.#note({ runId: id });
    const listed = ours.find((run) => run.id === id);
    if (listed || !isOverdue) return listed;
    // Newer runs have pushed it off the page.
    return (await api.run(id)) ?? 'deleted';
  }

  /** Resolves when the job has ended. GitHub being down does not stop a job, so that is waited out. */
  async #follow(interrupted: boolean): Promise<DispatchedRun | 'deleted' | 'never_started'> {
    const { job } = this;
    const { stored, clock, signal } = job;
    const api = await this.connection.open(signal);
    if (!stored.state.dispatched) await this.#dispatch(api, interrupted);
    let told = { text: '', at: clock.now() };
    let answeredAt = clock.now();
    for (;;) {
      let text = told.text;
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
      if (!text || (text === told.text && clock.now() - told.at < REPORT_MS)) continue;
      told = { text, at: clock.now() };
      job.record(progress(text));
    }
  }

  async #finish(run: DispatchedRun | 'deleted' | 'never_started'): Promise<TurnResult> {
    const sent = this.#sent;
    const reasons = {
      deleted: "The job's run was deleted.",
      never_started: `GitHub started no run for ${MAX_SENDS} dispatches, and answered none.`,
    };
    const result =
      typeof run === 'string'
        ? this.#without(lost(reasons[run]))
        : await this.connection.limit(() => this.#collect(run, sent));
    await this.#removeRequest(sent, this.job.abandoned);
    return result;
  }

  /** A turn that brought nothing back leaves the session as it was. */
  #without(ending: Obstacle): TurnResult {
    return { ending, unsaved: this.#wasUnsaved, report: NOTHING };
  }

  get #wasUnsaved(): boolean {
    return this.job.stored.state.checkout?.isSaved === false;
  }

  async #collect(run: DispatchedRun, sent: Dispatched): Promise<TurnResult> {
    const { job } = this;
    const api = await this.connection.open(job.abandoned);
    const cutOff = async (): Promise<Obstacle> =>
      sent.isCancelled && run.conclusion === 'cancelled'
        ? { type: 'interrupted' }
        : lost(troubleText(run, run.conclusion === 'success' ? {} : await api.troubleOf(run.id)));
    let result: JobResult | undefined;
    let received: Received | undefined;
    try {
      const archive = await api.artifact(run.id, RESULT_ARTIFACT, MAX_ENVELOPE_BYTES);
      result = archive && readResult(unzip(archive)[RESULT_FILE] ?? Buffer.of(), sent.key);
      received = result && (await receiveResult(job, sent, result));
    } catch (error) {
      const failure = toFailure(error);
      const isTheResult = isKitError(error, 'VALIDATION', 'BAD_BUNDLE', 'TOO_LARGE', 'GIT_FAILED');
      // Anything else is ours to put right, and the result can be collected after that.
      if (job.abandoned.aborted || !isTheResult) throw error;
      return this.#without(lost(`The result of ${run.url} was refused. ${reasonOf(failure)}`));
    }
    if (!result || !received) return this.#without(await cutOff());
    if (result.wasRateLimited) job.onRateLimit();
    const { unsaved, activities, test } = result;
    const { ending, events } = received;
    const testEnding: TestEnding =
      test?.ending.type === 'interrupted'
        ? await cutOff()
        : (test?.ending ?? lost(`The job did not test its work: ${run.url}`));
    return {
      ending: ending.type === 'interrupted' ? await cutOff() : ending,
      unsaved: result.checkout ? unsaved : this.#wasUnsaved,
      report: { events, activities },
      tested: { ending: testEnding, activities: test?.activities ?? [] },
    };
  }
}
