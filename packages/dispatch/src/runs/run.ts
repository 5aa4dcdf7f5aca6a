import { hostname } from 'node:os';
import { join } from 'node:path';
import { isRecord, parseJson, writeFileSafely } from '@jules-kit/core/internal';
import * as z from 'zod';
import type { Rules, TaskEffect, TaskEvent } from '../engine/events.js';
import type { Problem } from '../engine/outages.js';
import {
  type StoredRecord,
  type TaskRecord,
  TaskRecordSchema,
  withPhase,
} from '../engine/record.js';
import { step } from '../engine/step.js';
import { isRunId, labelOf, runIdOf } from '../ledger/batches.js';
import {
  Journal,
  LEDGER_FORMAT_VERSION,
  MIN_COMPACTION_BYTES,
  RETENTION_MS,
} from '../ledger/journal.js';
import { JournalFile } from '../ledger/journal-file.js';
import type { Ledger } from '../ledger/ledger.js';
import type { TaskDefaults } from '../tasks/identity.js';
import type { LoadedTask } from '../tasks/schema.js';
import { type TaskName, type TaskReport, taskReport } from './task-report.js';

export interface OpenedTask extends TaskName {
  /** The keys of the tasks that it waits for. */
  dependsOn?: string[];
  branch?: string;
}

type OpeningTask = OpenedTask & { dependencies?: TaskName[]; request?: { branch?: string } };

export type RunEntry =
  | { type: 'opened'; goal: Rules['goal']; tasks: OpenedTask[]; host: string; pid: number }
  /** `report` is the task after the event. `outside`: a command wrote it that does not run tasks. */
  | { type: 'task'; task: string; event: TaskEvent; report: TaskReport; outside?: true }
  /** A test run begins, or is `cancelled`. With no `pulls`, it is of the base alone. */
  | { type: 'testing'; tasks: string[]; pulls: number[]; what: string; cancelled?: true }
  | {
      type: 'tested';
      tasks: string[];
      pulls?: number[];
      what: string;
      passed: boolean;
      logFile?: string;
    }
  /** Without `text`, the wait is over. */
  | { type: 'waiting'; text?: string }
  | { type: 'closed'; pid: number; problems: Problem[]; timedOut?: boolean };

export type TimedEntry = RunEntry & { at: number };

export interface SavedCall {
  /** A run of issues has no list of tasks. */
  input: { tasks?: LoadedTask[]; again: boolean };
  defaults?: TaskDefaults;
  /** Whatever else the caller needs, such as a command's flags. */
  extra?: unknown;
}

interface BeginOptions {
  name?: string;
  title?: string;
  /** Wraps the write that marks the run as running. */
  opening?: (runId: string, open: () => Promise<void>) => Promise<void>;
}

type KnownTask = TaskName & { record: TaskRecord };

function entriesIn(lines: string[]): TimedEntry[] {
  return lines
    .map(parseJson)
    .filter((entry): entry is TimedEntry => isRecord(entry) && 'type' in entry);
}

/** One batch or run in the ledger: the state of each task, and a journal of all that happened. */
export class Run {
  readonly callFile: string;
  /** Runs share theirs, so that a task keeps its state from one to the next. */
  readonly records: Journal<StoredRecord>;
  readonly #events: JournalFile;
  readonly #cancels: Journal<number>;
  #isOpen = false;

  constructor(
    private readonly ledger: Ledger,
    readonly id: string,
  ) {
    const folder = join(ledger.runsFolder, id);
    this.callFile = join(folder, 'call.json');
    this.records = isRunId(id)
      ? ledger.runTasks
      : new Journal(join(folder, 'tasks.jsonl'), TaskRecordSchema, ledger);
    this.#events = new JournalFile(join(folder, 'events.jsonl'));
    this.#cancels = ledger.journal('cancelled-runs', z.number());
  }

  /** Opens the run that these tasks make. */
  static async begin(
    ledger: Ledger,
    goal: Rules['goal'],
    tasks: KnownTask[],
    saved: SavedCall,
    { name, title = labelOf(tasks), opening }: BeginOptions = {},
  ): Promise<Run> {
    const keys = tasks.map(({ key, record }): [string, string] => [
      key,
      record.attempts[0]?.key ?? '',
    ]);
    const run = new Run(ledger, (await ledger.batches.openRun(keys, title, name)).id);
    const open = (): Promise<void> => run.open(goal, tasks, saved);
    await (opening?.(run.id, open) ?? open());
    return run;
  }

  /** Opens a run that is known by a name. It keeps its earlier tasks for as long as the ledger does. */
  static extend(
    ledger: Ledger,
    known: BeginOptions & { name: string },
    goal: Rules['goal'],
    tasks: KnownTask[],
    saved: SavedCall,
  ): Promise<Run> {
    const entries = new Run(ledger, runIdOf(known.name)).entries();
    const earlier = (entries.findLast((entry) => entry.type === 'opened')?.tasks ?? []).flatMap(
      (task) => {
        const record = ledger.runTasks.get(task.key);
        return record ? { ...task, record: withPhase(record) } : [];
      },
    );
    const all = new Map([...earlier, ...tasks].map((task) => [task.key, task]));
    return Run.begin(ledger, goal, [...all.values()], saved, known);
  }

  /** Tells a process that watches for new tasks to take no more. */
  cancel(): void {
    this.#cancels.set(this.id, this.ledger.clock.now());
  }

  wasCancelledSince(time: number): boolean {
    return (this.#cancels.get(this.id) ?? -Infinity) >= time;
  }

  /** `saved` is what a retry needs to call the same handler or command again. */
  async open(goal: Rules['goal'], tasks: OpeningTask[], saved?: SavedCall): Promise<void> {
    this.#isOpen = true;
    await this.ledger.prune();
    this.#dropForgottenEntries();
    if (saved)
      await writeFileSafely(this.callFile, JSON.stringify(saved), {
        private: true,
        durable: false,
      });
    const names = tasks.map(({ key, id, title, dependencies, request, ...earlier }) => ({
      key,
      id,
      title,
      dependsOn: dependencies?.length ? dependencies.map((one) => one.key) : earlier.dependsOn,
      branch: request?.branch ?? earlier.branch,
    }));
    this.log({ type: 'opened', goal, tasks: names, host: hostname(), pid: process.pid });
  }

  close(problems: Problem[], timedOut = false): void {
    this.log({ type: 'closed', pid: process.pid, problems, timedOut });
  }

  /** The latest state that any process wrote. */
  read({ key, record }: KnownTask): TaskRecord {
    return withPhase(this.records.get(key) ?? record);
  }

  /** Takes one step. An event that changes nothing is not written. */
  apply(
    task: KnownTask,
    event: TaskEvent,
    rules: Rules,
  ): { record: TaskRecord; effects: TaskEffect[]; changed: boolean } {
    let after = { task: task.record, effects: [] as TaskEffect[] };
    const changed = this.records.update(() => {
      const before = this.read(task);
      after = step(before, event, rules);
      // The schema puts the fields in one order.
      const [was, is] = [before, after.task].map((one) =>
        JSON.stringify(TaskRecordSchema.parse(one)),
      );
      return was === is ? undefined : { [task.key]: after.task };
    });
    if (changed || event.type === 'resumed')
      this.log({
        type: 'task',
        task: task.key,
        event,
        report: taskReport(task, after.task),
        ...(!this.#isOpen && { outside: true }),
      });
    return { record: after.task, effects: after.effects, changed };
  }

  log(entry: RunEntry): void {
    this.#events.append(
      JSON.stringify({ v: LEDGER_FORMAT_VERSION, at: this.ledger.clock.now(), ...entry }),
    );
  }

  /** It grows with each entry. */
  get size(): number {
    return this.#events.size();
  }

  /** Oldest first. A torn line is skipped. */
  entries(): TimedEntry[] {
    return entriesIn(this.#events.read().lines);
  }

  /** A run that is called again and again would otherwise keep the history of forgotten tasks. */
  #dropForgottenEntries(): void {
    if (this.#events.size() < MIN_COMPACTION_BYTES) return;
    const { lines, end } = this.#events.read();
    const oldest = this.ledger.clock.now() - RETENTION_MS;
    const entries = entriesIn(lines);
    const latest = new Map(entries.map((entry) => [entry.type === 'task' && entry.task, entry]));
    // A task's latest entry holds its report, however long ago that changed.
    const kept = entries.filter(
      (entry) =>
        entry.at >= oldest ||
        (entry.type === 'task' && latest.get(entry.task) === entry && this.records.get(entry.task)),
    );
    if (end && kept.length < entries.length)
      this.#events.replace(
        kept.map((entry) => JSON.stringify(entry)),
        end,
      );
  }
}
