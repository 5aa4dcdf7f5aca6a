import {
  BranchSchema,
  KitError,
  PullNumberSchema,
  RepositorySchema,
} from '@jules-kit/core/internal';
import type { JulesClient, Session } from '@jules-kit/jules-client';
import * as z from 'zod';
import type { GitHub } from '../github/github.js';
import { isSameAccount } from '../pulls/logins.js';
import type { Pull } from '../pulls/pull.js';
import { readOpenPulls, readPulls } from '../pulls/read-pulls.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';
import { sessionsOfPulls } from '../pulls/sessions.js';

export const OpenPullsInputSchema = z.strictObject({
  repo: RepositorySchema,
  base: BranchSchema.optional().describe('Only pull requests into this branch'),
  numbers: z
    .array(PullNumberSchema)
    .max(1000)
    .optional()
    .describe('Exactly these pull requests, whoever made them and whatever their state or base'),
  labels: z
    .array(z.string().min(1))
    .default([])
    .describe('Only pull requests with all of these labels, whoever made them'),
  authors: z
    .array(z.string().min(1))
    .default([])
    .describe('Only pull requests by one of these accounts, such as dependabot[bot]'),
  anyAuthor: z.boolean().default(false).describe('Include pull requests that no session made'),
});

export interface SessionPull extends Pull {
  sessionId?: string;
  /** With what a status needs: pass it to `SessionWatcher.observe`. */
  session?: Session;
}

/**
 * A repository's open pull requests that sessions made, oldest first. Numbers, labels or
 * authors choose from anyone's instead, and numbers give the order.
 * Without a Jules client, no pull request has a session.
 */
export class ListOpenPullsHandler extends RepositoryHandler<
  typeof OpenPullsInputSchema,
  { pulls: SessionPull[] }
> {
  protected readonly schema = OpenPullsInputSchema;

  constructor(
    github: GitHub,
    private readonly jules?: JulesClient,
  ) {
    super(github);
  }

  protected async runIn(
    api: RepositoryApi,
    { base, numbers, labels, authors, anyAuthor }: z.output<typeof OpenPullsInputSchema>,
  ): Promise<{ pulls: SessionPull[] }> {
    const fromAnyone = anyAuthor || numbers !== undefined || labels.length + authors.length > 0;
    if (!this.jules && !fromAnyone) {
      throw new KitError('AUTH_MISSING', 'Only Jules can tell which pull requests are its own.', {
        suggestion: 'Set JULES_API_KEY, or choose pull requests by number, label or author.',
      });
    }
    const listed = await (numbers ? readNamed(api, numbers) : readOpenPulls(api, base));
    const pulls = listed.filter((pull) => hasLabels(pull, labels) && isByOneOf(pull, authors));
    const sessions = this.jules && (await sessionsOfPulls(this.jules, api, pulls));
    const all = pulls.map((pull): SessionPull => {
      const session = sessions?.get(pull.number);
      return session ? { ...pull, sessionId: session.id, session } : pull;
    });
    return { pulls: fromAnyone ? all : all.filter(({ session }) => session) };
  }
}

function hasLabels(pull: Pull, wanted: string[]): boolean {
  const names = new Set(pull.labels.map((name) => name.toLowerCase()));
  return wanted.every((name) => names.has(name.toLowerCase()));
}

function isByOneOf({ author = '' }: Pull, wanted: string[]): boolean {
  return wanted.length === 0 || wanted.some((login) => isSameAccount(login, author));
}

async function readNamed(api: RepositoryApi, numbers: number[]): Promise<Pull[]> {
  const found = await readPulls(api, numbers);
  return [...new Set(numbers)].map((number) => {
    const pull = found.get(number);
    if (pull) return pull;
    throw new KitError('NOT_FOUND', `Cannot find pull request #${number} in ${api.name}.`, {
      status: 404,
      suggestion: 'Check the number. A private repository also needs a token that can read it.',
    });
  });
}
