import {
  attempt,
  invalid,
  parsePullRequestUrl,
  parseRepository,
  repositoryKey,
  repositoryName,
  systemClock,
  unwrap,
} from '@jules-kit/core/internal';
import { NO_SOURCE } from '@jules-kit/dispatch/internal';
import { pullRequestOf, SessionWatcher } from '@jules-kit/jules-client/internal';
import {
  describeLandEvent,
  type LandHandler,
  type LandInputSchema,
  type LandLimits,
  type LandReport,
  testCommandsOf,
} from '@jules-kit/land/internal';
import type * as z from 'zod';
import type { Call, Connect } from '../server/tool.js';
import type { DispatchServices } from './dispatch.js';
import type { LandHandlers, LandToolInput } from './land.js';
import { sessionsNamed } from './names.js';
import { reviewedTasks } from './reviewed-tasks.js';
import type { UserRules } from './user-rules.js';

type LandInput = z.output<typeof LandInputSchema>;
type Target = Pick<LandInput, 'repo' | 'base' | 'prs'> & { skipped?: object[] };

const LONGEST_WAIT_MS = 3_600_000;
const POLL_MS = 10_000;

export async function defaultRepository({ defaults }: LandHandlers): Promise<string> {
  const { source = NO_SOURCE } = (await defaults?.()) ?? {};
  if (source !== NO_SOURCE) return repositoryName(parseRepository(source));
  throw invalid('No repository is named.', 'Give repo. The user can set JULES_DEFAULT_SOURCE.');
}

/** The pull requests of some sessions, which must have one repository and base. */
async function targetOfSessions(
  connect: Connect<DispatchServices>,
  { sessions, repo, base, prs }: LandToolInput,
  signal: AbortSignal,
): Promise<Target> {
  const { sessionIds } = await sessionsNamed(connect, sessions);
  const views = await new SessionWatcher((await connect()).client).poll(sessionIds, { signal });
  const skipped: object[] = [];
  const pulls = views.flatMap(({ row: { sessionId, status, error }, evidence }) => {
    const output = evidence && pullRequestOf(evidence.session);
    const pull = parsePullRequestUrl(output?.url ?? '');
    const isWanted =
      pull &&
      (!repo || repositoryKey(pull) === repositoryKey(parseRepository(repo))) &&
      (!base || base === (output?.baseRef ?? base));
    if (isWanted) return { ...pull, base: output?.baseRef };
    const why = pull
      ? 'Its pull request is for another repository or base'
      : 'It has no pull request';
    skipped.push({ sessionId, status, why: error ?? why });
    return [];
  });
  const [first] = pulls;
  if (!first)
    throw invalid('None of these sessions has a pull request to land here.', 'See jules_monitor.');
  if (
    pulls.some((pull) => repositoryKey(pull) !== repositoryKey(first) || pull.base !== first.base)
  )
    throw invalid(
      'These sessions have several repositories or bases.',
      'Give repo and base, one call for each.',
    );
  return {
    repo: repositoryName(first),
    base: base ?? first.base,
    prs: [...new Set([...prs, ...pulls.map(({ number }) => number)])],
    skipped,
  };
}

/** A call may ask for less than the user allows, and may give a command only where there is none. */
async function rulesFor(
  handler: LandHandler,
  args: LandInput,
  rules: UserRules,
  signal: AbortSignal,
): Promise<Partial<LandInput>> {
  for (const [name, flag] of [
    ['untested', '--untested'],
    ['allowUndo', '--allow-undo'],
  ] as const) {
    if (args[name] && !rules[name])
      throw invalid(
        `${name} is the user's decision.`,
        `Leave it out, or ask the user to start this server with ${flag}.`,
      );
  }
  const { untested, allowUndo } = rules;
  const decided = { untested, allowUndo, review: args.review || rules.review };
  const usersOwn = { ...decided, test: rules.test, setup: rules.setup };
  if (!(args.test ?? args.setup)) return usersOwn;
  const config = await handler.configOf(args, signal);
  const own = testCommandsOf(rules, config);
  const setup = rules.setup ?? config.setup;
  // A set-up command runs in the same shell, so it could end that before the tests.
  const replacesSetup = args.setup && (own ?? setup) && args.setup !== setup;
  if (own?.withCi || replacesSetup || (own && args.test && args.test !== own.test)) {
    throw invalid(
      `${args.repo} has its own commands, in jules-kit.yaml or this server's flags, and a call cannot replace them.`,
      'Leave out test and setup.',
    );
  }
  if (own) return usersOwn;
  return { ...decided, test: args.test, setup: setup ?? args.setup };
}

/** Knows the pull requests of `--review` runs, also those that were opened after their run ended. */
async function reviewRule(connect: Connect<DispatchServices>): Promise<LandLimits['needsReview']> {
  const services = await attempt(async () => connect());
  // Without an agent or a key there is no ledger, and a landing needs neither.
  if (!services.success && services.error.code === 'AUTH_MISSING') return undefined;
  const tasks = await reviewedTasks(unwrap(services).ledger);
  const names = new Set(tasks.flatMap(({ sessions, prUrl }) => sessions.concat(prUrl ?? [])));
  return ({ url, sessionId = '' }) => names.has(url) || names.has(sessionId);
}

export async function land(
  handlers: LandHandlers,
  args: LandToolInput,
  { signal, progress }: Call,
): Promise<LandReport & Pick<Target, 'skipped'>> {
  const { sessions, waitForChecks, ...given } = args;
  const { rules = {} } = handlers;
  const handler = await handlers.land();
  const { skipped, ...target }: Target =
    sessions.length > 0
      ? await targetOfSessions(handlers.connect, args, signal)
      : { repo: args.repo ?? (await defaultRepository(handlers)), prs: args.prs };
  const asked = { ...given, ...target, testWithCi: rules.testWithCi ?? false };
  const input = { ...asked, ...(await rulesFor(handler, asked, rules, signal)) };
  const limits = { needsReview: await reviewRule(handlers.connect) };
  const merged = new Map<number, LandReport['pulls'][number]>();
  const endsAt = Date.now() + LONGEST_WAIT_MS;
  for (let testRuns = 0; ; input.retest = false) {
    const report = await handler.landWithin(limits, input, {
      signal,
      onEvent: (event) => progress(describeLandEvent(event)),
    });
    testRuns += report.testRuns;
    const pulls = [...merged.values(), ...report.pulls.filter(({ number }) => !merged.has(number))];
    const pending = pulls.filter(({ hold }) => hold?.reason === 'checks_pending');
    if (!waitForChecks || pending.length === 0 || report.problem || Date.now() > endsAt)
      return { ...report, pulls, testRuns, skipped };
    for (const pull of pulls) if (pull.state === 'merged') merged.set(pull.number, pull);
    // Pull requests that are opened meanwhile were not asked for.
    Object.assign(input, { prs: pulls.map(({ number }) => number), label: [], author: [] });
    progress(`Waiting for the checks of ${pending.map(({ number }) => `#${number}`).join(', ')}`);
    await systemClock.sleep(rules.intervalMs ?? POLL_MS, signal);
  }
}
