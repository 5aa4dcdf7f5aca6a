import { clip, type ErrorCode, type Failure, shortDuration } from '@jules-kit/core/internal';
import { activityText } from '../activities/describe.js';
import { sessionUrl } from '../api/session-id.js';
import { pullRequestOf } from '../patch/outputs.js';
import { type Evidence, type SessionStatus, type Status, silenceOf } from './derive-status.js';
import { type Usage, usageOf } from './usage.js';

/** One session in a status report. Its text comes from the service. */
export interface SessionRow extends Omit<SessionStatus, 'status'> {
  sessionId: string;
  /** `error` means that the look-up failed, not the session. */
  status: Status | 'error';
  title?: string;
  state?: string;
  url?: string;
  prUrl?: string;
  prTitle?: string;
  createTime?: string;
  /** For a session that waits for feedback, the agent's question. */
  lastActivity: string;
  /** Why a person is needed, where `state` does not show it, and what to do. */
  attention?: string;
  /** Model requests, tokens and cost so far, where the server reports them. */
  usage?: Usage;
  /** The number of activities, when it was asked for. */
  activities?: number;
  /** Why the latest look-up failed. Beside another status than `error`, the row is the last known one. */
  error?: string;
  errorCode?: ErrorCode;
}

const MAX_TITLE = 200;
const MAX_LAST_ACTIVITY = 2000;

function lastActivityOf(status: Status, { session, log }: Evidence): string {
  const { latest, recent } = log;
  const onlyPullRequestDue = session.state === 'COMPLETED' && recent.at(-1)?.sessionCompleted;
  const newest = (): string | undefined => recent.map(activityText).findLast(Boolean);
  const texts: Record<Status, () => string> = {
    running: () => (onlyPullRequestDue ? 'Opening the pull request' : (newest() ?? 'In progress')),
    paused: () => newest() ?? 'Paused',
    completed: () => 'Completed',
    cancelled: () => 'Cancelled',
    failed: () => latest.ending?.sessionFailed?.reason ?? 'Failed',
    awaiting_plan: () => 'Awaiting plan approval',
    awaiting_user_feedback: () =>
      latest.agentMessage?.agentMessaged?.agentMessage ?? 'Awaiting user feedback',
  };
  return clip(texts[status](), MAX_LAST_ACTIVITY);
}

function attentionFor({ status, stalled }: SessionStatus, evidence: Evidence): string | undefined {
  const { session, log } = evidence;
  const url = sessionUrl(session);
  if (stalled) {
    const silence = shortDuration(silenceOf(evidence));
    const patch = log.latest.patch ? ' It has a patch.' : '';
    return `Needs attention: silent for ${silence}.${patch} Send a message or look at ${url}`;
  }
  if (session.state !== 'COMPLETED') return undefined;
  if (status === 'awaiting_plan') {
    return `Needs attention: it ended with its plan unapproved, and approving may no longer restart it. Send a message or look at ${url}`;
  }
  if (status === 'awaiting_user_feedback') {
    return `Needs attention: it ended with the agent's message unanswered. Reply or look at ${url}`;
  }
  return undefined;
}

export function sessionRow(status: SessionStatus, evidence: Evidence): SessionRow {
  const { session } = evidence;
  const pullRequest = pullRequestOf(session);
  return {
    sessionId: session.id,
    title: session.title && clip(session.title, MAX_TITLE),
    state: session.state,
    ...status,
    url: sessionUrl(session),
    prUrl: pullRequest?.url,
    prTitle: pullRequest?.title,
    createTime: session.createTime,
    lastActivity: status.queued ? 'Queued' : lastActivityOf(status.status, evidence),
    attention: attentionFor(status, evidence),
    usage: usageOf(session),
  };
}

export function errorRow(sessionId: string, { message, code }: Failure): SessionRow {
  return { sessionId, status: 'error', lastActivity: message, error: message, errorCode: code };
}
