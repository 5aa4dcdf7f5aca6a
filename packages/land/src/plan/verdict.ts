import type { Check, Checks } from '@jules-kit/pr';
import type { Finding } from '../gate/types.js';
import type { Approval, Hold } from '../land/types.js';
import type { ReviewState } from '../review/opinions.js';
import { hold } from './holds.js';

/** What is known of an open pull request before it is merged with anything. */
export interface Facts extends Pick<ReviewState, 'objections' | 'reviewComments'> {
  findings: Finding[];
  /** Of exactly the lines that it has now. */
  approval?: Approval;
  checks: Checks;
  /** Those of the base's tip, where they were needed. */
  baseChecks?: Checks;
  /** Those of the earlier commit of the base that it was built on, where its own fail. */
  startChecks?: Checks;
  /** GitHub says that not all checks have passed, and the token cannot read all of them. */
  unstable?: boolean;
  /** It was just pushed, in a repository that is known to have checks, or that has workflows. */
  checksDue?: 'surely' | 'perhaps';
  /** Why these lines failed an earlier test command. */
  failure?: Hold;
  /** Its own workflows get no secrets, but testing it would push it to a branch whose workflows do. */
  pushesFrom?: 'a fork' | 'Dependabot';
}

type CheckFacts = Pick<Facts, 'checks' | 'baseChecks' | 'startChecks' | 'unstable' | 'checksDue'>;

export interface VerdictRules {
  base: string;
  hasTest: boolean;
  untested: boolean;
  review: boolean;
}

const NAMED = 3;

function some(items: string[], separator = ', '): string {
  const more = items.length > NAMED ? [`${items.length - NAMED} more`] : [];
  return [...items.slice(0, NAMED), ...more].join(separator);
}

export const namesOf = (checks: Check[]): string => some(checks.map(({ name }) => name));
const checksIn = (state: Check['state'], found?: Checks): Check[] =>
  found?.checks.filter((check) => check.state === state) ?? [];

/** Whether a check that can test a commit has reported. */
export const hasTestChecks = (found?: Checks): boolean =>
  found?.checks.some(({ notTest, awaited }) => !notTest && !awaited) ?? false;

export function objectionHold(
  facts: Pick<Facts, 'objections' | 'reviewComments'>,
): Hold | undefined {
  const { objections, reviewComments } = facts;
  if (objections.length === 0) return undefined;
  const message = some([...new Set(objections.map(({ message }) => message))], '; ');
  return hold('objection', message, { objections, reviewComments });
}

/**
 * What can be fixed comes first, since fixing it would void an approval. A review does not
 * cover it: reviewers overlook such things, while the command shows them.
 */
function gateHold({ findings, approval }: Pick<Facts, 'findings' | 'approval'>): Hold | undefined {
  const textOf = (found: Finding[]): string =>
    some(
      found.map(({ message }) => message),
      '; ',
    );
  const unwanted = findings.filter(({ action }) => action === 'send_back');
  // On the base, an unreadable file would stop every later landing.
  const isBroken = unwanted.some(({ rule }) => rule === 'invalid_config');
  if (isBroken || (unwanted.length > 0 && approval?.by !== 'command')) {
    return hold('unwanted_content', textOf(unwanted), { findings: unwanted });
  }
  if (findings.length === 0 || approval) return undefined;
  return hold('needs_approval', `waits for a person: it ${textOf(findings)}`, { findings });
}

/** What holds a change whatever its tests and checks say. Local branches have no reviews. */
export function unconditionalHold({
  objections = [],
  reviewComments = [],
  ...rest
}: Partial<Facts> & Pick<Facts, 'findings'>): Hold | undefined {
  return objectionHold({ objections, reviewComments }) ?? gateHold(rest);
}

function forkHold({ pushesFrom, approval }: Facts): Hold | undefined {
  if (!pushesFrom || approval) return undefined;
  const why = `it comes from ${pushesFrom}, and testing it would push its code to a branch whose workflows get the secrets`;
  return hold('needs_approval', `waits for a person: ${why}`);
}

/** A failed check counts against the pull request unless it fails or is pending on the base. */
function failingHold(facts: CheckFacts, base: string): Hold | undefined {
  const { checks: found, baseChecks, startChecks } = facts;
  const failing = checksIn('failing', found);
  if (failing.length === 0) return undefined;
  const alsoIn = (others: Check[]): Check[] =>
    failing.filter(({ name }) => others.some((other) => other.name === name));
  const inherited = alsoIn(checksIn('failing', startChecks));
  const onTip = alsoIn(
    baseChecks?.checks.filter(({ awaited, skipped }) => !awaited && !skipped) ?? [],
  );
  // Where the tip has no result, the last that is known of the base stands.
  const shared = [
    ...alsoIn(checksIn('failing', baseChecks)),
    ...inherited.filter((check) => !onTip.includes(check)),
  ];
  const unsettled = alsoIn(checksIn('pending', baseChecks).filter(({ awaited }) => !awaited));
  const checks = failing.filter((check) => !shared.includes(check) && !unsettled.includes(check));
  if (checks.length > 0) {
    const fixedOnBase = checks.some((check) => inherited.includes(check));
    return hold('checks_failing', `has failing checks: ${namesOf(checks)}`, {
      checks,
      ...(fixedOnBase && { fixedOnBase }),
    });
  }
  return shared.length > 0
    ? hold('base_checks_failing', `has checks that fail on ${base} too: ${namesOf(shared)}`, {
        checks: shared,
      })
    : hold(
        'checks_pending',
        `has failing checks that are still running on ${base}: ${namesOf(unsettled)}`,
        { checks: unsettled },
      );
}

export function checksHold(facts: CheckFacts, base: string): Hold | undefined {
  const [blocked, pending] = [
    checksIn('action_required', facts.checks),
    checksIn('pending', facts.checks),
  ];
  if (blocked.length > 0) {
    const message = `has checks that wait for a person: ${namesOf(blocked)}`;
    return hold('checks_action_required', message, { checks: blocked });
  }
  const failing = failingHold(facts, base);
  if (failing) return failing;
  if (pending.length > 0) {
    return hold('checks_pending', `has pending checks: ${namesOf(pending)}`, { checks: pending });
  }
  if (facts.unstable) {
    const message = 'has a check that has not passed, and that this token cannot read';
    return hold('checks_pending', message, { checks: [] });
  }
  if (hasTestChecks(facts.checks) || facts.checksDue !== 'surely') return undefined;
  return hold('checks_pending', 'was just pushed, and its checks have not started', { checks: [] });
}

function untestedHold({ checks, checksDue }: Facts, rules: VerdictRules): Hold | undefined {
  const passed = checksIn('passing', checks).filter(({ skipped }) => !skipped);
  if (rules.hasTest || rules.untested || passed.some(({ notTest }) => !notTest)) return undefined;
  const check = checks.partial ? 'no check that this token can read' : 'no check';
  const others =
    passed.length > 0 ? ` other than ones not known to run its code (${namesOf(passed)})` : '';
  const message = `is untested: there is no test command, and ${check} has passed${others}`;
  return hold('untested', message, checksDue ? { policy: 'wait' } : {});
}

/** Why a pull request is held back whatever it is merged with. The first reason wins. */
export function verdictOf(facts: Facts, rules: VerdictRules): Hold | undefined {
  return (
    unconditionalHold(facts) ??
    forkHold(facts) ??
    (rules.hasTest ? undefined : facts.failure) ??
    checksHold(facts, rules.base) ??
    untestedHold(facts, rules) ??
    (rules.review && !facts.approval ? hold('needs_review', 'waits for a review') : undefined)
  );
}
