import {
  invalid,
  parsePullRequestUrl,
  parseRepository,
  repositoryKey,
  repositoryName,
} from '@jules-kit/core/internal';
import type { GitHub } from '@jules-kit/pr';
import { type Context, style } from '@jules-kit/terminal';
import * as z from 'zod';
import { RepoFlagSchema, resolveRepo } from '../checkout.js';

const NUMBER = /^#?([1-9]\d{0,8})$/;

export const PullArgsSchema = z.object({
  prNumber: z
    .string()
    .refine((text) => NUMBER.test(text) || parsePullRequestUrl(text) !== undefined, {
      error: "Expected a pull request's number or URL",
    })
    .describe("The pull request's number or URL"),
  repo: RepoFlagSchema.describe('Repository, required with a number; . is this checkout'),
});

export interface PullTarget {
  /** `owner/repo`. */
  repo: string;
  number: number;
}

export async function pullTarget(
  args: z.output<typeof PullArgsSchema>,
  github: GitHub,
  context: Context,
): Promise<PullTarget> {
  const repo = await resolveRepo(args.repo, context);
  const given = repo === undefined ? undefined : parseRepository(repo);
  const inUrl = parsePullRequestUrl(args.prNumber);
  if (!inUrl) {
    if (!given) throw invalid('--repo is required.', 'Give owner/repo, or . for this checkout.');
    return { repo: repositoryName(given), number: Number(args.prNumber.replace('#', '')) };
  }
  if (given && repositoryKey(given) !== repositoryKey(inUrl)) {
    throw invalid(
      `The URL is of ${repositoryName(inUrl)}, but --repo says ${repositoryName(given)}.`,
    );
  }
  const { host } = new URL(github.serverUrl);
  if (!URL.canParse(args.prNumber) || new URL(args.prNumber).host !== host) {
    throw invalid(`The URL is not on ${host}.`, 'For another GitHub, set GITHUB_SERVER_URL.');
  }
  return { repo: repositoryName(inUrl), number: inUrl.number };
}

const COLOUR_OF_STATE: Record<string, (text: string) => string> = {
  open: style.green,
  merged: style.magenta,
  closed: style.red,
};

export function pullStateText(state: string, width = 0): string {
  return (
    (COLOUR_OF_STATE[state] ?? style.yellow)(state) + ' '.repeat(Math.max(0, width - state.length))
  );
}
