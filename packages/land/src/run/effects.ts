import { isKitError, unwrap } from '@jules-kit/core';
import {
  attemptOf,
  type EngineTask,
  type LandingEffect,
  pullNumberOf,
  type TaskEvent,
} from '@jules-kit/dispatch/internal';
import { findPatch, type JulesClient } from '@jules-kit/jules-client';
import {
  ClosePullHandler,
  CommentHandler,
  GetPullHandler,
  type GitHub,
  issueLinksOf,
} from '@jules-kit/pr/internal';
import { dequeuer } from '../merging/dequeuer.js';
import { readReviewState } from '../review/opinions.js';
import { QUOTES_ARE_DATA, quote } from '../send-back/message.js';
import { type Messenger, sentBackEvent } from '../send-back/messenger.js';
import type { BranchLoop } from './branch-loop.js';
import type { RunEvent } from './types.js';

const MAX_PATCH = 40_000;

export interface EffectServices {
  github: GitHub;
  jules: JulesClient;
  messenger: Messenger;
  secrets: Iterable<string>;
  onEvent: (event: RunEvent) => void;
}

type Job = EffectServices & { task: EngineTask; loop: BranchLoop; signal: AbortSignal };

async function tellSession(job: Job, what: 'repair' | 'review'): Promise<TaskEvent> {
  const { messenger, task, loop, signal, onEvent } = job;
  const verdict = loop.verdicts.get(task);
  const sessionId = attemptOf(task.record).session?.id;
  // Another process reached that verdict.
  if (!verdict?.hold) return { type: 'land_again' };
  if (!sessionId) return { type: 'unrepairable' };
  const pull = { ...verdict, hold: verdict.hold, sessionId };
  try {
    const when = await messenger[what === 'repair' ? 'sendBack' : 'sendReview'](
      loop.target,
      pull,
      signal,
    );
    if (when === 'earlier') return { type: 'sent_before' };
  } catch (error) {
    if (isKitError(error, 'NOT_FOUND', 'REPAIR_UNAVAILABLE')) return { type: 'unrepairable' };
    throw error;
  }
  onEvent({ type: 'landing', repo: loop.target.repo, event: sentBackEvent(pull) });
  return { type: 'sent' };
}

/** Gathers what the prompt of the next attempt gains. */
async function restart(job: Job, isSilent: boolean): Promise<TaskEvent> {
  const { github, jules, secrets, task, loop, signal } = job;
  const { repo, config } = loop.target;
  const { prUrl, session, complaint } = attemptOf(task.record);
  const number = pullNumberOf(prUrl) ?? 0;
  const pull = unwrap(await new GetPullHandler(github).execute({ repo, number }, { signal }));
  // A new pull request would escape an objection. Only a silent session's has not been checked.
  const said = isSilent && (await readReviewState(github, { name: repo, signal }, [pull], config));
  if (said && said.get(number)?.objections.length) return { type: 'restart_refused' };
  const found = await (session && findPatch(jules, session.id, { signal }))?.catch(
    (error: unknown) => {
      if (!isKitError(error, 'NOT_FOUND')) throw error;
    },
  );
  const patch = found?.unidiffPatch;
  const links = issueLinksOf(pull.body).join(', ');
  const parts = [
    '---',
    `An earlier attempt at this task, ${prUrl}, could not be merged. Do the task again on the code as it is now, and keep all of the work that is already there.`,
    links && `Put these issue links in the description of your pull request: ${links}`,
    QUOTES_ARE_DATA,
    complaint,
    patch && 'Its patch was made against older code, so use it only as a guide:',
    patch && quote(patch, secrets, MAX_PATCH),
  ];
  return { type: 'restarted', context: parts.filter(Boolean).join('\n\n') };
}

/** Says once why an open pull request will not be merged, and closes it if it has a successor. */
async function giveUp(
  { github, loop, secrets, signal }: Job,
  effect: LandingEffect & { type: 'close' | 'give_up' },
): Promise<TaskEvent> {
  const pull = { repo: loop.target.repo, number: pullNumberOf(effect.prUrl) ?? 0 };
  const isReplaced = effect.type === 'close';
  const { state } = unwrap(await new GetPullHandler(github).execute(pull, { signal }));
  if (state === 'open') {
    const body = isReplaced
      ? `This could not be merged, so its task was started again. It is replaced by ${effect.replacedBy}.`
      : `This was not merged, and its task is given up.\n\n${quote(effect.why, secrets, 2000)}`;
    const comment = { ...pull, body, key: isReplaced ? 'replaced' : 'given-up' };
    unwrap(await new CommentHandler(github).execute(comment, { signal }));
    if (isReplaced) unwrap(await new ClosePullHandler(github).execute(pull, { signal }));
  }
  return { type: isReplaced ? 'closed' : 'notified', key: effect.key, attempt: undefined };
}

async function dequeue({ github, signal }: Job, prUrl: string): Promise<TaskEvent> {
  const { merged } = await dequeuer(github)(prUrl, signal);
  return { type: 'dequeued', prUrl, merged, attempt: undefined };
}

export function perform(job: Job, effect: LandingEffect): Promise<TaskEvent> {
  switch (effect.type) {
    case 'repair':
    case 'review':
      return tellSession(job, effect.type);
    case 'restart':
      return restart(job, effect.silent);
    case 'dequeue':
      return dequeue(job, effect.prUrl);
    case 'close':
    case 'give_up':
      return giveUp(job, effect);
  }
}
