import { readFile } from 'node:fs/promises';
import { hostname, uptime } from 'node:os';
import { invalid, oneLine, parsePullRequestUrl } from '@jules-kit/core/internal';
import type { Rules } from '../engine/events.js';
import { type Batch, isRunId } from '../ledger/batches.js';
import type { Ledger } from '../ledger/ledger.js';
import { mayBeAlive } from '../ledger/once.js';
import { type RunReport, runReport } from './report.js';
import { Run, type OpenedTask, type SavedCall, type TimedEntry } from './run.js';
import type { TaskReport } from './task-report.js';

export type RecordedTask = OpenedTask & { report: TaskReport };

export interface RecordedReport extends RunReport {
  kind: 'run' | 'batch';
  label: string;
  /** A process is at work on it now. */
  running: boolean;
  /** The outage that it is waiting out. */
  waitingFor?: string;
  startTime: string;
  /** When the last thing was recorded. Sessions and pull requests may have moved on since. */
  updateTime: string;
  /** The time for which a process was at work on it, over all calls. */
  durationMs: number;
  repairs: number;
}

/** A batch or a run as its journal tells it. Reading it sends no request. */
export class RecordedRun {
  readonly run: Run;
  readonly batch: Batch;
  readonly #own: TimedEntry[];
  #all?: TimedEntry[];
  #tasks?: RecordedTask[];

  /** `name` is an id, or `last`. */
  constructor(
    private readonly ledger: Ledger,
    name: string,
  ) {
    this.batch = ledger.batches.find(name);
    this.run = new Run(ledger, this.batch.id);
    this.#own = this.run.entries();
  }

  get kind(): 'run' | 'batch' {
    return isRunId(this.batch.id) ? 'run' : 'batch';
  }

  get isRunning(): boolean {
    const open = new Map<number, boolean>();
    // After a restart of the machine, the same process id is another program's.
    const bootedAt = Date.now() - uptime() * 1000;
    for (const entry of this.#own) {
      if (entry.type === 'opened')
        open.set(entry.pid, entry.host === hostname() && entry.at > bootedAt && mayBeAlive(entry));
      if (entry.type === 'closed') open.delete(entry.pid);
    }
    return [...open.values()].includes(true);
  }

  /**
   * Includes the entries of other runs that had the same tasks, as before an edit of the task file.
   */
  get entries(): TimedEntry[] {
    if (this.#all) return this.#all;
    const firsts = new Map(this.batch.tasks);
    const others = (this.kind === 'run' ? this.ledger.batches.all('run') : []).flatMap(
      ({ id, tasks }) => {
        const shared = new Set(
          tasks.flatMap(([key, first]) => (firsts.get(key) === first ? key : [])),
        );
        if (id === this.batch.id || shared.size === 0) return [];
        return new Run(this.ledger, id).entries().filter((entry) => {
          if (entry.type === 'task') return shared.has(entry.task);
          const isTest = entry.type === 'testing' || entry.type === 'tested';
          return !isTest || entry.tasks.some((key) => shared.has(key));
        });
      },
    );
    return (this.#all = [...others, ...this.#own].sort((a, b) => a.at - b.at));
  }

  /** When it was last opened, or 0 if it has no journal. */
  get openedAt(): number {
    return this.#opening?.at ?? 0;
  }

  /** When the process that opened it last first did so. A run of issues is opened for each new task. */
  get processStartedAt(): number {
    const { pid } = this.#opening ?? {};
    return this.#own.find((entry) => entry.type === 'opened' && entry.pid === pid)?.at ?? 0;
  }

  get goal(): Rules['goal'] {
    return this.#opening?.goal ?? 'session';
  }

  /** In input order. A batch that an earlier release sent has none. */
  get tasks(): RecordedTask[] {
    if (this.#tasks) return this.#tasks;
    const latest = new Map(
      this.entries.flatMap((one) => (one.type === 'task' ? [[one.task, one.report]] : [])),
    );
    return (this.#tasks = (this.#opening?.tasks ?? []).map((task) => {
      const { key, id, title } = task;
      const {
        state = 'queued',
        detail = '',
        sessions = [],
        repairs = 0,
        ...rest
      } = latest.get(key) ?? {};
      return { ...task, report: { ...rest, id, title, state, detail, sessions, repairs } };
    }));
  }

  report(): RecordedReport {
    const { entries, batch, kind, isRunning: running } = this;
    if (!this.#opening)
      throw invalid(
        `${batch.id} has no journal, because an earlier release sent it.`,
        `See "jules-dispatch status ${batch.id}".`,
      );
    const last = this.#own.findLast(({ type }) => ['opened', 'waiting', 'closed'].includes(type));
    const { problems = [], timedOut = false } = last?.type === 'closed' ? last : {};
    const tasks = this.tasks.map(({ report }) => report);
    const testRuns = entries.filter(({ type }) => type === 'tested').length;
    let durationMs = running ? this.ledger.clock.now() - (entries.at(-1)?.at ?? 0) : 0;
    let isOpen = false;
    for (const [index, entry] of entries.entries()) {
      // A killed process writes no `closed` entry, so the time up to a later retry or cancel is
      // left out.
      const isOutside = entry.type === 'opened' || (entry.type === 'task' && entry.outside);
      if (isOpen && !isOutside) durationMs += entry.at - (entries[index - 1]?.at ?? 0);
      if (entry.type === 'opened' || entry.type === 'closed') isOpen = entry.type === 'opened';
    }
    const merge = this.goal === 'merge';
    return {
      ...runReport({ runId: batch.id, merge, tasks, testRuns, problems }, timedOut),
      kind,
      label: batch.label,
      running,
      durationMs,
      waitingFor: running && last?.type === 'waiting' ? last.text : undefined,
      startTime: new Date(entries[0]?.at ?? 0).toISOString(),
      updateTime: new Date(entries.at(-1)?.at ?? 0).toISOString(),
      repairs: tasks.reduce((sum, { repairs }) => sum + repairs, 0),
    };
  }

  /** By key, id, issue, title, session or pull request. With `inPart`, also by some words of the title. */
  find(name: string, inPart = false): RecordedTask[] {
    const { tasks, entries } = this;
    const words = name.toLowerCase();
    if (inPart) return tasks.filter(({ title }) => title.toLowerCase().includes(words));
    const byKey = tasks.find(({ key }) => key === name);
    if (byKey) return [byKey];
    const url = parsePullRequestUrl(name);
    const isPull = ({ prNumber, prUrl = '' }: TaskReport): boolean =>
      url
        ? JSON.stringify(parsePullRequestUrl(prUrl) ?? {}).toLowerCase() ===
          JSON.stringify(url).toLowerCase()
        : String(prNumber) === name.replace(/^#/, '');
    const withPull = new Set(
      entries.flatMap((one) =>
        one.type === 'task' && one.report.prUrl && isPull(one.report) ? one.task : [],
      ),
    );
    const ways: ((task: RecordedTask) => boolean)[] = [
      ({ id }) => id === name,
      ({ id }) => id?.startsWith(`issue-${name.replace(/^#/, '')}.`) === true,
      ({ title }) => title.toLowerCase() === words,
      ({ key, report }) => withPull.has(key) || report.sessions.includes(name),
    ];
    return ways.map((matches) => tasks.filter(matches)).find((found) => found.length > 0) ?? [];
  }

  async savedCall(): Promise<SavedCall | undefined> {
    const text = await readFile(this.run.callFile, 'utf8').catch(() => undefined);
    return text === undefined ? undefined : (JSON.parse(text) as SavedCall);
  }

  get #opening(): (TimedEntry & { type: 'opened' }) | undefined {
    return this.#own.findLast((entry) => entry.type === 'opened');
  }
}

/** The one task with this name, in the given run or else in the latest that has it. */
export function findTask(
  ledger: Ledger,
  name: string,
  within?: string | RecordedRun,
): { run: RecordedRun; task: RecordedTask } {
  const all = (within ? [] : ledger.batches.all('both')).map(({ id }) => id).reverse();
  const ids = within
    ? [within]
    : all.length > 0
      ? new Set([ledger.batches.find('last').id, ...all])
      : [];
  for (const id of ids) {
    const run = typeof id === 'string' ? new RecordedRun(ledger, id) : id;
    const exact = run.find(name);
    const [task, ...others] = exact.length > 0 ? exact : run.find(name, true);
    if (!task) continue;
    if (others.length === 0) return { run, task };
    const titles = [task, ...others].slice(0, 5).map(({ title }) => `"${oneLine(title, 50)}"`);
    throw invalid(
      `"${oneLine(name, 60)}" fits ${others.length + 1} tasks of ${run.batch.id}: ${titles.join(', ')}.`,
      'Name one by its id, whole title, session or pull request.',
    );
  }
  const place = typeof within === 'object' ? within.batch.id : within;
  throw invalid(
    `No task of ${place ?? 'the last 30 days'} is called "${oneLine(name, 60)}".`,
    'See "jules-dispatch report" and "jules-dispatch runs".',
  );
}
