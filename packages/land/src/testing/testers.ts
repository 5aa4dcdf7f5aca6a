import { join } from 'node:path';
import { digest } from '@jules-kit/core/internal';
import type { Snapshot } from '../plan/snapshot.js';
import { pruneHistories, TestHistory } from './test-history.js';
import { Tester, type TesterOptions } from './tester.js';

export interface TestersOptions
  extends Pick<TesterOptions, 'host' | 'lockPath' | 'secrets' | 'logDir' | 'clock' | 'onEvent'> {
  cacheDir: string;
  branchKey: string;
  retest: boolean;
}

/** One landing's testers. A commit of the base can change the command while the landing goes on. */
export class Testers {
  readonly #testers = new Map<string, Tester>();

  constructor(private readonly options: TestersOptions) {}

  get runs(): number {
    return [...this.#testers.values()].reduce((sum, { runs }) => sum + runs, 0);
  }

  get flaky(): boolean {
    return [...this.#testers.values()].some(({ flaky }) => flaky);
  }

  async for({ commands, runner, inspector }: Snapshot): Promise<Tester | undefined> {
    const { cacheDir, branchKey, retest, clock } = this.options;
    if (!commands || !runner) return undefined;
    const ignored = inspector.config.ignoreForTests;
    const key = digest(branchKey, commands.command, runner.key, ...ignored);
    let tester = this.#testers.get(key);
    if (!tester) {
      const folder = join(cacheDir, 'test-results');
      const path = join(folder, `${key}.json`);
      const history = retest ? new TestHistory(path, clock) : await TestHistory.load(path, clock);
      tester = new Tester({ ...this.options, runner, history, commands, ignored });
      this.#testers.set(key, tester);
      await pruneHistories(folder);
    }
    return tester;
  }
}
