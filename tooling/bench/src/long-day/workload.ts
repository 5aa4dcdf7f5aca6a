import type { Edits, Script } from '@jules-kit/emulator';
import { type Random, times } from '../inputs/random.js';

export const MINUTE = 60_000;

export interface Workload {
  tasks: number;
  /** The shares of the tasks that append to a shared file, that fail alone, and that fail in pairs. */
  sharing: number;
  failing: number;
  paired: number;
  sharedFiles: number;
  testMinutes: number;
  testJobs: number;
  /** Tests are checks on trial pull requests. */
  testWithCi?: boolean;
  /** A failure's log names the source file of each task that is part of it. */
  logsNameFiles: boolean;
  /** The share of test runs that fail by chance. */
  flakiness: number;
  pushEveryMinutes?: number;
}

export const LONG_DAY: Workload = {
  tasks: 100,
  sharing: 0.25,
  failing: 0.05,
  paired: 0.06,
  sharedFiles: 5,
  testMinutes: 10,
  testJobs: 1,
  logsNameFiles: true,
  flakiness: 0,
};

export interface Day {
  files: Record<string, string>;
  /** By the title of the task. */
  scripts: Map<string, Script>;
  /** The titles of the tasks that have a fault. */
  faulty: Set<string>;
  /** The tasks that make a tree with these paths fail. */
  culpritsIn(paths: Set<string>): number[];
}

export const sourceOf = (task: number): string => `src/feature-${task}.js`;
/** Faults are files, so that a tree can be judged by its paths. No log names one. */
const faultOf = (task: number): string => `faults/${task}`;
const sharedFile = (index: number): string => `shared/list-${index}.txt`;

/** Draws the tasks of a workload. Each repair takes ten minutes, and does what it is asked to. */
export function drawDay(workload: Workload, random: Random): Day {
  const all = times(workload.tasks, (task) => task);
  const share = (part: number): number => Math.round(part * workload.tasks);
  const sharing = new Set(random.shuffled(all).slice(0, share(workload.sharing)));
  const faulty = random.shuffled(all);
  const groups = [
    ...times(share(workload.failing), () => faulty.splice(0, 1)),
    ...times(share(workload.paired / 2), () => faulty.splice(0, 2)),
  ];
  const scriptOf = (task: number): Script => {
    const shared = sharing.has(task) ? sharedFile(random.below(workload.sharedFiles)) : undefined;
    const isFaulty = groups.some((group) => group.includes(task));
    return {
      takesMs: 15 * MINUTE + random.below(10 * MINUTE),
      edits: (files): Edits => ({
        [sourceOf(task)]: `export const feature = ${task};\n`,
        ...(isFaulty && { [faultOf(task)]: `${task}\n` }),
        ...(shared && { [shared]: `${files[shared]}Task ${task}\n` }),
      }),
      onMessage: (message) => ({
        takesMs: 10 * MINUTE,
        edits: (files): Edits => ({
          ...(isFaulty && message.includes('fix the cause') && { [faultOf(task)]: null }),
          ...(shared && { [shared]: files[shared]?.replace(/^[<=>]{7}.*\n/gm, '') ?? '' }),
        }),
      }),
    };
  };
  return {
    files: Object.fromEntries(
      times(workload.sharedFiles, (index) => [sharedFile(index), 'List\n']),
    ),
    scripts: new Map(all.map((task) => [`Task ${task}`, scriptOf(task)])),
    faulty: new Set(groups.flat().map((task) => `Task ${task}`)),
    culpritsIn: (paths) =>
      groups.filter((group) => group.every((task) => paths.has(faultOf(task)))).flat(),
  };
}
