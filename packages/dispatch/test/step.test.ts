import { attemptOf, step, TaskRecordSchema } from '@jules-kit/dispatch/internal';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const word = (prefix) => fc.constantFrom(1, 2, 3).map((number) => `${prefix}${number}`);
const need = fc.record({
  key: word('need'),
  kind: fc.constantFrom('plan', 'question', 'attention'),
  message: fc.constant('Help'),
});
const event = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const hold = fc.record({
  policy: fc.constantFrom(
    'send_back',
    'send_back',
    'restart',
    'person',
    'configure',
    'wait',
    'give_up',
  ),
  cause: word('cause'),
  why: fc.constant('#1 is held'),
  seenAt: fc.nat(1000),
  decidesPreview: fc.boolean(),
  endsRepairs: fc.boolean(),
  review: fc.option(word('review'), { nil: undefined }),
});
const error = fc.constant({ code: 'SERVER_ERROR', message: 'Down', recoverable: true });
const often = (arbitrary) => ({ arbitrary, weight: 12 });
const PLAIN =
  'unblocked working ready sent_before unrepairable land_again restart_refused retried cancelled merged';

const EVENT = fc.oneof(
  often(event('started', { session: fc.record({ id: fc.uuid() }), fingerprint: word('text') })),
  often(event('ended', { prUrl: word('pull') })),
  often(event('held', { hold })),
  often(event('sent')),
  often(event('restarted', { context: fc.constant('Again') })),
  event('resumed', { fingerprint: word('text') }),
  event('blocked', { why: fc.constant('Waits') }),
  event('not_started', { error, transient: fc.boolean() }),
  event('asked', { need, silent: fc.boolean() }),
  event('ended', { failure: fc.constant('It failed') }),
  event('delayed', { why: fc.constant('Down') }),
  event('effect_failed', { why: fc.constant('Refused') }),
  event('notified', { key: word('need') }),
  ...PLAIN.split(' ').map((type) => event(type)),
);
const RULES = fc.record({
  goal: fc.constantFrom('verdict', 'merge', 'merge'),
  maxRepairs: fc.nat(2),
  maxAttempts: fc.integer({ min: 1, max: 3 }),
  patienceMs: fc.nat(200),
  graceMs: fc.nat(200),
});
const STEPS = fc.array(
  fc.record({ event: EVENT, isOverBudget: fc.nat(9).map((roll) => roll === 0) }),
  {
    minLength: 60,
    maxLength: 60,
  },
);

const repairsOf = ({ attempts }) => attempts.flatMap(({ repairs }) => repairs).length;
const sessionsOf = ({ attempts }) => attempts.flatMap(({ session }) => session?.id ?? []);

test('no order of events loses a session, spends past a limit or leaves a task with no way on', () => {
  const phases = new Set<string>();
  const property = fc.property(RULES, STEPS, (limits, steps) => {
    let task = {
      attempts: [{ key: 'first', number: 1, repairs: [] }],
      notified: [],
      phase: { name: 'queued' },
    };
    for (const [index, { event, isOverBudget }] of steps.entries()) {
      const rules = { ...limits, now: index * 10, overBudget: isOverBudget ? 'Spent.' : undefined };
      const frozen = JSON.stringify(task);
      const { task: next, effects } = step(task, event, rules);
      const { name } = next.phase;
      const types = effects.map(({ type }) => type);
      const attempt = attemptOf(next);
      const startsAnew =
        (event.type === 'retried' || attemptOf(task).content !== task.fingerprint) &&
        attempt.number === 1;
      const holds = {
        isPure: JSON.stringify(task) === frozen,
        canBeStored: TaskRecordSchema.safeParse(next).success,
        ignoresStale: step(task, { ...event, attempt: 'earlier' }, rules).task === task,
        keepsSessions: sessionsOf(task).every((id) => sessionsOf(next).includes(id)),
        staysMerged: task.phase.name !== 'merged' || name === 'merged',
        staysCancelled:
          task.phase.name !== 'cancelled' ||
          name === 'cancelled' ||
          ['retried', 'merged'].includes(event.type),
        boundsRepairs: attempt.repairs.length <= rules.maxRepairs,
        boundsAttempts: attempt.number <= rules.maxAttempts,
        hasOneKeyEach: new Set(next.attempts.map(({ key }) => key)).size === next.attempts.length,
        growsOnPurpose:
          next.attempts.length === task.attempts.length || event.type === 'restarted' || startsAnew,
        keepsBudget: !isOverBudget || repairsOf(next) <= repairsOf(task),
        outageIsFree:
          event.type !== 'delayed' ||
          JSON.stringify(next.attempts) === JSON.stringify(task.attempts),
        previewWritesNothing:
          rules.goal === 'merge' ||
          !types.some((type) => /repair|review|restart|close|give_up/.test(type)),
        startsOnlyWithoutSession: name !== 'queued' || !attempt.session,
        pollsOnlyWithSession:
          !['working', 'asking'].includes(name) || attempt.session !== undefined,
        landsOnlyWithPull:
          !['landing', 'sending', 'held'].includes(name) || attempt.prUrl !== undefined,
        hasWayOn:
          !['sending', 'restarting'].includes(name) ||
          types.some((type) => /repair|review|restart/.test(type)),
      };
      const broken = Object.keys(holds).filter((rule) => !holds[rule]);
      if (broken.length > 0)
        throw new Error(`${broken.join()} after ${JSON.stringify({ event, task })}`);
      phases.add(name);
      task = next;
    }
  });
  fc.assert(property, { seed: 13, numRuns: 1500 });
  expect([...phases].sort().join(' ')).toBe(
    'asking blocked cancelled failed held landing merged previewed queued restarting sending working',
  );
});
