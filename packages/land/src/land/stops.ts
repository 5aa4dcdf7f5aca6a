import { attempt, type ErrorCode, KitError, toFailure } from '@jules-kit/core/internal';
import type { NamedCommit } from '@jules-kit/git';
import { CONFIG_FILE } from '@jules-kit/project/internal';
import type { MergeParts } from '../merging/batch.js';
import { PUSH_FAILED } from '../merging/one-step.js';
import { openRevert } from '../merging/revert.js';
import type { Unfinished } from '../merging/unfinished.js';
import type { TestRun } from '../testing/test-history.js';
import { MAX_SETBACKS } from '../train/step.js';
import { pullList } from './text.js';
import type { LandReport } from './types.js';

type Problem = NonNullable<LandReport['problem']>;

const problemOf = (code: ErrorCode, message: string, suggestion: string): Problem =>
  toFailure(new KitError(code, message, { suggestion, recoverable: true }));

export function unsettled(because: string): Problem {
  return problemOf(
    'UNSETTLED',
    `${MAX_SETBACKS} tries in a row came to nothing, the last because ${because}.`,
    because.startsWith(PUSH_FAILED)
      ? 'Try again in a minute. If it lasts, check GITHUB_SERVER_URL, and any proxy on the way that could answer with a web page.'
      : `Try again when the branch is quieter, or name the pull requests to land. If the base moves faster than the tests run, list the paths that cannot affect them under "ignoreForTests" in ${CONFIG_FILE}, make them faster, or use a merge queue.`,
  );
}

interface FailedBase {
  base: NamedCommit;
  tree: string;
  run: TestRun;
  passedBefore: boolean;
  unfinished?: Unfinished;
  /** What the runner itself may have to do with it. */
  advice?: string;
  withCi?: boolean;
}

/** Why nothing can land on a base that fails. If interrupted merges broke it, their revert is opened. */
export async function baseFails(
  parts: Pick<MergeParts, 'github' | 'host'>,
  { base, tree, run, passedBefore, unfinished, advice = '', withCi }: FailedBase,
  mayWrite: boolean,
): Promise<Problem> {
  const { exitCode, log, logFile } = run;
  if (run.checkoutFailed) {
    const message = 'The tests could not be started, so no pull request is blamed.';
    const suggestion = 'The log says why the checkout or the sandbox failed.';
    return { ...problemOf('TEST_SETUP_FAILED', message, suggestion), log, logFile };
  }
  const output = { log, logFile, exitCode };
  if (unfinished && unfinished.missing.length > 0) {
    const { made } = unfinished;
    const merged = pullList(made.map(({ number }) => number));
    const missing = pullList(unfinished.missing);
    const cause = tree === made.at(-1)?.after ? 'our merges' : 'our merges or a push beside them';
    const message = `The tests fail (exit ${exitCode}) on ${base.name} because of ${cause}: ${merged} passed together with ${missing}, which did not get merged.`;
    const revert = mayWrite ? await attempt(() => openRevert(parts, base, made)) : undefined;
    const undo = revert?.success ? `merge the revert, ${revert.data.url}` : `revert ${merged}`;
    const failed = revert?.success === false && ` It could not be opened: ${revert.error.message}`;
    const suggestion = `Get ${missing} merged, or ${undo}.${failed || ''}`;
    return { ...problemOf('BASE_FAILS', message, suggestion), ...output };
  }
  const message = passedBefore
    ? `The tests now fail (exit ${exitCode}) on code that passed before, so no pull request is blamed.`
    : `The tests fail (exit ${exitCode}) on the base alone, so no pull request is blamed.`;
  const fix = withCi
    ? 'Fix the base or its checks.'
    : 'Fix the base or the test command. It runs in a fresh checkout, so it must install what it needs.';
  const suggestion = `${fix} ${advice}`;
  return { ...problemOf('BASE_FAILS', message, suggestion.trim()), ...output };
}
