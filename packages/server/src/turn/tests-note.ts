import { plural } from '@jules-kit/core/internal';
import type { Session, Tested } from '../session/state.js';

/** For a pull request. It names the commit, since it stays as it is when others follow. */
export function testsNote({ tested, work, fixes = 0 }: Session): string | undefined {
  if (!tested || !work) return undefined;
  const commit = work.head.slice(0, 7);
  const after = fixes > 0 ? `, after ${plural(fixes, 'attempt')} to fix them` : '';
  const failed = `**The tests failed** on ${commit}${after}. The session's activities have the output.`;
  const notes: Record<Tested['result'], string> = {
    passed: `The tests passed on ${commit}${after}.`,
    fixing: failed,
    failed,
    base_fails: `**The tests failed** on ${commit}, and on its base, ${work.base.slice(0, 7)}, too.`,
    not_run: `**The tests could not be started**, so ${commit} is untested.`,
  };
  return notes[tested.result];
}
