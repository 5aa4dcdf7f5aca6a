import type * as z from 'zod';
import { isLostReply } from '../github/errors.js';
import { type Pull, PullInputSchema, toPull } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';

const MAX_TRIES = 3;

/** Closes a pull request and keeps its branch. One that is merged or closed is given as it is. */
export class ClosePullHandler extends RepositoryHandler<typeof PullInputSchema, Pull> {
  protected readonly schema = PullInputSchema;

  protected async runIn(
    api: RepositoryApi,
    { number }: z.output<typeof PullInputSchema>,
  ): Promise<Pull> {
    for (let tries = 1; ; tries++) {
      const pull = await api.pull(number);
      if (pull.state !== 'open') return pull;
      try {
        const request = { ...api.scope, pull_number: number, state: 'closed' } as const;
        return toPull((await api.octokit.pulls.update(request)).data);
      } catch (error) {
        if (!isLostReply(error) || tries === MAX_TRIES) throw error;
        await api.pause(tries);
      }
    }
  }
}
