import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { attempt, type Clock, KitError, type Result, unwrap } from '@jules-kit/core';
import PQueue from 'p-queue';
import type { RunCommandHandler } from '../run/handler.js';
import { failureLines } from '../run/log.js';
import { RUN_EXIT, type RunOutcome } from '../run/outcome.js';
import type { RemoteRun } from '../run/schema.js';
import { SERVER_LIMITS, type ServerSettings } from './schema.js';
import { Spool } from './spool.js';

export type RunState = 'queued' | 'running' | 'finished' | 'cancelled';

export interface RunEvent {
  id: string;
  state: RunState;
  request: RemoteRun;
  exitCode?: number;
}

/** One request's run, from the queue to its result. */
export class ServedRun implements RunEvent {
  readonly id = randomUUID();
  readonly spool: Spool;
  readonly done: Promise<Result<RunOutcome>>;
  state: RunState = 'queued';
  exitCode?: number;
  outcome?: RunOutcome;
  private readonly queued = new AbortController();
  private readonly running = new AbortController();

  constructor(
    readonly request: RemoteRun,
    private readonly host: RunHost,
    queue: PQueue,
  ) {
    this.spool = new Spool(join(host.logsFolder, this.id));
    this.done = attempt(() => queue.add(() => this.execute(), { signal: this.queued.signal })).then(
      (result) => this.finish(result),
    );
  }

  cancel(reason: string): void {
    // The queue frees a slot as soon as its signal aborts, but a started run must clean up first.
    const stage = this.state === 'queued' ? this.queued : this.running;
    stage.abort(
      new KitError('ABORTED', `The run was cancelled: ${reason}.`, { recoverable: true }),
    );
  }

  private async execute(): Promise<RunOutcome> {
    this.enter('running');
    const { signal } = this.running;
    const result = await this.host.handler.execute(this.request, {
      signal,
      onOutput: (chunk) => this.spool.append(chunk),
    });
    if (!result.success) signal.throwIfAborted();
    return unwrap(result);
  }

  private async finish(result: Result<RunOutcome>): Promise<Result<RunOutcome>> {
    const cancelled = !result.success && result.error.code === 'ABORTED';
    if (result.success) this.outcome = result.data;
    // The failure may be that the disk is full.
    else await attempt(() => this.spool.append(`\n${failureLines(result.error)}`));
    this.exitCode =
      this.outcome?.exitCode ?? (cancelled ? RUN_EXIT.cancelled : RUN_EXIT.setupFailed);
    this.spool.end();
    this.enter(cancelled ? 'cancelled' : 'finished');
    return result;
  }

  private enter(state: RunState): void {
    this.state = state;
    this.host.onEvent?.({ id: this.id, state, request: this.request, exitCode: this.exitCode });
  }
}

export interface RunHost {
  handler: RunCommandHandler;
  logsFolder: string;
  settings: ServerSettings;
  clock: Clock;
  onEvent?: (event: RunEvent) => void;
}

/** The queue, and the runs that can still be asked for. */
export class Runs {
  private readonly queue: PQueue;
  private readonly all = new Map<string, ServedRun>();
  /** When each finished run that waits to be polled ended, oldest first. */
  private readonly kept = new Map<ServedRun, number>();
  private closing = false;

  constructor(private readonly host: RunHost) {
    this.queue = new PQueue({ concurrency: host.settings.concurrency });
  }

  start(request: RemoteRun): ServedRun {
    this.host.handler.rules.admit(request.repo);
    const { concurrency, maxQueue } = this.host.settings;
    if (this.closing) throw new KitError('BUSY', 'The runner is shutting down.');
    if (this.queue.pending + this.queue.size >= concurrency + maxQueue) {
      throw new KitError(
        'BUSY',
        `The runner is full: ${concurrency} running and ${maxQueue} waiting.`,
        {
          suggestion: 'Try again when a run has finished.',
        },
      );
    }
    const run = new ServedRun(request, this.host, this.queue);
    this.all.set(run.id, run);
    return run;
  }

  get(id: string): ServedRun | undefined {
    this.expire();
    return this.all.get(id);
  }

  /** Keeps a run for polling after it has finished. */
  keep(run: ServedRun): void {
    void run.done.then(() => {
      this.kept.set(run, this.host.clock.now());
      this.expire();
    });
  }

  async forget(run: ServedRun): Promise<void> {
    this.kept.delete(run);
    await run.done;
    this.all.delete(run.id);
    // What stays goes with the folder when the server stops.
    await run.spool.remove().catch(() => {});
  }

  async close(): Promise<void> {
    this.closing = true;
    const runs = [...this.all.values()];
    for (const run of runs) run.cancel('the runner is shutting down');
    await Promise.all(runs.map((run) => run.done));
  }

  private expire(): void {
    let bytes = [...this.kept.keys()].reduce((sum, run) => sum + run.spool.size, 0);
    for (const [run, endedAt] of this.kept) {
      const tooMuch =
        this.kept.size > SERVER_LIMITS.keptRuns ||
        (this.kept.size > 1 && bytes > SERVER_LIMITS.keptBytes);
      if (!tooMuch && this.host.clock.now() - endedAt < SERVER_LIMITS.keptMs) return;
      bytes -= run.spool.size;
      this.all.delete(run.id);
      void this.forget(run);
    }
  }
}
