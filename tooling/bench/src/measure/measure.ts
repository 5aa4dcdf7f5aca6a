import { messageOf, oneLine } from '@jules-kit/core/internal';
import type { Totals } from '@jules-kit/emulator';
import type { Trial } from '../scenarios/job.js';
import type { Testbed } from '../inputs/testbed.js';
import { Person } from './person.js';
import type { Outcome } from './spawn.js';
import type { Subject } from './subjects.js';

export interface Figures extends Totals {
  ms: number;
  /** Of the whole process, start-up included, and without git's. */
  cpuMs?: number;
  peakBytes?: number;
  counts?: Record<string, number>;
}

/** A run that failed its check has no figures. */
export type Measurement = { figures: Figures; runs: number } | { failure: string };

type Given = (person: Person) => Trial | Promise<Trial>;

export interface Repeats {
  /** Default: up to three. */
  runs?: number | undefined;
  /** Without `runs`, a row is not repeated once it has taken this long, set-up included. */
  patienceMs: number;
}

/** Keeps the whole run short where a peer takes very much longer than we do. */
const PEER_LIMIT_MS = 10_000;

/** Throws unless the outcome is the one that the trial describes. */
export async function verify(trial: Trial, { exitCode, output }: Outcome): Promise<void> {
  const { exitCodes = [0], shows = [], did } = trial;
  if (shows.length === 0 && !did) throw new Error('The scenario checks nothing.');
  // Some tools indent their JSON.
  const compact = output.replaceAll('": ', '":');
  const missing = shows.find((text) => !compact.includes(text));
  const fail = (reason: string): never => {
    throw new Error(`${reason}: ${oneLine(output.slice(0, 2000), 400)}`);
  };
  if (!exitCodes.includes(exitCode)) fail(`Ended with ${exitCode}`);
  if (missing !== undefined) fail(`Does not show ${missing}`);
  if (did && !(await did(compact))) fail('Has not done its job');
}

async function runOnce(testbed: Testbed, given: Given, subject: Subject): Promise<Figures> {
  const person = new Person(testbed);
  const restore = testbed.checkpoint();
  try {
    const trial = await given(person);
    testbed.emulator.configure(trial.settings ?? {});
    if (subject.peer && !trial.during) person.timeLimitMs = PEER_LIMIT_MS;
    const opened = await subject.open(person);
    const call = async (): Promise<[Outcome, Totals]> => {
      if (trial.warmUp) await opened.call(trial.warmUp, trial.words);
      const traffic = testbed.meter();
      if (trial.during) person.defer(trial.during());
      return [await opened.call(trial.input ?? {}, trial.words), traffic()];
    };
    const [outcome, traffic] = await call().finally(() => opened.close?.());
    await verify(trial, outcome);
    const counts = trial.counts?.(outcome.output.replaceAll('": ', '":'));
    return { ms: outcome.ms, ...traffic, ...opened.usage?.(), counts };
  } finally {
    await person.leave();
    await restore();
  }
}

export function medianBy<Item>(items: Item[], value: (item: Item) => number): Item {
  const middle = items.toSorted((a, b) => value(a) - value(b))[Math.floor((items.length - 1) / 2)];
  if (middle === undefined) throw new Error('Nothing was measured.');
  return middle;
}

/** The run with the median time. */
export async function measure(
  testbed: Testbed,
  given: Given,
  subject: Subject,
  { runs, patienceMs }: Repeats,
): Promise<Measurement> {
  const start = performance.now();
  const samples: Figures[] = [];
  const wantsMore = (): boolean =>
    runs ? samples.length < runs : samples.length < 3 && performance.now() - start < patienceMs;
  try {
    do samples.push(await runOnce(testbed, given, subject));
    while (wantsMore());
  } catch (error) {
    return { failure: messageOf(error) };
  }
  return { figures: medianBy(samples, ({ ms }) => ms), runs: samples.length };
}
