import { parsePullRequestUrl } from '@jules-kit/core';
import type { Journal, LoadedTask, Once } from '@jules-kit/dispatch';
import { type SessionTask, sessionUrl } from '@jules-kit/jules-client';
import * as z from 'zod';
import type { PersonRequest, TaskReport, TaskState } from './types.js';

const AttemptSchema = z.object({
  /** The ledger starts one session for it. */
  key: z.string(),
  /** What a later attempt adds to the prompt. A lost create is found by its exact text. */
  context: z.string().optional(),
  prUrl: z.string().optional(),
  /** The key of each repair that was asked for. */
  repairs: z.array(z.string()),
  /** What was last wrong with its pull request, as told to the session. */
  complaint: z.string().optional(),
  /** Its pull request was closed in favour of a later attempt's. */
  closed: z.boolean().optional(),
});

/** Only what Jules and GitHub cannot tell again. Everything else is read from them. */
export const TaskRecordSchema = z.object({
  attempts: z.array(AttemptSchema).min(1),
  notified: z.array(z.string()),
  merged: z.boolean().optional(),
});

export type Attempt = z.infer<typeof AttemptSchema>;
export type TaskRecord = z.infer<typeof TaskRecordSchema>;

export interface Store {
  journal: Journal<TaskRecord>;
  once: Once;
}

export const pullNumberOf = (url: string | undefined): number | undefined =>
  url === undefined ? undefined : parsePullRequestUrl(url)?.number;

/** One task on its way to the base. */
export class TaskRun {
  state: TaskState = 'queued';
  detail = '';
  /** The request that a waiting task has open, and a key that changes with it. */
  request?: { key: string; request: PersonRequest };
  /** Its session has finished with a pull request. */
  delivered = false;
  /** No landing has seen it since it was delivered. */
  fresh = false;
  /** Since when it has waited for one thing that no session or person is working on. */
  lull?: { cause: string; since: number };
  /** Starts that failed in a way that may pass. */
  faults = 0;
  dependencies: TaskRun[] = [];
  #record: TaskRecord;

  constructor(
    readonly source: LoadedTask,
    readonly task: SessionTask,
    private readonly fingerprint: string,
    private readonly store: Store,
  ) {
    this.#record = this.#stored();
    if (this.#record.merged) this.enter('merged');
    else if (this.sessionId) this.enter('running');
  }

  get record(): TaskRecord {
    return this.#record;
  }

  get attempt(): Attempt {
    return this.#record.attempts.at(-1) ?? { key: '', repairs: [] };
  }

  get sessionId(): string | undefined {
    return this.store.once.receiptOf(this.attempt.key)?.id;
  }

  get prNumber(): number | undefined {
    return pullNumberOf(this.attempt.prUrl);
  }

  get name(): string {
    return this.source.id ?? this.source.title;
  }

  get isOver(): boolean {
    return this.state === 'merged' || this.state === 'failed';
  }

  /** Names the dependencies that are not merged, if there are any. */
  get blocker(): string | undefined {
    const names = this.dependencies
      .filter(({ state }) => state !== 'merged')
      .map(({ name, state }) => (state === 'failed' ? `${name} (failed)` : name));
    if (names.length === 0) return undefined;
    return `${this.sessionId ? 'Goes on' : 'Starts'} once these are merged: ${names.join(', ')}`;
  }

  /** Its session is unfinished, as the quota counts. */
  get holdsSlot(): boolean {
    return !this.delivered && ['running', 'repairing', 'waiting'].includes(this.state);
  }

  enter(state: TaskState, detail = ''): void {
    this.state = state;
    this.detail = detail;
    this.request = undefined;
  }

  /** Its session is at work, or is yet to start, so what was known of its pull request is void. */
  reopen(state: 'queued' | 'running' | 'repairing', detail = ''): void {
    this.enter(state, detail);
    this.delivered = false;
    this.lull = undefined;
  }

  waitFor(key: string, need: Pick<PersonRequest, 'kind' | 'message' | 'steps'>): void {
    const { id, title, sessionId = '', sessionUrl, prUrl } = this.report();
    this.enter('waiting', need.message);
    this.request = { key, request: { ...need, task: { id, title }, sessionId, sessionUrl, prUrl } };
  }

  /** How long it has now waited for `cause`. */
  waited(cause: string, now: number): number {
    if (this.lull?.cause !== cause) this.lull = { cause, since: now };
    return now - this.lull.since;
  }

  /** `change` may run again, on what another process wrote meanwhile. */
  update(change: (record: TaskRecord) => void): void {
    this.store.journal.update(() => {
      const record = this.#stored();
      const before = JSON.stringify(record);
      change(record);
      this.#record = record;
      return JSON.stringify(record) === before ? undefined : { [this.fingerprint]: record };
    });
  }

  updateAttempt(change: (attempt: Attempt) => void, { key }: Attempt = this.attempt): void {
    this.update(({ attempts }) => attempts.filter((one) => one.key === key).forEach(change));
  }

  flush(): Promise<void> {
    return this.store.journal.flush();
  }

  report(): TaskReport {
    const { attempts } = this.#record;
    const receipts = attempts.map(({ key }) => this.store.once.receiptOf(key));
    const receipt = receipts.at(-1);
    return {
      id: this.source.id,
      title: this.source.title,
      state: this.state,
      detail: this.detail,
      sessionId: receipt?.id,
      sessionUrl: receipt && sessionUrl(receipt),
      prNumber: this.prNumber,
      prUrl: this.attempt.prUrl,
      needs: this.request?.request.kind,
      sessions: receipts.flatMap((one) => one?.id ?? []),
      repairs: attempts.reduce((sum, { repairs }) => sum + repairs.length, 0),
    };
  }

  #stored(): TaskRecord {
    return this.store.journal.get(this.fingerprint) ?? this.#record;
  }
}
