import { readFile } from 'node:fs/promises';
import { type Clock, pruneFiles, writeFileSafely } from '@jules-kit/core/internal';
import pLimit from 'p-limit';
import * as z from 'zod';

const KEPT_RUNS = 500;
// Tests also depend on things outside the tree, such as a registry, and those change.
const KEPT_MS = 24 * 3_600_000;
/** One for each branch, command and runner. */
const KEPT_FILES = 200;

/** Removes the histories that have no run left to reuse. */
export function pruneHistories(folder: string): Promise<void> {
  const names = /^[0-9a-f]{32}\.json(?:\.\d+)?$/;
  return pruneFiles(folder, { names, maxFiles: KEPT_FILES, maxAgeMs: KEPT_MS });
}

const TestRunSchema = z.object({
  /** Grows with each run. */
  position: z.number(),
  /** The position of the latest run that had ended when this one began. */
  since: z.number().optional(),
  tree: z.string(),
  at: z.number(),
  exitCode: z.number(),
  /** An excerpt of the output of a failed run. */
  log: z.string(),
  logFile: z.string().optional(),
  checkoutFailed: z.literal(true).optional(),
});

export type TestRun = z.infer<typeof TestRunSchema>;

export const passed = (run: TestRun): boolean => run.exitCode === 0;

/** Earlier versions ran one test at a time. */
export const sinceOf = ({ since, position }: TestRun): number => since ?? position - 1;

/** The recent runs of one command, in order. It is a cache: a damaged file is an empty one. */
export class TestHistory {
  readonly #writing = pLimit(1);

  constructor(
    private readonly path: string,
    private readonly clock: Clock,
    private runs: TestRun[] = [],
  ) {}

  static async load(path: string, clock: Clock): Promise<TestHistory> {
    const runs = await readFile(path, 'utf8')
      .then((text) => z.array(TestRunSchema).parse(JSON.parse(text)))
      .catch(() => []);
    const recent = runs.filter(({ at }) => clock.now() - at < KEPT_MS);
    return new TestHistory(path, clock, recent);
  }

  runsOf(tree: string): TestRun[] {
    return this.runs.filter((run) => run.tree === tree);
  }

  /** The share of the runs of passing trees that failed. */
  get flakeRate(): number {
    const good = new Set(this.runs.filter(passed).map(({ tree }) => tree));
    const runs = this.runs.filter(({ tree }) => good.has(tree));
    return runs.filter((run) => !passed(run)).length / (runs.length || 1);
  }

  get position(): number {
    return this.runs.at(-1)?.position ?? 0;
  }

  async add(result: Omit<TestRun, 'position' | 'at'>): Promise<TestRun> {
    const run = { ...result, position: this.position + 1, at: this.clock.now() };
    await this.#save([...this.runs, run].slice(-KEPT_RUNS));
    return run;
  }

  /** Drops the failures since the last pass, once it is known that they say nothing of any tree. */
  forgetLatestFailures(): Promise<void> {
    return this.#save(this.runs.slice(0, this.runs.findLastIndex(passed) + 1));
  }

  #save(runs: TestRun[]): Promise<void> {
    this.runs = runs;
    const options = { private: true, durable: false };
    return this.#writing(() => writeFileSafely(this.path, JSON.stringify(runs), options));
  }
}
