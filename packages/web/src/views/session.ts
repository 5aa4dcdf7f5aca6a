import { isKitError, KitError, printable, unwrap } from '@jules-kit/core';
import {
  type Activity,
  activityText,
  FIELDS,
  GetOutputsHandler,
  ListActivitiesInputSchema,
  millisOf,
  type SessionInput,
  SessionInputSchema,
} from '@jules-kit/jules-client/internal';
import type * as z from 'zod';
import { type ListedSession, listed } from '../state/sessions.js';
import type { State } from '../state/state.js';

export interface SessionView extends ListedSession {
  archived: boolean;
  /** The run that has it, and its task there. */
  run?: { id: string; label: string; task: string };
  /** How long the page should leave between two reads. */
  pauseMs: number;
}

export type Entry = { id: string; at: number } & (
  | { kind: 'user' | 'agent' | 'note' | 'failure'; text: string }
  | { kind: 'plan'; steps: { title: string; description?: string }[] }
  | { kind: 'command'; command: string; output: string; exitCode?: number }
);

export interface Conversation {
  entries: Entry[];
  /** Pass it to the next read, to get only what is new. */
  since?: string;
  hasMore: boolean;
}

export const ActivitiesInputSchema = SessionInputSchema.extend({
  since: ListActivitiesInputSchema.shape.createTime,
});

const WITH_COMMANDS = `${FIELDS.activityBrief},artifacts/bashOutput`;
const MAX_ACTIVITIES = 500;

export async function sessionView(
  { sessions, journals, signal }: State,
  { sessionId }: SessionInput,
): Promise<SessionView> {
  const [view] = await sessions.read([sessionId], signal);
  if (view?.failure) throw KitError.from(view.failure);
  if (!view) throw new KitError('NOT_FOUND', `There is no session ${sessionId}.`);
  const [run] = journals.all().flatMap(({ recorded, report }) => {
    const task = recorded.tasks.find((one) => one.report.sessions.includes(sessionId));
    return task ? { id: report.runId, label: report.label, task: task.key } : [];
  });
  const archived = view.evidence?.session.archived === true;
  return { ...listed(view), archived, run, pauseMs: sessions.pauseMs };
}

function entriesOf(activity: Activity): Entry[] {
  const { id, planGenerated, artifacts = [] } = activity;
  const at = millisOf(activity.createTime);
  const commands = artifacts.flatMap(({ bashOutput }, index): Entry[] => {
    if (!bashOutput) return [];
    const { command = '', output = '', exitCode } = bashOutput;
    return [
      { id: `${id}/${index}`, at, kind: 'command', command, output: printable(output), exitCode },
    ];
  });
  if (commands.length > 0) return commands;
  if (planGenerated) {
    const steps = (planGenerated.plan?.steps ?? []).map(({ title = '', description }) => ({
      title,
      description,
    }));
    return [{ id, at, kind: 'plan', steps }];
  }
  const text = activityText(activity);
  const speaker = activity.userMessaged ? 'user' : activity.agentMessaged ? 'agent' : 'note';
  return text ? [{ id, at, text, kind: activity.sessionFailed ? 'failure' : speaker }] : [];
}

export async function prompt(
  { client, signal }: State,
  { sessionId }: SessionInput,
): Promise<Entry & { text: string }> {
  const session = await client.getSession(sessionId, { fields: FIELDS.sessionContent, signal });
  // The reference line only lets other machines find the session.
  const text = (session.prompt ?? '').replace(/\nReference: jules-kit\/\S+$/, '');
  return { id: 'prompt', at: millisOf(session.createTime), kind: 'user', text };
}

/** The conversation after a time, or from its prompt on. */
export async function activities(
  state: State,
  { sessionId, since }: z.output<typeof ActivitiesInputSchema>,
): Promise<Conversation> {
  const { client, signal } = state;
  const entries: Entry[] = [];
  if (!since) entries.push(await prompt(state, { sessionId }));
  let [last, count] = [since, 0];
  const reading = { since, fields: WITH_COMMANDS, awaitFeed: false, signal };
  try {
    for await (const activity of client.activities(sessionId, reading)) {
      // The next read begins after a time, so those of one instant stay together.
      if (++count > MAX_ACTIVITIES && activity.createTime !== last)
        return { entries, since: last, hasMore: true };
      entries.push(...entriesOf(activity));
      last = activity.createTime;
    }
  } catch (error) {
    // A session that has just begun has no activities yet.
    if (!isKitError(error, 'NOT_READY', 'NOT_FOUND')) throw error;
  }
  return { entries, since: last, hasMore: false };
}

export async function patch(
  { client, signal }: State,
  input: SessionInput,
): Promise<{ diff: string }> {
  const outputs = unwrap(await new GetOutputsHandler(client).execute(input, { signal }));
  return { diff: outputs.patch?.unidiffPatch ?? '' };
}
