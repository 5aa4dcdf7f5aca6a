import {
  KitError,
  MAX_TIMER_MS,
  oneLine,
  recode,
  shortDuration,
  unwrap,
} from '@jules-kit/core/internal';
import {
  activityText,
  type FollowedSession,
  FollowSessionHandler,
  type JulesClient,
  type Session,
  sessionUrl,
  type TailEvent,
} from '@jules-kit/jules-client/internal';
import { commandText, type Context, EXIT, statusText, style, wrap } from '@jules-kit/terminal';
import * as z from 'zod';
import { fieldLines, indented, titleText } from '../fields.js';
import { adviceFor, briefLines, correctionOf, stateText } from './text.js';

const DEFAULT_POLL_SECONDS = 5;
const BACKLOG = 20;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 120;

export const SecondsSchema = z
  .number()
  .min(0)
  .max(Math.floor(MAX_TIMER_MS / 1000));

export const PollIntervalSchema = SecondsSchema.default(DEFAULT_POLL_SECONDS).describe(
  'Seconds between polls, at least 1',
);

export interface Following {
  /** What is known of the session already: at least its id. */
  session: Session;
  pollInterval: number;
  timeout?: number | undefined;
  until: 'ended' | 'person_needed';
}

/** Activities on stderr as they come, above a status line on a terminal. */
async function showProgress({
  out,
}: Context): Promise<{ onEvent: (event: TailEvent) => void; stop: () => void }> {
  const live = await out.live();
  const started = Date.now();
  let status = statusText({ status: 'running' });
  const draw = (): void => {
    const elapsed = Date.now() - started;
    const frame = SPINNER[Math.floor(elapsed / FRAME_MS) % SPINNER.length];
    live.text(
      `${frame} ${status} ${style.dim(`${shortDuration(elapsed)}, Ctrl-C stops watching`)}`,
    );
  };
  const timer = setInterval(draw, FRAME_MS);
  const onEvent = (event: TailEvent): void => {
    if (event.type === 'status') status = statusText(event.session);
    else if (event.type === 'error') out.warn(`${event.error.message} Still watching.`);
    else if (activityText(event.activity) || !event.activity.progressUpdated) {
      const who = event.activity.userMessaged ? 'You: ' : '';
      out.note(briefLines(event.activity, out.widthOf(out.stderr), (words) => who + words));
    }
  };
  const stop = (): void => {
    clearInterval(timer);
    live.clear();
  };
  return { onEvent, stop };
}

function report(
  known: Session,
  { session: row, state: present, outputs, timedOut, failure }: FollowedSession,
  context: Context,
): void {
  const {
    state = present ?? known.state ?? 'STATE_UNSPECIFIED',
    title = known.title,
    url = sessionUrl(known),
  } = row ?? {};
  if (context.json) {
    const { status, outcome, stalled, attention, lastActivity, prUrl = null } = row ?? {};
    const interrupted = failure?.code === 'ABORTED';
    const truth = { status, outcome, stalled, attention, lastActivity };
    return context.out.json({
      sessionId: known.id,
      state,
      title,
      prUrl,
      outputs,
      url,
      ...truth,
      timedOut,
      interrupted,
    });
  }
  const fields = fieldLines({
    ID: known.id,
    Title: titleText(title),
    State: stateText(state),
    Status: row && correctionOf(row),
    Reason: row?.status === 'failed' ? oneLine(row.lastActivity, 500) : undefined,
    PR: row?.prUrl,
    URL: url,
  });
  const question =
    row?.status === 'awaiting_user_feedback' && wrap(indented(row.lastActivity), context.out.width);
  context.out.note('');
  context.out.line([fields, question, row && adviceFor(row, context)].filter(Boolean).join('\n\n'));
}

/** Follows a session and always reports where it stands. Resolves to the exit code. */
export async function followSession(
  client: JulesClient,
  following: Following,
  context: Context,
): Promise<number> {
  const { session: known, pollInterval, timeout, until } = following;
  const progress = context.json ? undefined : await showProgress(context);
  const input = {
    sessionId: known.id,
    intervalMs: Math.max(1000, Math.round((pollInterval || DEFAULT_POLL_SECONDS) * 1000)),
    timeoutMs: timeout ? Math.ceil(timeout * 1000) : undefined,
    backlog: known.state ? undefined : BACKLOG,
    outputs: context.json,
    until,
  };
  const result = await new FollowSessionHandler(client).execute(input, {
    signal: context.signal,
    onEvent: progress?.onEvent,
  });
  progress?.stop();
  const followed = unwrap(result);
  const { session: row, failure, timedOut } = followed;
  if (failure && !row && !known.state) throw KitError.from(failure);
  report(known, followed, context);

  const suggestion = `The session was not stopped.\nRun: ${commandText(context, `sessions watch ${known.id}`)}`;
  if (failure)
    throw recode(KitError.from(failure), failure.code, `Stopped following session ${known.id}. `, {
      suggestion,
    });
  if (timedOut)
    throw new KitError('TIMEOUT', `Session ${known.id} has not ended after ${timeout} s.`, {
      suggestion,
    });
  return row?.status === 'failed' || row?.status === 'cancelled' ? EXIT.failed : EXIT.done;
}
