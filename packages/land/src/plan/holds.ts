import type { SessionRow } from '@jules-kit/jules-client';
import { type ScanReport, scanRows } from '@jules-kit/merge-conflict/internal';
import type { MergeMethod, Pull } from '@jules-kit/pr';
import { pullList } from '../land/text.js';
import type { Hold, HoldReason } from '../land/types.js';
import type { TestRun } from '../testing/test-history.js';
import { HOLD_RULES } from './policy.js';

/** Scans call a pull request `#12`. */
export const idOf = (number: number): string => `#${number}`;
/** The train calls a pull request at one head `#12@<commit>`. */
export const changeIdOf = ({ number, headSha }: Pick<Pull, 'number' | 'headSha'>): string =>
  `${idOf(number)}@${headSha}`;
export const numberOf = (id: string): number => Number.parseInt(id.slice(1), 10);
export const headOf = (changeId: string): string => changeId.slice(changeId.indexOf('@') + 1);

export function hold(reason: HoldReason, message: string, details: Partial<Hold> = {}): Hold {
  const { policy } = HOLD_RULES[reason];
  return { reason, policy, message, repairable: policy === 'send_back', ...details };
}

export const DRAFT = hold('draft', 'is a draft');

export function pullHold(pull: Pull, base: string): Hold | undefined {
  if (pull.state === 'closed') return hold('closed', 'is closed');
  if (pull.baseRef !== base) {
    const where = pull.state === 'merged' ? 'was merged into' : 'is opened against';
    return hold('other_base', `${where} ${pull.baseRef}, not ${base}`);
  }
  return undefined;
}

export function sessionHold({ status, stalled, queued, error }: SessionRow): Hold | undefined {
  if (status === 'completed' || status === 'failed') return undefined;
  if (status === 'error') return hold('unknown', `has a session that cannot be read: ${error}`);
  if (status === 'cancelled') {
    return hold('session_cancelled', 'has a session that was cancelled before it finished');
  }
  const doing = stalled ? 'stalled' : queued ? 'queued' : status.replaceAll('_', ' ');
  return hold('session_working', `has a session that may push again (${doing})`);
}

/** The changes that a scan leaves out of its order, by pull request. */
export function scanHolds(scan: ScanReport): Map<number, Hold> {
  const held = new Map(scan.held.map((entry) => [entry.id, entry]));
  const holds = new Map<number, Hold>();
  for (const { change, verdict } of scanRows(scan)) {
    const entry = held.get(change.id);
    if (!entry) continue;
    const { reason, clashesWith, conflicts } = entry;
    const details = {
      clashes: hold('conflict', verdict, { with: clashesWith.map(numberOf), conflicts }),
      conflict: hold('conflict', verdict, { conflicts: change.conflicts }),
      undoes_base: hold('undoes_base', verdict, { undoes: change.undoes }),
      included: hold('duplicate', verdict),
      duplicate: hold('duplicate', `is a ${verdict}`),
      empty: hold('empty', verdict),
      unknown: hold('unknown', verdict),
    };
    holds.set(numberOf(change.id), details[reason]);
  }
  return holds;
}

export function methodHold(method: MergeMethod): Hold {
  return hold('method_differs', `merges cleanly, but a ${method} would not give the same files`);
}

/** Why a change is blamed. It fails on top of `partners`, and if it passes alone, needs one for that. */
interface Blame {
  passesAlone?: boolean;
  partners: number[];
  likely: number[];
}

function failureText({ passesAlone, partners, likely }: Blame): string {
  const others = pullList(partners);
  if (partners.length === 0) return 'fails the tests';
  const hinted = likely.length > 0 && likely.length < partners.length;
  const hint = hinted ? ` (probably ${pullList(likely)})` : '';
  if (!passesAlone) return `fails the tests on top of ${others}`;
  if (partners.length === 1) return `passes the tests alone, but fails together with ${others}`;
  return `passes the tests alone, but fails together with at least one of ${others}${hint}`;
}

export function testHold(blame: Blame, run: TestRun, command: string): Hold {
  const { exitCode, log, logFile, checkoutFailed } = run;
  const { partners, passesAlone } = blame;
  const test = { command, exitCode, log, logFile, passesAlone };
  if (checkoutFailed) {
    const message = 'cannot be checked out for the tests';
    return hold('tests_fail', message, { test: { ...test, checkoutFailed } });
  }
  return hold('tests_fail', failureText(blame), {
    ...(partners.length > 0 && { with: partners }),
    test,
  });
}
