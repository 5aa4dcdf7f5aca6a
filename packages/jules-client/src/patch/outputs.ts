import type { ChangeSet, PullRequestOutput, Session } from '../api/resources.js';

export type SessionPullRequest = PullRequestOutput & { url: string };

/** Every pull request that a session's outputs name, oldest first. */
export function pullRequestsOf(session: Pick<Session, 'outputs'>): SessionPullRequest[] {
  return (session.outputs ?? []).flatMap(({ pullRequest }) =>
    pullRequest?.url ? [{ ...pullRequest, url: pullRequest.url }] : [],
  );
}

export function pullRequestOf(session: Pick<Session, 'outputs'>): SessionPullRequest | undefined {
  return pullRequestsOf(session).at(-1);
}

export function outputChangeSetsOf(session: Pick<Session, 'outputs'>): ChangeSet[] {
  return (session.outputs ?? []).flatMap(({ changeSet }) => (changeSet ? [changeSet] : []));
}
