import { plural } from '@jules-kit/core/internal';
import type { TestResult } from './events.js';
import { type Input, reachedLimit, type Session, type Tested } from './state.js';

export interface Verdict {
  tested: Tested;
  /** For the session's activities. */
  text: string;
  fix?: Input;
}

/** The verdict on the files as they are now, if there is one. */
export function currentVerdict({ tested, checkout }: Session): Tested | undefined {
  const isSame =
    tested?.tree === checkout?.lastTree && tested?.command === checkout?.commands?.test;
  return isSame ? tested : undefined;
}

/** Whether finished work has to be tested before it is delivered. */
export function needsTest(session: Session): boolean {
  const { setup, checkout, work, pushed } = session;
  if (!setup.tests || !checkout?.commands?.test || !work?.hasPatch) return false;
  if (work.head === pushed?.head || work.head === checkout.remoteTip) return false;
  return (currentVerdict(session)?.result ?? 'fixing') === 'fixing';
}

/** Whether the turn only fixes failing tests. Nobody is there to answer a question then. */
export function isFixing({ inputs, taken }: Session): boolean {
  return taken > 0 && inputs.slice(0, taken).every(({ type }) => type === 'fix');
}

function whyNoFix(session: Session): string | undefined {
  const { setup, fixes = 0 } = session;
  if (currentVerdict(session)?.result === 'fixing') return 'the last fix changed nothing';
  if (fixes >= (setup.tests?.maxFixes ?? 0))
    return `the limit of ${plural(fixes, 'fix', 'fixes')} is reached (JULES_MAX_FIXES)`;
  return reachedLimit(session) && 'the session has reached its limit';
}

export function verdictOf(session: Session, result: TestResult): Verdict {
  const { checkout, work, setup, fixes = 0 } = session;
  const command = checkout?.commands?.test ?? '';
  const verdict = (outcome: Tested['result'], text: string): Verdict => ({
    tested: { tree: checkout?.lastTree, base: work?.base, command, result: outcome },
    text,
  });
  switch (result.type) {
    case 'tests_passed':
      return verdict('passed', 'The tests pass');
    case 'tests_not_run':
      return verdict('not_run', 'The tests could not be started, so the work is untested');
    case 'tests_failed': {
      const { exitCode, log, baseFails } = result;
      if (baseFails)
        return verdict('base_fails', 'The tests fail on the base too, so no fix is asked for');
      const why = whyNoFix(session);
      if (why) return verdict('failed', `The tests fail, and ${why}`);
      const count = `${fixes + 1} of ${setup.tests?.maxFixes}`;
      return {
        ...verdict('fixing', `The tests fail. Asking the agent for fix ${count}`),
        fix: { type: 'fix', exitCode, log },
      };
    }
  }
}
