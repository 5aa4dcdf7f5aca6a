import { unwrap } from '@jules-kit/core';
import { simulation } from '@jules-kit/e2e';
import { ApprovePlanHandler, CancelSessionHandler, MonitorHandler } from '@jules-kit/jules-client';
import { describe, expect, it } from 'vitest';

const MINUTE = 60_000;
const plan = { planGenerated: { plan: { id: 'p', steps: [{ title: 'Do it' }] } } };
const approval = { planApproved: { planId: 'p' } };
const progress = { progressUpdated: {} };
const question = { agentMessaged: { agentMessage: 'Which file?' } };
const message = { userMessaged: { userMessage: 'Go on' } };
const done = { sessionCompleted: {} };
const failure = { sessionFailed: { reason: 'Out of memory' } };
const gitPatch = { unidiffPatch: 'diff --git a/a b/a\n', baseCommitId: 'a'.repeat(40) };
const edit = { ...progress, artifacts: [{ changeSet: { gitPatch } }] };
const baselessEdit = {
  ...progress,
  artifacts: [{ changeSet: { gitPatch: { unidiffPatch: gitPatch.unidiffPatch } } }],
};
const emptyEdit = { ...progress, artifacts: [{ changeSet: { gitPatch: {} } }] };
const withPr = {
  outputs: [
    { changeSet: { gitPatch } },
    { pullRequest: { url: 'https://github.com/acme/shop/pull/7' } },
  ],
};

const statusOf = async (client, id) =>
  unwrap(await new MonitorHandler(client).execute({ sessionIds: [id] })).sessions[0];

const CASES: [string, string, object[], object, object?][] = [
  [
    'working',
    'IN_PROGRESS',
    [plan, approval, { progressUpdated: { title: 'Testing' } }, progress],
    { status: 'running', lastActivity: 'Testing' },
  ],
  ['queued', 'QUEUED', [], { status: 'running', lastActivity: 'In progress' }],
  [
    'done with a PR',
    'COMPLETED',
    [plan, approval, done],
    { status: 'completed', outcome: 'pull_request', prUrl: withPr.outputs[1].pullRequest.url },
    withPr,
  ],
  [
    'done with a patch in the outputs',
    'COMPLETED',
    [done],
    { status: 'completed', outcome: 'patch' },
    { outputs: [{ changeSet: { gitPatch } }] },
  ],
  [
    'done with a patch in the activities only',
    'COMPLETED',
    [plan, approval, edit, emptyEdit, done],
    { status: 'completed', outcome: 'patch' },
  ],
  [
    'done with a patch that has no base',
    'COMPLETED',
    [baselessEdit, done],
    { status: 'completed', outcome: 'patch' },
  ],
  [
    'done with nothing',
    'COMPLETED',
    [plan, approval, emptyEdit, question, done],
    { status: 'completed', outcome: 'no_changes' },
  ],
  [
    'done after a second, unapproved plan',
    'COMPLETED',
    [plan, approval, plan, done],
    { status: 'completed', outcome: 'no_changes' },
  ],
  ['messaged after completing', 'COMPLETED', [done, message], { status: 'running' }, withPr],
  [
    'completed again',
    'COMPLETED',
    [done, message, done],
    { status: 'completed', outcome: 'pull_request' },
    withPr,
  ],
  ['messaged after failing', 'FAILED', [failure, message], { status: 'running' }],
  [
    'a lapsed plan',
    'COMPLETED',
    [plan],
    { status: 'awaiting_plan', attention: expect.stringMatching(/^Needs attention.*https:/) },
  ],
  ['a lapsed plan that was then approved', 'COMPLETED', [plan, approval], { status: 'running' }],
  [
    'a lapsed question',
    'COMPLETED',
    [plan, approval, question],
    { status: 'awaiting_user_feedback', lastActivity: 'Which file?' },
  ],
  [
    'failed',
    'FAILED',
    [plan, approval, failure],
    { status: 'failed', lastActivity: 'Out of memory' },
  ],
  [
    'failed with no event',
    'FAILED',
    [plan, approval],
    { status: 'failed', lastActivity: 'Failed' },
  ],
  ['waiting for approval', 'AWAITING_PLAN_APPROVAL', [plan], { status: 'awaiting_plan' }],
  [
    'approved while the state lags',
    'AWAITING_PLAN_APPROVAL',
    [plan, approval],
    { status: 'running' },
  ],
  [
    'asking',
    'AWAITING_USER_FEEDBACK',
    [question, message, question],
    { status: 'awaiting_user_feedback' },
  ],
  [
    'answered while the state lags',
    'AWAITING_USER_FEEDBACK',
    [question, message],
    { status: 'running' },
  ],
  ['paused', 'PAUSED', [progress], { status: 'paused' }],
  ['archived while working', 'PAUSED', [progress], { status: 'cancelled' }, { archived: true }],
  [
    'archived after completing',
    'PAUSED',
    [done],
    { status: 'completed', outcome: 'pull_request' },
    { archived: true, ...withPr },
  ],
  ['an unknown state', 'DAYDREAMING', [progress], { status: 'running' }],
  ['an unknown state after an ending', 'DAYDREAMING', [failure], { status: 'failed' }],
];

describe.each([{}, { refuseMasks: true, refuseTimeFilter: true }])('status with %o', (settings) => {
  it('follows the evidence, not the state alone', async () => {
    const { emulator, client, clock } = await simulation(settings);
    for (const [name, state, events, expected, extra] of CASES) {
      const activities = events.map((event, index) => ({
        ...event,
        createTime: clock.now() - MINUTE + index,
      }));
      const { id } = emulator.jules.addSession({
        state,
        activities,
        outputs: [],
        createTime: clock.now() - 90 * MINUTE,
        ...extra,
      });
      const row = await statusOf(client, id);
      expect.soft(row, name).toMatchObject(expected);
      if (events.length > 0) expect.soft(row.stalled, name).toBeUndefined();
    }
  });
});

describe('status', () => {
  it('orders events below a millisecond, across timestamp precisions', async () => {
    const { emulator, client } = await simulation();
    const activities = [
      { ...done, createTime: '2027-01-04T08:59:00.123456Z' },
      { ...message, createTime: '2027-01-04T08:59:00.123456001Z' },
    ];
    const { id } = emulator.jules.addSession({
      activities,
      createTime: '2027-01-04T08:58:00Z',
      ...withPr,
    });
    expect((await statusOf(client, id)).status).toBe('running');
  });

  it('sees an approval that is hours older than the end of the log', async () => {
    const { emulator, client, clock } = await simulation();
    const at = (minutesAgo, event) => ({ ...event, createTime: clock.now() - minutesAgo * MINUTE });
    const activities = [at(300, plan), at(299, approval), at(5, plan), at(1, done)];
    const { id } = emulator.jules.addSession({
      activities,
      outputs: [],
      createTime: clock.now() - 301 * MINUTE,
    });
    expect(await statusOf(client, id)).toMatchObject({
      status: 'completed',
      outcome: 'no_changes',
    });
  });

  it('shows a 20-digit id whole, and is not the cached answer once the session resumes', async () => {
    const { emulator, client, clock } = await simulation({ stateLagMs: MINUTE });
    const { id } = emulator.jules.addSession({ id: '18446744073709551615', ...withPr });
    expect(await statusOf(client, id)).toMatchObject({
      sessionId: '18446744073709551615',
      status: 'completed',
    });
    clock.advance(1000);
    await client.sendMessage(id, 'One more thing');
    expect(await statusOf(client, id)).toMatchObject({ state: 'COMPLETED', status: 'running' });
  });
});

describe('control', () => {
  it('cancelling keeps the session and its activities', async () => {
    const { emulator, client } = await simulation();
    const { id } = emulator.jules.addSession({ state: 'IN_PROGRESS', activities: 5 });
    unwrap(await new CancelSessionHandler(client).execute({ sessionId: id }));
    expect((await statusOf(client, id)).status).toBe('cancelled');
    expect((await client.listActivities(id)).activities).toHaveLength(5);
    expect(emulator.log.list({ method: 'DELETE' })).toEqual([]);
  });

  it('an approval that changes nothing is an error that says not to repeat it', async () => {
    const { emulator, client, clock } = await simulation({ planLapseMs: MINUTE });
    const { id } = await client.startSession({ prompt: 'Fix it', requirePlanApproval: true });
    clock.advance(2 * MINUTE);
    const result = await new ApprovePlanHandler(client).execute({ sessionId: id });
    expect(result).toMatchObject({
      error: { code: 'PLAN_LAPSED', recoverable: false, suggestion: expect.stringContaining(id) },
    });
    expect(emulator.log.list({ path: /:approvePlan/ })).toHaveLength(1);
  });
});
