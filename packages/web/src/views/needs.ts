import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { digest, parsePullRequestUrl, plural, repositoryName } from '@jules-kit/core/internal';
import {
  attemptOf,
  sessionEvent,
  type Need as TaskNeed,
  type TaskState,
} from '@jules-kit/dispatch/internal';
import { millisOf, type SessionView } from '@jules-kit/jules-client/internal';
import type { LiveTask, RunSnapshot } from '../state/journals.js';
import { listed } from '../state/sessions.js';
import type { State } from '../state/state.js';

export type NeedAction = 'approve' | 'message' | 'retry' | 'resume' | 'cancel' | 'dismiss';

export interface Need {
  /** Changes with what is asked, so that no action reaches a plan or a commit that was not shown. */
  id: string;
  /** `silent`: a session is paused or says nothing. `stopped`: a run has work left and no process. */
  kind: 'plan' | 'question' | 'hold' | 'failure' | 'silent' | 'stopped';
  title: string;
  since: number;
  message: string;
  steps?: { title: string; description?: string }[];
  /** Markdown, with the lines in question. */
  evidence?: string;
  log?: string;
  run?: { id: string; label: string; isIdle: boolean; merges: boolean };
  task?: string;
  sessionId?: string;
  pull?: { repo: string; number: number; url: string; head?: string };
  actions: NeedAction[];
}

const APPROVABLE = ['needs_approval', 'needs_review'];
const UNDER_WAY: TaskState[] = ['queued', 'running', 'repairing', 'landing'];
const KINDS = { plan: 'plan', question: 'question', attention: 'silent' } as const;
const SHOW_FAILURES_MS = 7 * 86_400_000;

export function pullOf(url = '', head?: string): Need['pull'] {
  const pull = parsePullRequestUrl(url);
  return pull && { repo: repositoryName(pull), number: pull.number, url, head };
}

function runOf({ report }: RunSnapshot): NonNullable<Need['run']> {
  const { runId: id, label, kind, running, merge } = report;
  return { id, label, isIdle: kind === 'run' && !running, merges: merge };
}

function askedAt(view: SessionView | undefined): number {
  const { log, session } = view?.evidence ?? {};
  return millisOf(log?.recent.at(-1)?.createTime ?? session?.updateTime);
}

function requestNeed(
  { key, kind, message, steps }: TaskNeed,
  view?: SessionView,
): Pick<Need, 'id' | 'kind' | 'message' | 'steps' | 'actions'> {
  // A record has only the start of a long question.
  const whole = view?.evidence?.log.latest.agentMessage?.agentMessaged?.agentMessage;
  return {
    id: key,
    kind: KINDS[kind],
    message: (kind === 'question' && whole) || message,
    steps,
    actions: kind === 'plan' ? ['approve', 'message', 'cancel'] : ['message', 'cancel'],
  };
}

function taskNeed(state: State, run: RunSnapshot, live: LiveTask): Need | undefined {
  const { task, report, record, hold, states, isCancelled } = live;
  const { title, sessionId, detail } = report;
  if (isCancelled || !['waiting', 'held', 'failed'].includes(report.state)) return undefined;
  const [recordedState, enteredAt = 0] = states.at(-1) ?? [];
  const view = state.sessions.viewOf(sessionId, live.changedAt);
  const common = {
    title,
    sessionId,
    run: runOf(run),
    task: task.key,
    pull: pullOf(report.prUrl, hold?.head),
    since: recordedState === report.state ? enteredAt : askedAt(view),
  };
  // A batch that did not wait has kept no tasks to send again.
  const retry = existsSync(run.recorded.run.callFile) ? (['retry'] as const) : [];
  if (record?.phase.name === 'asking') {
    const asking = requestNeed(record.phase.need, view);
    const since = askedAt(view) || common.since;
    return { ...common, ...asking, since, actions: [...asking.actions, ...retry] };
  }
  const evidence = {
    evidence: hold?.complaint || (record && attemptOf(record).complaint) || undefined,
    log: hold?.logFile && basename(hold.logFile),
  };
  if (report.state === 'failed') {
    const id = digest(task.key, report.sessions, detail, sessionId ? '' : enteredAt);
    return {
      ...common,
      ...evidence,
      id,
      kind: 'failure',
      message: detail,
      actions: [...retry, 'dismiss'],
    };
  }
  const canApprove = APPROVABLE.includes(hold?.reason ?? '');
  return {
    ...common,
    ...evidence,
    id: digest(task.key, report.prUrl, hold?.cause, detail),
    kind: 'hold',
    // `detail` would also name the command to run, and here a button does that.
    message: (canApprove && hold?.why) || detail,
    actions: [
      ...(canApprove ? (['approve'] as const) : []),
      ...(sessionId ? (['message'] as const) : []),
      'retry',
      'cancel',
    ],
  };
}

function sessionNeed(view: SessionView): Need | undefined {
  const { sessionId, title = sessionId, status, prUrl } = listed(view);
  if (view.evidence?.session.archived) return undefined;
  const common = { title, sessionId, pull: pullOf(prUrl), since: askedAt(view) };
  const event = sessionEvent(view);
  if (event.type === 'asked') return { ...common, ...requestNeed(event.need, view) };
  if (event.type !== 'ended' || status !== 'failed' || Date.now() - common.since > SHOW_FAILURES_MS)
    return undefined;
  const id = digest(sessionId, common.since);
  return {
    ...common,
    id,
    kind: 'failure',
    message: event.failure ?? '',
    actions: ['message', 'dismiss'],
  };
}

function stoppedNeed(run: RunSnapshot, left: number): Need {
  const { runId, label, updateTime, problems } = run.report;
  const { log } = problems.find((problem) => problem.log) ?? {};
  const reasons = problems.map(({ message, suggestion = '' }) => `${message} ${suggestion}`.trim());
  return {
    id: digest(runId, run.recorded.openedAt),
    kind: 'stopped',
    title: label,
    since: Date.parse(updateTime),
    message: [
      `No process is at work on this run, and ${plural(left, 'task')} could go on.`,
      ...reasons,
    ].join('\n'),
    evidence: log?.replace(/^/gm, '    '),
    run: runOf(run),
    actions: ['resume', 'dismiss'],
  };
}

/** All that waits for a person, oldest first. */
export function needsOf(state: State): Need[] {
  const { journals, sessions } = state;
  const handled = new Map(state.handled.entries());
  const needs: Need[] = [];
  const taskSessions = new Set<string>();
  for (const { run, tasks } of journals.currentTasks()) {
    for (const id of run.report.tasks.flatMap((task) => task.sessions)) taskSessions.add(id);
    const own = tasks.flatMap((task) => taskNeed(state, run, task) ?? []);
    const left =
      tasks.filter(({ report }) => UNDER_WAY.includes(report.state)).length +
      own.filter(({ id }) => handled.get(id) === 'approved').length;
    needs.push(...own);
    if (left > 0 && runOf(run).isIdle) needs.push(stoppedNeed(run, left));
  }
  for (const view of sessions.all()) {
    const need = !taskSessions.has(view.row.sessionId) && sessionNeed(view);
    if (need) needs.push(need);
  }
  return needs.filter(({ id }) => !handled.has(id)).sort((a, b) => a.since - b.since);
}
