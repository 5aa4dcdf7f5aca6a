import { KitError, oneLine, validate } from '@jules-kit/core/internal';
import { ActivitySchema, SessionSchema } from '@jules-kit/jules-client/internal';
import * as z from 'zod';
import type { Setup } from '../setup/setup.js';
import { missingLogin } from '../setup/sources.js';
import type { StoredSession } from '../store/stored-session.js';
import type { Call, Method } from './call.js';
import { createSession } from './create-session.js';
import { notFound } from './errors.js';
import { activityFilter, sessionFilter } from './filter.js';
import {
  checkSameRequest,
  EmptyBody,
  MessageBody,
  microsOfToken,
  pageOf,
  requestIdOf,
  timeToken,
} from './requests.js';
import { activityId, activityResource, sessionResource } from './resources.js';

const Nothing = z.object({});
const nextPageToken = z.string();
const onSession = (rest = ''): RegExp => new RegExp(`^sessions/(?<id>[^/:]+)${rest}$`);

function sessionOf({ store, params: { id = '' } }: Call): StoredSession {
  const stored = store.get(id);
  if (stored) return stored;
  throw notFound(
    `There is no session ${oneLine(id, 40)}.`,
    'Check the id, and that the profile and the GitHub address are those it was started with.',
  );
}

const setupFor = (call: Call): Setup => call.setup.choosing(sessionOf(call).state.choice);

/** The session, once it is certain that the caller's settings can run it. */
async function sessionToRun(call: Call): Promise<StoredSession> {
  const setup = setupFor(call);
  if (sessionOf(call).state.autoPr && !setup.github.hasCredentials) throw missingLogin();
  await setup.check();
  return sessionOf(call);
}

async function sendMessage(call: Call): Promise<object> {
  const body = validate(MessageBody, call.body);
  const request = requestIdOf(call.requestId, body);
  const isResend = (): boolean => {
    const earlier = sessionOf(call).state.messageRequests.find(({ id }) => id === request?.id);
    if (earlier && request) checkSameRequest(earlier, request);
    return earlier !== undefined;
  };
  // Asked first too, because a client takes a refusal of its resend to mean that nothing arrived.
  if (isResend()) return {};
  const stored = await sessionToRun(call);
  const message = { text: body.prompt, mergeBase: body.mergeBase ?? false, request };
  if (!isResend())
    call.engine.apply(stored, {
      type: 'message',
      ...message,
      setup: call.engine.adopt(setupFor(call)),
    });
  return {};
}

async function approvePlan(call: Call): Promise<object> {
  validate(EmptyBody, call.body);
  const { id, phase, approval } = sessionOf(call).state;
  // Clients send an approval again when its reply is lost.
  if (approval === 'given') return {};
  if (phase.name !== 'awaiting_approval') {
    throw new KitError('WRONG_STATE', `Session ${id} has no plan that waits for approval.`, {
      suggestion:
        approval === 'needed' ? 'Wait until it has made one.' : 'It was started without that step.',
    });
  }
  call.engine.apply(await sessionToRun(call), {
    type: 'approved',
    setup: call.engine.adopt(setupFor(call)),
  });
  return {};
}

const archiving = (verb: string, type: 'archived' | 'unarchived'): Method => ({
  verb: 'POST',
  path: onSession(`:${verb}`),
  reply: SessionSchema,
  async run(call) {
    validate(EmptyBody, call.body);
    const stored = sessionOf(call);
    call.engine.apply(stored, { type });
    if (type === 'archived') await call.engine.settled(stored);
    return sessionResource(sessionOf(call), call.origin);
  },
});

export const SESSION_METHODS: Method[] = [
  {
    verb: 'POST',
    path: /^sessions$/,
    reply: SessionSchema,
    async run(call) {
      const stored = await createSession(call);
      const { autoPr, approval } = stored.state;
      // As at Google, only this reply repeats the two fields that are input only.
      return Object.assign(sessionResource(stored, call.origin), {
        requirePlanApproval: approval !== 'not_needed',
        automationMode: autoPr && 'AUTO_CREATE_PR',
      });
    },
  },
  {
    verb: 'GET',
    path: /^sessions$/,
    isList: true,
    reply: z.object({ sessions: z.array(SessionSchema), nextPageToken }),
    run({ store, query, origin }) {
      const matches = sessionFilter(query.filter);
      const from = microsOfToken(query.pageToken) ?? Number.POSITIVE_INFINITY;
      const keep = ({ state }: StoredSession): boolean =>
        state.createdAt <= from && matches(state.archived);
      const { page, next } = pageOf(store.all().reverse(), keep, query, 30);
      return {
        sessions: page.map((stored) => sessionResource(stored, origin)),
        nextPageToken: timeToken(next?.state.createdAt),
      };
    },
  },
  {
    verb: 'GET',
    path: onSession(),
    reply: SessionSchema,
    run: (call) => sessionResource(sessionOf(call), call.origin),
  },
  {
    verb: 'DELETE',
    path: onSession(),
    reply: Nothing,
    run: (call) => call.engine.remove(sessionOf(call)).then(() => ({})),
  },
  { verb: 'POST', path: onSession(':sendMessage'), reply: Nothing, run: sendMessage },
  { verb: 'POST', path: onSession(':approvePlan'), reply: Nothing, run: approvePlan },
  archiving('archive', 'archived'),
  archiving('unarchive', 'unarchived'),
  {
    verb: 'GET',
    path: onSession('/activities'),
    isList: true,
    reply: z.object({ activities: z.array(ActivitySchema), nextPageToken }),
    run(call) {
      const { query } = call;
      const stored = sessionOf(call);
      const matches = activityFilter(query.filter);
      const from = microsOfToken(query.pageToken) ?? 0;
      const keep = ([, time]: [number, number]): boolean => time >= from && matches(time);
      const { page, next } = pageOf(stored.log.times.entries(), keep, query, 50);
      const found = stored.log.read(page.map(([position]) => position));
      return {
        activities: found.map((activity) => activityResource(stored, activity)),
        nextPageToken: timeToken(next?.[1]),
      };
    },
  },
  {
    verb: 'GET',
    path: onSession('/activities/(?<activity>[^/]+)'),
    reply: ActivitySchema,
    run(call) {
      const { activity: id = '' } = call.params;
      const stored = sessionOf(call);
      const [found] = stored.log.read([stored.log.times.indexOf(Number.parseInt(id, 16))]);
      if (found && activityId(found.time) === id) return activityResource(stored, found);
      throw notFound(`There is no activity ${oneLine(id, 40)}.`, 'Check the id.');
    },
  },
];
