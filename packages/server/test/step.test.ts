import { isQuestion } from '@jules-kit/agents/internal';
import { testClock } from '@jules-kit/e2e';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Concurrency } from '../src/engine/concurrency.js';
import { newSession, SessionSchema } from '../src/session/state.js';
import { step } from '../src/session/step.js';

const setup = {
  id: 's',
  confined: true,
  maxMinutes: 1,
  maxRequests: 1,
  tests: { maxFixes: 2, maxMinutes: 1 },
};
const begin = (approval) =>
  newSession({ id: '1', title: 't', createdAt: 1, autoPr: true, approval, setup });

const OBSTACLES = [
  { type: 'unavailable', reason: 'Down.', rateLimited: false },
  { type: 'crashed', reason: 'Killed.' },
  { type: 'failed', reason: 'Refused.' },
  { type: 'interrupted' },
];

const TEST_RESULTS = [
  { type: 'tests_passed' },
  { type: 'tests_not_run' },
  ...[true, false, false].map((baseFails) => ({
    type: 'tests_failed',
    exitCode: 1,
    log: 'no',
    baseFails,
  })),
];

/** What a turn has stored by the time that it ends. */
const withWork = (session, head) => ({
  ...session,
  work: { head, base: 'b', hasPatch: true },
  checkout: {
    branch: 'x',
    baseTip: 'b',
    start: 'b',
    tree: 'old',
    submodules: [],
    objects: '',
    commands: { test: 'make' },
  },
});

/** What can happen next to a session, as the engine and the API allow it. */
function possibleEvents({ phase, archived, approval }, tree) {
  const plan = { type: 'plan', planId: 'p', steps: [{ title: 'Do it' }], text: '' };
  const result = approval === 'needed' ? plan : { type: 'done', text: 'Done.', tree };
  const own = {
    queued: archived ? [] : [{ type: 'turn_started' }],
    working: [result, { type: 'question', text: 'Which?' }, ...OBSTACLES].map((ending) => ({
      type: 'turn_ended',
      ending,
    })),
    testing: [...TEST_RESULTS, ...TEST_RESULTS, ...OBSTACLES].map((ending) => ({
      type: 'test_ended',
      ending,
    })),
    delivering: [{ type: 'delivered' }, { type: 'branch_moved' }, ...OBSTACLES].map((ending) => ({
      type: 'delivery_ended',
      ending,
    })),
  }[phase.name];
  const always = [
    { type: 'message', text: 'More', mergeBase: false, setup },
    { type: 'approved', setup },
    { type: 'archived' },
    { type: 'unarchived' },
    { type: 'server_restarted' },
  ];
  return [...(own ?? []), ...(own ?? []), ...always];
}

describe('the step function', () => {
  it('loses no input, and delivers nothing unapproved, archived or untested, whatever happens', () => {
    const seen = new Set();
    const picks = fc.array(fc.nat(), { minLength: 20, maxLength: 80 });
    fc.assert(
      fc.property(fc.constantFrom('needed', 'not_needed'), picks, (approval, numbers) => {
        let session = begin(approval);
        for (const [index, pick] of numbers.entries()) {
          const events = possibleEvents(session, `tree ${index}`);
          const event = events[pick % events.length];
          const before = event.type === 'turn_ended' ? withWork(session, `head ${index}`) : session;
          const { activities, effects, ...next } = step(before, event, index * 600_000);
          session = SessionSchema.parse(next.session);
          const { name } = session.phase;

          const finished = ['done', 'plan', 'question'].includes(event.ending?.type);
          const givesUpFix = activities.some(({ body }) =>
            body.progressUpdated?.title.startsWith('The fix was given up'),
          );
          expect(session.inputs.length).toBeGreaterThanOrEqual(
            before.inputs.length - (finished || givesUpFix ? before.taken : 0),
          );
          if (!['queued', 'working', 'testing', 'delivering'].includes(name))
            expect(session.inputs).toHaveLength(name === 'failed' ? session.taken : 0);
          if (effects.includes('deliver'))
            expect(session).toMatchObject({
              archived: false,
              inputs: [],
              approval: expect.not.stringMatching(/^needed/),
              tested: {
                tree: session.checkout?.lastTree,
                result: expect.not.stringMatching('fixing'),
              },
            });
          expect(session.fixes ?? 0).toBeLessThanOrEqual(2);
          seen.add(session.tested?.result);
          const ended = activities.filter(
            ({ body }) => body.sessionCompleted ?? body.sessionFailed,
          );
          const hasEnded = name !== before.phase.name && ['completed', 'failed'].includes(name);
          expect(ended).toHaveLength(hasEnded ? 1 : 0);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
    expect([...seen]).toEqual(
      expect.arrayContaining(['passed', 'fixing', 'base_fails', 'not_run']),
    );
  });

  it.each([
    [false, 1],
    [true, 12],
  ])('backs off, and gives up in the end (rate limited: %s, %i h)', (rateLimited, hours) => {
    let [session, now] = [begin('not_needed'), 0];
    const waits: number[] = [];
    while (session.phase.name === 'queued') {
      waits.push((session.phase.notBefore ?? 0) - now);
      now = session.phase.notBefore ?? 0;
      const ending = { type: 'unavailable', reason: 'Down.', rateLimited } as const;
      ({ session } = step(
        step(session, { type: 'turn_started' }, now).session,
        { type: 'turn_ended', ending },
        now,
      ));
    }
    expect([waits.slice(0, 4), Math.max(...waits)]).toEqual([[0, 2000, 4000, 8000], 300_000]);
    expect([session.phase.name, Math.floor(now / 3_600_000)]).toEqual(['failed', hours]);
  });
});

it('a burst of refusals halves the concurrency once, and it grows back', () => {
  const clock = testClock();
  const concurrency = new Concurrency(8, clock);
  for (const running of [8, 8, 7]) concurrency.lower(running);
  expect([concurrency.allowed, concurrency.growsAt]).toEqual([4, clock.now() + 30_000]);
  clock.advance(60_000);
  expect(concurrency.allowed).toBe(6);
  clock.advance(600_000);
  expect([concurrency.allowed, concurrency.growsAt]).toEqual([8, undefined]);
});

it.each([
  ['Which database should I use?\n\n1. SQLite\n2. Postgres', true],
  ['**Is that right?**', true],
  ['どちらにしますか？', true],
  ['Please specify the port.', true],
  ['It is already there, as `a ? b : c`.', false],
  ['See https://example.test/?page=2 for the rule.', false],
  ['Nothing to do. Let me know if you need more.', false],
])('%j is a question: %s', (text, expected) => {
  expect(isQuestion(text)).toBe(expected);
});
