import { unwrap } from '@jules-kit/core';
import {
  describeActivity,
  type SessionRow,
  type TailEvent,
  TailHandler,
  TailInputSchema,
} from '@jules-kit/jules-client/internal';
import {
  type Context,
  connectJules,
  defineCommand,
  EXIT,
  statusText,
  style,
  wrapFrom,
} from '@jules-kit/terminal';
import { nextStep } from '../views/sessions.js';

function printJson(context: Context, event: TailEvent): void {
  const { out } = context;
  if (event.type === 'activity') out.json({ event: 'activity', activity: event.activity });
  if (event.type === 'error') {
    out.json({ event: 'error', error: event.error.message, code: event.error.code });
  }
  if (event.type === 'status' && nextStep(event.session, context)) {
    out.json({ event: 'action_required', ...event.session });
  }
}

function printText(context: Context, event: TailEvent): void {
  const { out } = context;
  if (event.type === 'error') return out.warn(event.error.message);
  if (event.type === 'status') {
    const advice = nextStep(event.session, context);
    return advice ? out.note(style.yellow(advice)) : undefined;
  }
  const { activity } = event;
  const time = activity.createTime ? new Date(activity.createTime).toTimeString().slice(0, 8) : '';
  const lead = `${time.padEnd(8)} ${(activity.originator ?? '').padEnd(6)} `;
  const text = wrapFrom(lead.length, describeActivity(activity), out.width);
  return out.line(style.dim(lead) + text);
}

function endedEvent(row: SessionRow): object {
  const { sessionId: id, state, status, title, url, prUrl, prTitle, lastActivity } = row;
  return {
    event: 'ended',
    state,
    status,
    session: { id, title, url },
    failure: status === 'failed' ? lastActivity : undefined,
    pr: prUrl && { url: prUrl, title: prTitle },
  };
}

export default defineCommand({
  args: TailInputSchema.pick({ sessionId: true }).extend({
    interval: TailInputSchema.shape.intervalMs,
  }),
  positionals: ['sessionId'],
  details: 'Starts with the newest 100 activities, and goes on until the session ends.',
  examples: ['jules-dispatch tail 7439826373470093109'],
  async run({ sessionId, interval }, context) {
    const { out, json, signal } = context;
    const print = json ? printJson : printText;
    const result = await new TailHandler(await connectJules(context)).execute(
      { sessionId, intervalMs: interval },
      { signal, onEvent: (event) => print(context, event) },
    );
    if (signal.aborted) return json ? out.json({ event: 'interrupted' }) : undefined;
    const { session } = unwrap(result);
    if (json) out.json(endedEvent(session));
    else out.line(`\nSession ${statusText(session)}: ${session.prUrl ?? session.url}`);
    return session.status === 'completed' ? EXIT.done : EXIT.failed;
  },
});
