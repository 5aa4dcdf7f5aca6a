import { invalid } from '@jules-kit/core/internal';
import { chainCommands } from '@jules-kit/endpoint-runner/internal';
import type { ProjectConfig } from '@jules-kit/project';
import type { TestJob } from '../testing/runners.js';

export type TestSettings = Partial<Pick<ProjectConfig, 'setup' | 'test' | 'testWithCi'>>;

export type TestCommands = Pick<TestJob, 'setup' | 'test' | 'command'> & { withCi?: true };

/** Stands where a command would be quoted. */
const CI = "# the repository's own checks";

export function refuseTwoTesters({ test, setup, testWithCi }: TestSettings): void {
  if (!testWithCi || !(test ?? setup)) return;
  throw invalid(
    'With --test-with-ci the checks decide, so --test and --setup would not run.',
    'Give one or the other.',
  );
}

/** What tests a checkout. What is given beats the project's file. */
export function testCommandsOf(
  given: TestSettings,
  config: TestSettings,
): TestCommands | undefined {
  if (given.testWithCi || (config.testWithCi && !given.test))
    return { test: CI, command: CI, withCi: true };
  const [setup, test] = [given.setup ?? config.setup, given.test ?? config.test];
  if (!test) return undefined;
  return { setup, test, command: chainCommands(setup, test) };
}
