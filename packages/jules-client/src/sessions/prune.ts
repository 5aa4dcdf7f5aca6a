import {
  type ExecuteOptions,
  Handler,
  invalid,
  RepositorySchema,
  repositoryKey,
} from '@jules-kit/core/internal';
import * as z from 'zod';
import { FIELDS, withoutPatches } from '../api/masks.js';
import type { Session } from '../api/resources.js';
import { millisOf } from '../api/timestamps.js';
import type { JulesClient } from '../client.js';
import { findReference } from '../once/reference.js';
import { claimedStatus, isFinished } from '../status/derive-status.js';
import type { SessionRow } from '../status/session-row.js';
import { SessionWatcher } from '../watch/watcher.js';
import {
  inRepository,
  MomentSchema,
  momentOf,
  StateSchema,
  sessionRepository,
  stateOf,
} from './select.js';

export const PruneInputSchema = z.object({
  state: z
    .array(StateSchema)
    .optional()
    .describe('Sessions in this state, repeatable; default: COMPLETED and FAILED'),
  olderThan: MomentSchema.optional().describe('Sessions created before: 30d, 12h or a date'),
  merged: z
    .boolean()
    .default(false)
    .describe('Sessions that are merged or superseded; merged branches are deleted'),
  keepBranches: z.boolean().default(false).describe('With --merged, delete no branch'),
  repo: RepositorySchema.optional().describe('Only sessions of this repository'),
});

export interface PruneEntry {
  sessionId: string;
  state: string;
  title?: string;
  createTime?: string;
  /** The newest session for its task, if it was chosen because that one took its place. */
  supersededBy?: string;
}

/** The head branch of a merged pull request. */
export interface BranchEntry {
  repo: string;
  branch: string;
  /** The head that was merged. */
  sha: string;
  prUrl: string;
}

export interface BranchPlan {
  deleteBranches: BranchEntry[];
  keptBranches: (BranchEntry & { reason: string })[];
}

export interface PrunePlan extends BranchPlan {
  /** Newest first. */
  archive: PruneEntry[];
  /** They match, and their state says that they have ended, but they have not. */
  kept: (PruneEntry & { reason: string })[];
}

/** Keeps the sessions that have pull requests, all of them merged. */
export type MergedFilter = (sessions: Session[], signal?: AbortSignal) => Promise<Session[]>;

/** What pruning asks of GitHub. `PullPruner` of `@jules-kit/pr` is one. */
export interface PruneLookups {
  merged: MergedFilter;
  /** Keeps the sessions whose pull requests, if any, are all known to be closed or merged. */
  withoutOpenPulls(sessions: Session[], signal?: AbortSignal): Promise<Session[]>;
  /** The branches that are left of these sessions' merged pull requests. */
  branches(sessions: Session[], signal?: AbortSignal): Promise<BranchPlan>;
}

function noBranches(): BranchPlan {
  return { deleteBranches: [], keptBranches: [] };
}

function repoOf(session: Session): string {
  const repository = sessionRepository(session);
  return repository ? repositoryKey(repository) : '';
}

/** An old or superseded session that waits for a person has been given up; one at work has not. */
function reasonToKeep(
  { status, stalled, error }: SessionRow,
  isGivenUp: boolean,
): string | undefined {
  if (status === 'error') return `its status could not be read: ${error}`;
  if (status === 'running' && !stalled) return 'it is working again';
  return isFinished(status) || isGivenUp
    ? undefined
    : `it needs a person (${stalled ? 'stalled' : status})`;
}

function entryOf(session: Session): PruneEntry {
  return {
    sessionId: session.id,
    state: stateOf(session),
    title: session.title,
    createTime: session.createTime,
  };
}

/** Chooses the sessions that meet every given condition. It changes nothing. */
export class PlanPruneHandler extends Handler<typeof PruneInputSchema, PrunePlan> {
  protected readonly schema = PruneInputSchema;

  readonly #github: PruneLookups | undefined;

  /** With only a `MergedFilter`, it plans for neither superseded sessions nor branches. */
  constructor(
    private readonly client: JulesClient,
    github?: PruneLookups | MergedFilter,
  ) {
    super();
    this.#github =
      typeof github === 'function'
        ? { merged: github, withoutOpenPulls: async () => [], branches: async () => noBranches() }
        : github;
  }

  protected async run(
    input: z.output<typeof PruneInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<PrunePlan> {
    const { state, olderThan, merged, keepBranches, repo } = input;
    if (!state && !olderThan && !merged) {
      throw invalid(
        'Nothing says which sessions to archive.',
        'Give --state, --older-than or --merged.',
      );
    }
    const github = merged ? this.#github : undefined;
    if (merged && !github) throw invalid('Pruning by merged pull requests needs GitHub.');
    const states = new Set<string>(state ?? ['COMPLETED', 'FAILED']);
    const before = olderThan && momentOf(olderThan, this.client.clock.now());
    const isOld = (session: Session): boolean =>
      typeof before === 'number' && (millisOf(session.createTime) || Infinity) < before;
    const inRepo = inRepository(repo);

    const { sessions, supersededBy } = await this.#list(merged, signal);
    const matching = sessions.filter(
      (session) =>
        states.has(stateOf(session)) && inRepo(session) && (!olderThan || isOld(session)),
    );
    const active = matching.filter(({ archived }) => !archived);
    const idsOf = (some: Session[]): Set<string> => new Set(some.map(({ id }) => id));
    const chosen = idsOf(github ? await github.merged(active, signal) : active);
    const replaced = active.filter(({ id }) => supersededBy.has(id) && !chosen.has(id));
    const superseded = idsOf((await github?.withoutOpenPulls(replaced, signal)) ?? []);

    const watcher = new SessionWatcher(this.client);
    const checked = await Promise.all(
      active
        .filter(({ id }) => chosen.has(id) || superseded.has(id))
        .map(async (session) => {
          const view =
            isFinished(claimedStatus(session)) && (await watcher.observe(session, { signal }));
          watcher.forget(session.id);
          const later = superseded.has(session.id) && supersededBy.get(session.id);
          const entry = { ...entryOf(session), ...(later && { supersededBy: later }) };
          return {
            entry,
            reason: view && reasonToKeep(view.row, Boolean(later) || isOld(session)),
          };
        }),
    );
    const archive = checked.flatMap(({ entry, reason }) => (reason ? [] : [entry]));
    const kept = checked.flatMap(({ entry, reason }) => (reason ? [{ ...entry, reason }] : []));
    if (!github || keepBranches) return { archive, kept, ...noBranches() };

    const leaving = new Set(archive.map(({ sessionId }) => sessionId));
    const isDone = ({ id, archived }: Session): boolean => archived === true || leaving.has(id);
    const branches = await github.branches(matching.filter(isDone), signal);
    const staying = sessions.filter((session) => !isDone(session));
    return { archive, kept, ...sparingBases(branches, staying) };
  }

  /** A later attempt, or a session whose branch is left, may have been archived before. */
  async #list(
    withArchived: boolean,
    signal: AbortSignal | undefined,
  ): Promise<{ sessions: Session[]; supersededBy: Map<string, string> }> {
    const query = withArchived
      ? ({ fields: FIELDS.sessionTask, archived: 'all' } as const)
      : { fields: FIELDS.sessionState };
    const sessions: Session[] = [];
    const newest = new Map<string, string>();
    const supersededBy = new Map<string, string>();
    for await (const session of this.client.sessions({ ...query, signal })) {
      sessions.push({ ...withoutPatches(session), prompt: '' });
      const reference = findReference(session.prompt ?? '');
      if (!reference) continue;
      const task = `${repoOf(session)} ${reference.task}`;
      const later = newest.get(task) ?? session.id;
      newest.set(task, later);
      if (later !== session.id) supersededBy.set(session.id, later);
    }
    return { sessions, supersededBy };
  }
}

/** A session that is under way needs the branch that it started from, to open its pull request. */
function sparingBases(
  { deleteBranches, keptBranches }: BranchPlan,
  sessions: Session[],
): BranchPlan {
  const underWay = sessions.filter((session) => !isFinished(claimedStatus(session)));
  const plan: BranchPlan = { deleteBranches: [], keptBranches: [...keptBranches] };
  for (const entry of deleteBranches) {
    const user = underWay.find(
      (session) =>
        session.sourceContext?.githubRepoContext?.startingBranch === entry.branch &&
        repoOf(session) === entry.repo.toLowerCase(),
    );
    if (user) plan.keptBranches.push({ ...entry, reason: `session ${user.id} starts from it` });
    else plan.deleteBranches.push(entry);
  }
  return plan;
}
