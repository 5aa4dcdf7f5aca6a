import { BranchSchema, isKitError, RepositorySchema, recode } from '@jules-kit/core/internal';
import * as z from 'zod';
import { isLostReply } from '../github/errors.js';
import { type Pull, toPull } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';
import { pullsOfBranch } from './find-pull.js';

const MAX_TRIES = 3;

export const OpenPullInputSchema = z.strictObject({
  repo: RepositorySchema,
  head: BranchSchema.describe('The branch with the change, in the same repository'),
  base: BranchSchema.describe('The branch to merge it into'),
  title: z.string().trim().min(1).max(256).describe('The title'),
  body: z.string().max(65_536).default('').describe('The description, in Markdown'),
});

type OpenPullInput = z.output<typeof OpenPullInputSchema>;

/** The branch's open pull request, or else one that was opened since `since` and has ended. */
async function findPull(
  api: RepositoryApi,
  { head, base }: OpenPullInput,
  since: number,
): Promise<Pull | undefined> {
  const pulls = await pullsOfBranch(api, head);
  const open = pulls.filter(({ state }) => state === 'open');
  return (
    open.find(({ baseRef }) => baseRef === base) ??
    open[0] ??
    pulls.find(({ createdAt }) => Date.parse(createdAt) >= Math.floor(since / 1000) * 1000)
  );
}

/** Opens a branch's pull request, or gives the open one. GitHub refuses a second, so a resend is safe. */
export class OpenPullHandler extends RepositoryHandler<typeof OpenPullInputSchema, Pull> {
  protected readonly schema = OpenPullInputSchema;

  protected async runIn(api: RepositoryApi, input: OpenPullInput): Promise<Pull> {
    const startedAt = api.github.clock.now();
    let replyWasLost = false;
    for (let tries = 1; ; tries++) {
      try {
        return toPull((await api.octokit.pulls.create({ ...input, ...api.scope })).data);
      } catch (error) {
        const isRefused = isKitError(error) && error.status === 422;
        if (!isRefused && !isLostReply(error)) throw error;
        replyWasLost ||= !isRefused;
        const found = await findPull(api, input, replyWasLost ? startedAt : Infinity);
        if (found) return found;
        // The list can trail a pull request that has only just been opened.
        if (isRefused && !/already exists/i.test(error.message)) throw error;
        if (tries === MAX_TRIES) {
          throw recode(error, 'OUTCOME_UNKNOWN', 'The pull request has not appeared. ', {
            recoverable: true,
            suggestion: 'Try again: GitHub opens no second one for the same branches.',
          });
        }
        await api.pause(tries);
      }
    }
  }
}
