import type { Session, SessionSeed } from '@jules-kit/emulator';
import { type Account, NOTES, REPO } from '../inputs/account.js';
import { checkOut, git } from '../inputs/checkout.js';
import type { Job, Trial } from './job.js';

const idsOf = (sessions: Session[]): string[] => sessions.map(({ id }) => id);
const ends = (sessions: Session[]): string[] =>
  idsOf([...sessions.slice(0, 1), ...sessions.slice(-1)]);
const about = ({ id }: Session, ...shows: string[]): Trial => ({ input: { sessionId: id }, shows });

/** The text of a late progress update, which only a reader of the log's end can show. */
function lateStep({ activities }: Session): string {
  return JSON.stringify(activities.slice(-5)).match(/Finished step \d+/)?.[0] ?? 'no such step';
}

/** Changes a new session. */
function changing(
  seed: SessionSeed,
  did: (session: Session, account: Account) => boolean,
  input: Trial['input'] = {},
): Job<Account>['given'] {
  return (account) => {
    const session = account.emulator.jules.addSession({ repo: NOTES, ...seed });
    return { input: { sessionId: session.id, ...input }, did: () => did(session, account) };
  };
}

const isGone = (session: Session, { emulator }: Account): boolean =>
  !emulator.jules.sessions().includes(session);

function watching({ sessions, size }: Account, input: Trial['input'] = {}): Trial {
  const sessionIds = idsOf(
    sessions.filter(({ state }) => state === 'COMPLETED').slice(0, size.batch / 2),
  );
  return { input: { sessionIds, ...input }, shows: sessionIds };
}

export const SESSION_JOBS: Job<Account>[] = [
  {
    name: 'List sources',
    ways: [
      'jules sources list',
      'jules-dispatch sources --json',
      'jules_list_sources',
      'ListSourcesHandler',
    ],
    given: () => ({ shows: [REPO, NOTES] }),
  },
  {
    name: 'List all sessions',
    ways: ['jules sessions list', 'jules sessions list --json', 'ListSessionsHandler'],
    given: ({ sessions }) => ({ shows: ends(sessions) }),
  },
  {
    name: 'List a page of sessions',
    ways: ['jules sessions list --limit 50', 'jules_list_sessions', 'SessionPageHandler'],
    given: ({ sessions }) => ({ shows: ends(sessions.slice(0, 10)) }),
  },
  {
    name: 'Status of the newest sessions',
    ways: ['jules-dispatch status --json', 'RecentStatusHandler'],
    given: ({ sessions }) => ({ shows: ends(sessions.slice(0, 100)) }),
  },
  {
    name: 'Status of given sessions',
    ways: [
      'jules-dispatch status --ids {sessionIds} --json',
      'jules_monitor',
      'jules_status',
      'MonitorHandler',
    ],
    given: (account) => watching(account),
  },
  {
    name: 'Wait for ended sessions',
    ways: ['jules-dispatch wait {sessionIds} --json', 'jules_wait_for_completion'],
    given: (account) => watching(account),
  },
  {
    name: 'Get a session',
    ways: ['jules-dispatch get {sessionId} --json', 'jules_get_session', 'GetSessionHandler'],
    given: ({ heavy }) => about(heavy, heavy.title),
  },
  {
    name: 'Read the end of a log',
    ways: [
      'jules sessions get {sessionId}',
      'jules sessions watch {sessionId}',
      'jules-dispatch tail {sessionId} --json',
      'jules_interact',
      'InteractHandler',
      'ShowSessionHandler',
      'TailHandler',
      'FollowSessionHandler',
    ],
    given: ({ long }) => about(long, lateStep(long)),
  },
  {
    name: 'Read the end of a log again',
    ways: ['jules_interact'],
    given: ({ long }) => ({ ...about(long, lateStep(long)), warmUp: { sessionId: long.id } }),
  },
  {
    name: 'List the newest activities',
    ways: ['jules sessions activities {sessionId}', 'ListActivitiesHandler'],
    given: ({ long }) => ({ input: { sessionId: long.id, limit: 20 }, shows: [lateStep(long)] }),
  },
  {
    name: 'List a page of activities',
    ways: ['jules_list_activities', 'ActivityPageHandler'],
    given: ({ long }) => about(long, 'Finished step 2'),
  },
  {
    name: 'Get a plan',
    ways: ['jules-dispatch plan {sessionId} --json', 'jules_get_plan', 'GetPlanHandler'],
    given: ({ long }) => about(long, '"steps"'),
  },
  {
    name: 'Read a patch',
    ways: [
      'jules sessions outputs {sessionId} --json',
      'jules sessions diff {sessionId}',
      'jules sessions diff {sessionId} --stat',
      'jules_get_diff',
      'GetOutputsHandler',
    ],
    given: ({ heavy, heavyFile }) => about(heavy, heavyFile),
  },
  {
    name: 'Apply a patch',
    ways: ['jules sessions apply {sessionId}'],
    given: async ({ heavy, heavyFile, shop }, { cwd }) => {
      await checkOut(shop, cwd);
      return { ...about(heavy), did: async () => (await git(cwd, 'ls-files', heavyFile)) !== '' };
    },
  },
  {
    name: 'Approve a plan',
    ways: [
      'jules sessions approve {sessionId}',
      'jules-dispatch approve {sessionId} --json',
      'jules_approve_plan',
      'ApprovePlanHandler',
    ],
    given: changing({ state: 'AWAITING_PLAN_APPROVAL' }, ({ activities }) =>
      activities.some(({ planApproved }) => planApproved),
    ),
  },
  {
    name: 'Send a message',
    ways: [
      'jules sessions message {sessionId} {text}',
      'jules sessions reply {sessionId} {text}',
      'jules-dispatch message {sessionId} {text} --json',
      'jules_send_message',
      'SendMessageHandler',
    ],
    given: changing({ state: 'AWAITING_USER_FEEDBACK' }, ({ messages }) => messages.length === 1, {
      text: 'The first',
    }),
  },
  {
    name: 'Cancel a session',
    ways: [
      'jules sessions archive {sessionId}',
      'jules-dispatch cancel {sessionId} --json',
      'jules_cancel_session',
      'CancelSessionHandler',
    ],
    given: changing(
      { state: 'IN_PROGRESS' },
      (session, account) => session.archived || isGone(session, account),
    ),
  },
  {
    name: 'Unarchive a session',
    ways: ['jules sessions unarchive {sessionId}', 'SetArchivedHandler'],
    given: changing({ archived: true }, ({ archived }) => !archived, { archived: false }),
  },
  {
    name: 'Delete a session',
    ways: ['jules sessions delete {sessionId} --yes', 'DeleteSessionHandler'],
    given: changing({}, isGone),
  },
  {
    name: 'Plan to prune failed sessions',
    ways: ['jules sessions prune --state FAILED --dry-run --json', 'PlanPruneHandler'],
    given: ({ sessions, emulator }) => {
      const failed = [
        emulator.jules.addSession({ state: 'FAILED' }),
        ...sessions.filter(({ state }) => state === 'FAILED'),
      ];
      return { input: { state: ['FAILED'] }, shows: ends(failed) };
    },
  },
  {
    name: 'Archive many sessions',
    ways: ['ArchiveSessionsHandler'],
    given: ({ emulator, size }) => {
      const sessions = Array.from({ length: size.batch }, () => emulator.jules.addSession());
      return {
        input: { sessionIds: idsOf(sessions) },
        did: () => sessions.every(({ archived }) => archived),
      };
    },
  },
];
