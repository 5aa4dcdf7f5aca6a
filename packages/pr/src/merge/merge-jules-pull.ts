import { KitError } from '@jules-kit/core';
import { isFinished, type JulesClient, SessionWatcher } from '@jules-kit/jules-client/internal';
import * as z from 'zod';
import { OwnRunSchema } from '../checks/own-run.js';
import type { GitHub } from '../github/github.js';
import type { Pull } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';
import { sessionsOfPulls } from '../pulls/sessions.js';
import { MergePullInputSchema, type MergeResult, mergePull } from './merge-pull.js';
import { requireNoObjection } from './no-objection.js';

export const MergeJulesPullInputSchema = MergePullInputSchema.omit({ base: true }).extend({
  force: z
    .boolean()
    .default(false)
    .describe(
      'Merge even if someone objects, a check fails, the gate holds it, no session made it or its session has not finished',
    ),
  ownRun: OwnRunSchema.optional().describe('The Actions job that asks, whose check does not count'),
});

export type MergedOrQueued = Extract<MergeResult, { outcome: 'merged' | 'queued' }>;

/** Throws to refuse a merge. Only the head of `pull` can be merged after it. */
export type MergeGate = (pull: Pull, signal?: AbortSignal) => Promise<void>;

const REFUSALS = {
  head_moved: ['HEAD_MOVED', 'Look at the new commits, then merge again.'],
  base_moved: ['BASE_MOVED', 'Try again.'],
  conflict: ['MERGE_CONFLICT', 'Resolve the conflict, or ask its session to.'],
  blocked: ['MERGE_BLOCKED', "Meet the repository's rule, then merge again."],
  closed: ['PULL_CLOSED', 'Reopen it first.'],
} as const;

/**
 * Merges a pull request that a finished session made, unless someone objects or a check fails.
 * Anything short of merged or queued fails.
 */
export class MergeJulesPullHandler extends RepositoryHandler<
  typeof MergeJulesPullInputSchema,
  MergedOrQueued
> {
  protected readonly schema = MergeJulesPullInputSchema;

  /** Only a forced merge works without a Jules client. */
  constructor(
    github: GitHub,
    private readonly jules?: JulesClient,
    private readonly gate?: MergeGate,
  ) {
    super(github);
  }

  protected async runIn(
    api: RepositoryApi,
    { number, force, ownRun, ...request }: z.output<typeof MergeJulesPullInputSchema>,
  ): Promise<MergedOrQueued> {
    // The head is read before the session, so that a push in between cannot be merged unseen.
    const pull = await api.pull(number);
    if (!force && pull.state === 'open') {
      await this.#requireFinishedSession(api, pull);
      await requireNoObjection(api, pull, ownRun);
      await this.gate?.(pull, api.signal);
    }
    const result = await mergePull(api, pull, request);
    if (result.outcome === 'merged' || result.outcome === 'queued') return result;
    const [code, suggestion] = REFUSALS[result.outcome];
    throw new KitError(code, `PR #${number} was not merged. ${result.message}`, {
      suggestion,
      recoverable: result.outcome === 'base_moved',
    });
  }

  async #requireFinishedSession(api: RepositoryApi, pull: Pull): Promise<void> {
    const { jules } = this;
    const session = jules && (await sessionsOfPulls(jules, api, [pull])).get(pull.number);
    if (!session) {
      throw new KitError(
        'NOT_A_JULES_PULL',
        `No session of this account made PR #${pull.number}.`,
        {
          suggestion: 'Check the number and the profile. To merge it anyway, use --force.',
        },
      );
    }
    const { row } = await new SessionWatcher(jules).observeOrThrow(session, { signal: api.signal });
    if (isFinished(row.status)) return;
    throw new KitError(
      'SESSION_WORKING',
      `Session ${session.id} has not finished (${row.stalled ? 'stalled' : row.status}) and may push to PR #${pull.number} again.`,
      { recoverable: true, suggestion: 'Wait for it. To merge anyway, use --force.' },
    );
  }
}
