import {
  digest,
  invalid,
  type Failure,
  isKitError,
  KitError,
  oneLine,
  toFailure,
} from '@jules-kit/core/internal';
import {
  attemptOf,
  type EngineTask,
  isIn,
  isOver,
  type Journal,
  type Ledger,
  parseTasks,
  runTasksOf,
  sessionTaskOf,
  withPhase,
} from '@jules-kit/dispatch/internal';
import { type GitHub, type Issue, IssueApi, type IssueRef } from '@jules-kit/pr';
import * as z from 'zod';
import { cycleThrough, refKey } from './dependencies.js';
import { kindOf } from './grants.js';
import { awaitsReply } from './lost-sessions.js';
import { type Accepted, AcceptedSchema, DELETED, IssueReader, type Reading } from './reader.js';
import type { IssueRunInput } from './schema.js';
import { REFUSALS } from './text.js';

/** A flood of changes must leave time to poll, to land and to renew the lease. */
const READS_PER_POLL = 50;

const READ_LAG_MS = 60_000;

const KeptSchema = z.object({
  number: z.number(),
  key: z.string(),
  accepted: AcceptedSchema,
  /** It has left the set, and its comment says how it ended. */
  settled: z.boolean().optional(),
});

/** One issue that is a task, was one, or was refused. */
export interface Entry {
  number: number;
  reading: Reading;
  /** What its task was made from. It outlasts the label. */
  accepted?: Accepted;
  task?: EngineTask;
  /** The issues that it waits for, or the cycle that it is in. */
  waitsFor: IssueRef[];
  cycle?: number[];
}

const hasLeft = ({ withdrawal }: Reading): boolean =>
  withdrawal === 'closed' || withdrawal === 'unlabelled' || withdrawal === 'deleted';

/** A label that was removed and added again has the same effect whether or not a poll saw the gap. */
export function isRenewed({ accepted, reading }: Entry): boolean {
  const [before, now] = [accepted?.grant ?? reading.own?.mark.grant, reading.accepted?.grant];
  return Boolean(before && now && before !== now && kindOf(before) === kindOf(now));
}

/** It was deleted while it was read, which the next poll shows. */
function asTransientIfGone(error: unknown): never {
  const isGone = isKitError(error, 'NOT_FOUND') || (isKitError(error) && error.status === 410);
  throw isGone ? KitError.from({ ...toFailure(error), recoverable: true }) : error;
}

/** The chosen issues of one repository, as tasks. Only `keep` writes, and only to the ledger. */
export class Backlog {
  readonly entries = new Map<number, Entry>();
  readonly #kept: Journal<z.infer<typeof KeptSchema>>;
  readonly #label?: string;
  #hasRead = false;

  private constructor(
    readonly api: IssueApi,
    readonly base: string,
    private readonly ledger: Ledger,
    private readonly input: IssueRunInput & { source: string },
  ) {
    this.#kept = ledger.journal('issues', KeptSchema);
    this.#label = typeof input.issues === 'string' ? input.issues : undefined;
  }

  static async open(
    {
      github,
      ledger,
      base,
      signal,
    }: { github: GitHub; ledger: Ledger; base: string; signal?: AbortSignal },
    input: IssueRunInput & { source: string },
  ): Promise<Backlog> {
    const api = await IssueApi.open(github, input.source, signal);
    // A misspelt label would look like a finished job.
    if (typeof input.issues === 'string' && !(await api.hasLabel(input.issues)))
      throw invalid(
        `${api.name} has no label "${oneLine(input.issues)}".`,
        'Check the name, or create the label.',
      );
    return new Backlog(api, base, ledger, input);
  }

  /** The same choice of issues is the same run, whichever issues it has at the time. */
  get name(): string {
    const { issues } = this.input;
    const choice =
      typeof issues === 'string' ? issues.toLowerCase() : issues.toSorted((a, b) => a - b);
    return digest('issues', this.api.name.toLowerCase(), this.base, choice);
  }

  get title(): string {
    const { issues } = this.input;
    const choice = typeof issues === 'string' ? `labelled ${issues}` : `#${issues.join(', #')}`;
    return `Issues of ${this.api.name}: ${oneLine(choice, 60)}`;
  }

  /** The issues that are in the set and cannot start, and how to go on. */
  get refusals(): Failure[] {
    return [...this.entries.values()].flatMap(({ number, reading: { withdrawal } }) => {
      const [why, suggestion] = (withdrawal && REFUSALS[withdrawal]) ?? [];
      const message = `#${number} is not taken. ${why}`;
      return why ? { code: 'ISSUE_REFUSED', message, suggestion, recoverable: false } : [];
    });
  }

  /** Reads the issues that have changed. After the first time, new ones only if `takesNew`. */
  async refresh(takesNew: boolean): Promise<void> {
    const { api, entries } = this;
    const isFirst = !this.#hasRead;
    const reader = new IssueReader(api, this.#label);
    let reads = isFirst ? Infinity : READS_PER_POLL;
    for (const [number, issue] of await this.#current()) {
      const entry = entries.get(number);
      const isSame = entry?.reading.version === issue?.version && !entry?.reading.isInDoubt;
      if (entry ? isSame : !isFirst && !takesNew) continue;
      if (reads-- <= 0) break;
      const accepted = entry?.accepted ?? this.#kept.get(this.#keyOf(number))?.accepted;
      const again = isFirst && this.input.again;
      const reading = issue
        ? await reader.read(issue, accepted, again).catch(asTransientIfGone)
        : { ...DELETED };
      // A read can lag behind our own write.
      const own = entry?.reading.own;
      const oldest = reading.own?.updatedAt ?? this.ledger.clock.now() - READ_LAG_MS;
      if (own && own.updatedAt > oldest) reading.own = own;
      entries.set(number, Object.assign(entry ?? { number, accepted, waitsFor: [] }, { reading }));
    }
    this.#hasRead = true;
  }

  /** The issue's task, with what the ledger knows of it. */
  async taskFor(number: number, { title, text }: Accepted, again = false): Promise<EngineTask> {
    const { source, branch, requirePlanApproval } = this.input;
    // Read as the output of `gh issue list` is, so that the issue is the same task either way.
    const url = `${this.api.repository.github.serverUrl}/${this.api.name}/issues/${number}`;
    const parsed = await parseTasks(JSON.stringify([{ title, body: text, url }]), {
      format: 'json',
    });
    const tasks = parsed.map((task) => ({ ...task, requirePlanApproval }));
    const requests = tasks.map((task) => ({
      ...sessionTaskOf(task, {}, { source, branch }),
      base: this.base,
    }));
    return runTasksOf(this.ledger, { tasks, again }, requests)[0] as EngineTask;
  }

  /** Lets a later call find the task, also once its issue has left the set. */
  keep({ number, task, accepted, reading }: Entry, isShown = false): void {
    if (!task || !accepted) return;
    const settled = isShown && hasLeft(reading) && isOver(task.record);
    const kept = { number, key: task.key, accepted, ...(settled && { settled }) };
    const key = this.#keyOf(number);
    if (digest(this.#kept.get(key)) === digest(KeptSchema.parse(kept))) this.#kept.renew(key);
    else this.#kept.set(key, kept);
  }

  /** A dependency is met once its task is merged, or its issue is closed. */
  async resolveDependencies(): Promise<void> {
    const { api } = this;
    const inSet = new Map(
      [...this.entries.values()]
        .filter(({ task, reading }) => task && (reading.accepted ?? isIn(task.record, 'merged')))
        .map((entry) => [refKey({ repo: api.name, number: entry.number }), entry]),
    );
    const outside = new Map<string, boolean>();
    const isMet = async (ref: IssueRef, isStarted: boolean): Promise<boolean> => {
      const key = refKey(ref);
      const task = inSet.get(key)?.task;
      if (task) return isIn(task.record, 'merged');
      if (isStarted) return true;
      if (!outside.has(key)) outside.set(key, (await api.get(ref))?.isOpen === false);
      return outside.get(key) === true;
    };
    const edges = new Map<number, number[]>();
    for (const entry of inSet.values()) {
      const { task, accepted, reading } = entry;
      const waitsFor = [];
      if (task && accepted && !isOver(task.record)) {
        const { session, prUrl } = attemptOf(task.record);
        const all = [...accepted.dependsOn, ...reading.blockers];
        for (const ref of new Map(all.map((one) => [refKey(one), one])).values())
          if (!(await isMet(ref, Boolean(session ?? prUrl)))) waitsFor.push(ref);
      }
      entry.waitsFor = waitsFor;
      edges.set(
        entry.number,
        waitsFor.flatMap((ref) => inSet.get(refKey(ref))?.number ?? []),
      );
    }
    for (const entry of inSet.values()) {
      entry.cycle = cycleThrough(entry.number, edges);
      const inside = entry.waitsFor.flatMap((ref) => inSet.get(refKey(ref))?.task ?? []);
      if (entry.task) entry.task.dependencies = entry.cycle ? [] : inside;
    }
  }

  /** What a task waits for that the engine does not see. */
  blockerOf(entry: Entry): string | undefined {
    const { task, cycle, waitsFor } = entry;
    if (awaitsReply(entry)) return 'Waits for a reply on its issue';
    if (cycle) return `These issues depend on each other in a cycle: #${cycle.join(' → #')}`;
    const open = waitsFor.filter((ref) => !this.#isDependencyOf(task, ref));
    if (open.length === 0) return undefined;
    return `Starts once these are closed: ${open.map((ref) => this.nameOf(ref)).join(', ')}`;
  }

  nameOf(ref: IssueRef): string {
    return `${this.#isHere(ref) ? '' : ref.repo}#${ref.number}`;
  }

  #isDependencyOf(task: EngineTask | undefined, ref: IssueRef): boolean {
    const other = this.#isHere(ref) ? this.entries.get(ref.number)?.task : undefined;
    return other !== undefined && task !== undefined && task.dependencies.includes(other);
  }

  #isHere({ repo }: IssueRef): boolean {
    return repo.toLowerCase() === this.api.name.toLowerCase();
  }

  #keyOf(number: number): string {
    return `${this.name}/${number}`;
  }

  /** The issues to compare with what is known. One that is missing from a list is asked for by number. */
  async #current(): Promise<Map<number, Issue | undefined>> {
    const { api, input, entries } = this;
    const listed = this.#label ? await api.withLabel(this.#label) : [];
    const current = new Map<number, Issue | undefined>(listed.map((one) => [one.number, one]));
    const named = typeof input.issues === 'string' ? [] : input.issues;
    const followed = this.#hasRead
      ? [...entries.values()].flatMap(({ number, reading }) =>
          hasLeft(reading) && !reading.isInDoubt ? [] : number,
        )
      : [...named, ...this.#unsettled()];
    for (const number of followed) {
      if (current.has(number)) continue;
      const found = await api.get({ repo: api.name, number });
      // One that was transferred answers from its new repository.
      const issue = found && this.#isHere(found) && !found.isPull ? found : undefined;
      if (
        !issue &&
        !this.#hasRead &&
        named.includes(number) &&
        !this.#kept.get(this.#keyOf(number))
      )
        throw new KitError('NOT_FOUND', `${api.name} has no issue #${number}.`, {
          suggestion: found?.isPull
            ? 'That is a pull request.'
            : 'Check the number, and that the token may read issues.',
        });
      current.set(number, issue);
    }
    return current;
  }

  #unsettled(): number[] {
    return this.#kept.entries(`${this.name}/`).flatMap(([, { number, key, settled }]) => {
      const record = this.ledger.runTasks.get(key);
      return !settled || (record && !isOver(withPhase(record))) ? number : [];
    });
  }
}
