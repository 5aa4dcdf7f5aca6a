import { parsePullRequestUrl, repositoryName, unwrap } from '@jules-kit/core/internal';
import type { Dequeuer } from '@jules-kit/dispatch';
import { DequeuePullHandler, type GitHub } from '@jules-kit/pr';

/** Lets a cancel take its pull requests out of GitHub's merge queue. */
export function dequeuer(github: GitHub): Dequeuer {
  return async (prUrl, signal) => {
    const pull = parsePullRequestUrl(prUrl);
    if (!pull) return { merged: false };
    const request = { repo: repositoryName(pull), number: pull.number };
    const { state } = unwrap(await new DequeuePullHandler(github).execute(request, { signal }));
    return { merged: state === 'merged' };
  };
}
