import { attempt, type Failure, invalid, KitError, unwrap } from '@jules-kit/core/internal';
import { TASK_LIMITS } from '@jules-kit/dispatch/internal';
import { ApproveHandler } from '@jules-kit/land';
import { connectGitHub, optionsOf } from '@jules-kit/services/internal';
import * as z from 'zod';
import type { State } from '../state/state.js';
import { type Need, needsOf } from '../views/needs.js';
import { continueRun, retryTasks, stopRun } from './runs.js';
import { applyToSession } from './sessions.js';

export const NeedsActionSchema = z.strictObject({
  action: z.enum(['approve', 'message', 'retry', 'resume', 'cancel', 'dismiss']),
  /** `head` is the commit whose diff was shown. */
  needs: z
    .array(z.strictObject({ id: z.string(), head: z.string().optional() }))
    .min(1)
    .max(TASK_LIMITS.count),
  text: z.string().default(''),
});

type Input = z.output<typeof NeedsActionSchema>;

export interface Outcome {
  id: string;
  error?: Failure;
}

async function approvePull(state: State, { id, pull }: Need, shown?: string): Promise<void> {
  const { context, handled, signal } = state;
  const head = shown ?? pull?.head;
  if (!pull || !head) throw invalid('Look at the pull request before you approve it.');
  const handler = new ApproveHandler(await connectGitHub(context), await optionsOf(context));
  unwrap(await handler.execute({ repo: pull.repo, number: pull.number, head }, { signal }));
  // The task shows the approval only after the next landing, so the need is hidden until then.
  handled.set(id, 'approved');
}

/** `group` is one need, or for a retry or a cancel, those of one run. */
async function perform(
  state: State,
  { action, needs, text }: Input,
  group: Need[],
): Promise<unknown> {
  const [need] = group as [Need];
  const { id, kind, run, sessionId = '' } = need;
  const tasks = group.flatMap(({ task }) => task ?? []);
  switch (action) {
    case 'dismiss':
      return state.handled.set(id, 'dismissed');
    case 'resume':
      return continueRun(state, run?.id ?? '');
    case 'retry':
      return retryTasks(state, run?.id ?? '', tasks);
    case 'cancel': {
      if (!run) return applyToSession(state, { action, sessionId, text });
      const { error } =
        (await stopRun(state, run.id, tasks)).sessions.find((one) => one.error) ?? {};
      if (error) throw KitError.from(error);
      return undefined;
    }
    case 'approve':
    case 'message':
      if (action === 'approve' && kind === 'hold')
        return approvePull(state, need, needs.find((one) => one.id === id)?.head);
      return applyToSession(state, { action, sessionId, text });
  }
}

/** Applies one action to several needs. Each has its own outcome. */
export async function applyToNeeds(state: State, input: Input): Promise<Outcome[]> {
  const { action } = input;
  const ids = new Set(input.needs.map(({ id }) => id));
  const current = (): Need[] => needsOf(state).filter(({ id }) => ids.has(id));
  // Someone may have answered meanwhile, and the agent may have asked something else since.
  if (action !== 'dismiss')
    await state.sessions.read(
      current().flatMap(({ sessionId }) => sessionId ?? []),
      state.signal,
    );

  const errors = new Map<string, Failure | undefined>();
  const gone: Failure = {
    code: 'NEED_GONE',
    message: 'That has changed or was dealt with meanwhile, so nothing was done.',
    recoverable: false,
  };
  for (const id of ids) errors.set(id, gone);
  const groups = new Map<string, Need[]>();
  for (const need of current()) {
    const name = ((action === 'retry' || action === 'cancel') && need.run?.id) || need.id;
    if (need.actions.includes(action)) groups.set(name, [...(groups.get(name) ?? []), need]);
    else
      errors.set(need.id, {
        code: 'VALIDATION',
        message: `There is nothing to ${action} there.`,
        recoverable: false,
      });
  }
  for (const group of groups.values()) {
    const done = await attempt(() => perform(state, input, group));
    for (const { id } of group) errors.set(id, done.success ? undefined : done.error);
  }
  return [...errors].map(([id, error]) => ({ id, error }));
}
