import { type ExecuteOptions, Handler, invalid, KitError, unwrap } from '@jules-kit/core/internal';
import { HostedRepository, type HostOptions } from '@jules-kit/merge-conflict';
import { GetPullHandler, type GitHub, PullInputSchema } from '@jules-kit/pr/internal';
import * as z from 'zod';
import type { ChangePreview, HoldObjection } from '../land/types.js';
import { fetchPulls } from '../plan/fetch-pulls.js';
import { postApproval } from './approval.js';
import { Inspector } from './inspector.js';
import { type ReviewState, readReviewState } from './opinions.js';
import { previewOf } from './preview.js';

export const ApproveInputSchema = PullInputSchema.extend({
  head: z
    .string()
    .regex(/^[0-9a-f]{7,64}$/, { error: 'Expected a commit id of at least 7 characters' })
    .optional()
    .describe('Approve only if the head is still this commit'),
});

export interface ApproveOptions extends HostOptions {
  /** Awaited before the approval is given. Throw to stop. */
  beforeApprove?: (preview: ChangePreview) => Promise<void> | void;
}

export interface ApproveData extends ChangePreview {
  approvedBy: string;
  /** These still hold it. Only those who raised them can lift them. */
  objections: HoldObjection[];
}

/** Lets a pull request through the gate, for the lines that it has now. */
export class ApproveHandler extends Handler<typeof ApproveInputSchema, ApproveData> {
  protected readonly schema = ApproveInputSchema;

  constructor(
    private readonly github: GitHub,
    private readonly options: ApproveOptions = {},
  ) {
    super();
  }

  protected async run(
    { repo, number, head = '' }: z.output<typeof ApproveInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<ApproveData> {
    const { github, options } = this;
    const pull = unwrap(await new GetPullHandler(github).execute({ repo, number }, { signal }));
    const { headSha, state } = pull;
    if (state !== 'open') throw invalid(`#${number} is ${state}, so there is nothing to approve.`);
    if (!headSha.startsWith(head)) {
      throw new KitError('HEAD_MOVED', `The head of #${number} is now ${headSha.slice(0, 12)}.`, {
        suggestion: 'Look at it again before you approve it.',
      });
    }
    const host = new HostedRepository(github, repo, options, signal);
    const base = await host.branch(pull.baseRef);
    const { preview, config } = await host.withClone(async (git) => {
      await fetchPulls(git, base, [pull]);
      const inspector = await Inspector.open(git, base, [headSha]);
      return { preview: await previewOf(git, inspector, pull), config: inspector.config };
    });
    await options.beforeApprove?.(preview);

    const read = async (): Promise<ReviewState | undefined> =>
      (await readReviewState(github, host, [pull], config)).get(number);
    const approverIn = (opinions?: ReviewState): string | undefined =>
      opinions?.approvals.find(({ by, commit }) => by === 'command' && commit === headSha)?.author;
    let opinions = await read();
    if (!approverIn(opinions)) {
      await postApproval(github, pull, signal);
      opinions = await read();
    }
    const approvedBy = approverIn(opinions);
    if (approvedBy) return { ...preview, approvedBy, objections: opinions?.objections ?? [] };
    throw new KitError(
      'AUTH_FAILED',
      `The approval of #${number} was posted, but does not count.`,
      {
        suggestion:
          'Use the token of a person with write access. An App or a workflow cannot approve.',
      },
    );
  }
}
