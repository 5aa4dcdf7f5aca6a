import { repositoryName } from '@jules-kit/core/internal';
import type { Activity, ChangeSet, Session, Source } from '@jules-kit/jules-client/internal';
import type { HostedRepository } from '@jules-kit/pr';
import type { Phase, Work } from '../session/state.js';
import type { StoredActivity } from '../store/activity-log.js';
import type { StoredSession } from '../store/stored-session.js';

const STATES: Record<Phase['name'], string> = {
  queued: 'QUEUED',
  working: 'IN_PROGRESS',
  testing: 'IN_PROGRESS',
  delivering: 'IN_PROGRESS',
  awaiting_approval: 'AWAITING_PLAN_APPROVAL',
  awaiting_reply: 'AWAITING_USER_FEEDBACK',
  completed: 'COMPLETED',
  failed: 'FAILED',
};

function timestamp(micros: number): string {
  const belowMs = String(micros % 1000).padStart(3, '0');
  return new Date(Math.floor(micros / 1000)).toISOString().replace('Z', `${belowMs}Z`);
}

export const sourceName = (repo: string): string => `sources/github/${repo}`;
export const activityId = (micros: number): string => micros.toString(16).padStart(32, '0');

/** An archived session reads as paused only once its agent has really stopped. */
export function stateOf({ state: { phase, archived } }: StoredSession): string {
  const state = STATES[phase.name];
  return archived && /^(?:QUEUED|AWAITING)/.test(state) ? 'PAUSED' : state;
}

function changeSet(stored: StoredSession, work: Pick<Work, 'base' | 'head'>): ChangeSet {
  const { source, title } = stored.state;
  return {
    source: source && sourceName(source.repo),
    gitPatch: {
      get unidiffPatch() {
        return stored.patchOf(work);
      },
      // Nobody else has the empty commit that a session without a repository starts from.
      baseCommitId: source && work.base,
      suggestedCommitMessage: title,
    },
  };
}

export function sessionResource(stored: StoredSession, origin: string): Session {
  const { id, title, archived, source, work, pulls, createdAt } = stored.state;
  const { timeMs: _time, ...usage } = stored.state.usage;
  // Google's SDK takes the first pull request, and ours the last: only the latest is listed.
  const latest = pulls.slice(-1).map(({ number: _number, ...pullRequest }) => ({ pullRequest }));
  return {
    name: `sessions/${id}`,
    id,
    title,
    get prompt() {
      return stored.prompt;
    },
    state: stateOf(stored),
    archived,
    url: `${origin}/session/${id}`,
    createTime: timestamp(createdAt),
    updateTime: timestamp(stored.updatedAt),
    sourceContext: source && {
      source: sourceName(source.repo),
      githubRepoContext: { startingBranch: source.startingBranch },
      workingBranch: source.workingBranch,
      environmentVariablesEnabled: source.environmentVariablesEnabled,
    },
    outputs: [...(work?.hasPatch ? [{ changeSet: changeSet(stored, work) }] : []), ...latest],
    usage: Object.values(usage).some(Boolean) ? usage : undefined,
  };
}

export function activityResource(
  stored: StoredSession,
  { time, body, work }: StoredActivity,
): Activity {
  const id = activityId(time);
  return {
    name: `sessions/${stored.state.id}/activities/${id}`,
    id,
    createTime: timestamp(time),
    ...body,
    ...(work && { artifacts: [{ changeSet: changeSet(stored, work) }] }),
  };
}

export function sourceResource(repository: HostedRepository, branches: string[]): Source {
  const { owner, repo, isPrivate, defaultBranch } = repository;
  return {
    name: sourceName(repositoryName(repository)),
    id: `github/${repositoryName(repository)}`,
    githubRepo: {
      owner,
      repo,
      isPrivate,
      defaultBranch: { displayName: defaultBranch },
      branches: branches.map((displayName) => ({ displayName })),
    },
  };
}
