import { clip, oneLine, shortDuration } from '@jules-kit/core/internal';
import {
  type Activity,
  claimedStatus,
  describeActivity,
  millisOf,
  type SessionRow,
} from '@jules-kit/jules-client/internal';
import { type Context, commandText, statusText, style, wrapFrom } from '@jules-kit/terminal';
import { indented } from '../fields.js';

const MAX_BRIEF = 2000;
const COLOUR_OF_STATE: Record<string, (text: string) => string> = {
  QUEUED: style.cyan,
  PLANNING: style.cyan,
  IN_PROGRESS: style.cyan,
  COMPLETED: style.green,
  FAILED: style.red,
};

export function stateText(state = 'STATE_UNSPECIFIED'): string {
  return (COLOUR_OF_STATE[state] ?? style.yellow)(oneLine(state, 40));
}

/** The true status, where it tells more than the state. */
export function correctionOf(row: SessionRow): string | undefined {
  const agrees = row.status === claimedStatus(row) && !row.stalled && row.outcome !== 'no_changes';
  return agrees ? undefined : statusText(row);
}

export function ageText(createTime: string | undefined): string {
  return millisOf(createTime) ? shortDuration(Date.now() - millisOf(createTime)) : '';
}

export function toTheSecond(time: string | undefined): string | undefined {
  return time?.replace(/\.\d+/, '');
}

/** The time of day here, without the cost of loading locale data. */
function clockText(createTime: string | undefined): string {
  return millisOf(createTime) ? new Date(millisOf(createTime)).toTimeString().slice(0, 5) : '--:--';
}

export function speakerOf(activity: Activity): string {
  if (activity.userMessaged) return 'user';
  return activity.agentMessaged ? 'agent' : oneLine(activity.originator ?? 'system', 20);
}

/** What an activity says, with a plan's steps. */
export function activityWords(activity: Activity, maxLength = Infinity): string {
  const steps = (activity.planGenerated?.plan?.steps ?? []).map(
    ({ title = '', description }, index) =>
      [`${index + 1}. ${title}`, description && indented(description, '   ')]
        .filter(Boolean)
        .join('\n'),
  );
  return [clip(describeActivity(activity), maxLength), ...steps].join('\n').trim();
}

/** The same after a time of day, and cut where it is very long. `tell` adds who said it. */
export function briefLines(
  activity: Activity,
  width: number,
  tell: (words: string) => string,
): string {
  const time = `[${clockText(activity.createTime)}]`;
  const text = tell(activityWords(activity, MAX_BRIEF));
  return `${style.dim(time)} ${wrapFrom(time.length + 1, text, width)}`;
}

/** What the person can do next about a session. */
export function adviceFor(row: SessionRow, context: Context): string | undefined {
  const run = (command: string, rest = ''): string =>
    `Run: ${commandText(context, `sessions ${command} ${row.sessionId}${rest}`)}`;
  if (row.attention) return row.attention;
  if (row.status === 'awaiting_plan') return `The plan waits for your approval.\n${run('approve')}`;
  if (row.status === 'awaiting_user_feedback')
    return `Jules has a question.\n${run('reply', ' "<answer>"')}`;
  if (row.status === 'paused') return `The session is paused.\n${run('message', ' "<text>"')}`;
  return row.outcome === 'patch'
    ? `It made a patch and no pull request.\n${run('apply')}`
    : undefined;
}
