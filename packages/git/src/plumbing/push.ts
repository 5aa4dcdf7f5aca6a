import { KitError, oneLine } from '@jules-kit/core/internal';
import type { GitRemote } from './environment.js';
import { gitFailure } from './failure.js';
import type { GitOutput } from './run-git.js';

/** `moved`: the ref is not where it was last seen, so nothing was pushed. */
export type PushOutcome = 'pushed' | 'moved';

const MOVED =
  /stale info|cannot lock ref|failed to (?:update ref|delete)|incorrect old value|reference (?:already exists|does not exist)/;

/** What became of a `git push --porcelain --force-with-lease` to one ref. Any other end is an error. */
export function pushOutcome(
  { exitCode, stdout, stderr }: GitOutput,
  target: string,
  remote?: GitRemote,
): PushOutcome {
  if (exitCode === 0) return 'pushed';
  const [, refusal = ''] = /^!\t.*\t(.*)$/m.exec(stdout.toString()) ?? [];
  if (MOVED.test(refusal)) return 'moved';
  const failure = gitFailure(['push'], `${refusal}\n${stderr}`, remote);
  if (!refusal || failure.recoverable) throw failure;
  const said = stderr.split('\n').filter((line) => line.startsWith('remote:'));
  throw new KitError(
    'PUSH_REFUSED',
    `The push to ${target} was refused: ${oneLine([refusal, ...said].join(' '), 600)}`,
  );
}
