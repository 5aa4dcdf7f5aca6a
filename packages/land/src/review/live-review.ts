import { digest } from '@jules-kit/core/internal';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import type { GitHub, Pull } from '@jules-kit/pr';
import type { Reviewer } from '../land/types.js';
import { postApproval } from './approval.js';
import type { Inspector } from './inspector.js';
import type { ReviewState } from './opinions.js';
import { previewOf } from './preview.js';

/** Asks the person who is there about each change, once for each head. */
export class LiveReview {
  readonly #answers = new Map<string, Partial<ReviewState>>();

  constructor(
    private readonly github: GitHub,
    private readonly reviewer: Reviewer,
  ) {}

  /** What GitHub has, with what the person said. That counts whoever owns the token. */
  addTo(opinions: ReviewState, { url, headSha }: Pull): ReviewState {
    const said = this.#answers.get(digest(url, headSha)) ?? {};
    return {
      approvals: [...opinions.approvals, ...(said.approvals ?? [])],
      objections: [...opinions.objections, ...(said.objections ?? [])],
      reviewComments: [...opinions.reviewComments, ...(said.reviewComments ?? [])],
    };
  }

  /** Resolves to whether the answer changes anything. */
  async ask(host: HostedRepository, inspector: Inspector, pull: Pull): Promise<boolean> {
    const key = digest(pull.url, pull.headSha);
    if (this.#answers.has(key)) return false;
    const preview = await host.withClone((git) => previewOf(git, inspector, pull));
    const answer = await this.reviewer(preview, host.signal);
    this.#answers.set(key, {});
    if (answer === 'skip') return false;
    if (answer === 'merge') {
      await postApproval(this.github, pull, host.signal);
      this.#answers.set(key, {
        approvals: [{ author: 'you', commit: pull.headSha, by: 'command' }],
      });
      return true;
    }
    const body = answer.sendBack;
    this.#answers.set(key, {
      objections: [{ kind: 'sent_back', message: 'was turned down in your review' }],
      reviewComments: [{ id: digest(key, body), body }],
    });
    return true;
  }
}
