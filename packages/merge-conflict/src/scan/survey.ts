import { digest, toFailure } from '@jules-kit/core/internal';
import {
  diffCommits,
  type GitRepository,
  type LoggedCommit,
  readLog,
  type TreeDiff,
} from '@jules-kit/git';
import {
  type Judgement,
  judgeForks,
  unrelatedHistories,
  withoutContent,
} from '../conflicts/judge.js';
import { findUndoneCommits } from '../undoing/find-undone.js';
import { zip } from '../zip.js';
import type { Change, ScannedChange } from './types.js';

/** A change that could be checked, with what the rest of a scan needs to know of it. */
export interface Candidate extends Judgement {
  report: ScannedChange;
  /** Its commits that the base lacks. */
  commits: Map<string, LoggedCommit>;
  /** The base with only this change merged. It holds markers if they conflict. */
  landed: string;
  /** What that merge does to the base. */
  effect: TreeDiff;
}

export interface Survey {
  changes: ScannedChange[];
  candidates: Candidate[];
}

export interface SurveyOptions {
  /** A change that undoes commits of the base still counts as clean. */
  allowUndo?: boolean;
}

/** A head's own commits, and the commits of the base that they rest on. */
export function ownCommits(
  head: string,
  unmerged: Map<string, LoggedCommit>,
): { commits: Map<string, LoggedCommit>; footings: string[] } {
  const commits = new Map<string, LoggedCommit>();
  const footings: string[] = [];
  const seen = new Set([head]);
  for (const id of seen) {
    const commit = unmerged.get(id);
    if (commit) commits.set(id, commit);
    else footings.push(id);
    for (const parent of commit?.parents ?? []) seen.add(parent);
  }
  return { commits, footings };
}

function assignStatuses(candidates: readonly Candidate[], { allowUndo }: SurveyOptions): void {
  const firsts = new Map<string, string>();
  for (const { report, merge, own, effect } of candidates) {
    const key = merge.clean ? merge.tree : digest(own.files);
    const first = firsts.get(key);
    if (merge.clean && effect.files.length === 0) report.status = 'empty';
    else if (!merge.clean) report.status = 'conflict';
    else if (report.undoes.length > 0 && !allowUndo) report.status = 'undoes_base';
    else report.status = first ? 'duplicate' : 'clean';
    if (report.status === 'empty') continue;
    if (first) report.duplicateOf = first;
    else firsts.set(key, report.id);
  }
}

/** Checks each change against the base alone. */
export async function surveyChanges(
  git: GitRepository,
  base: string,
  changes: readonly Change[],
  options: SurveyOptions = {},
): Promise<Survey> {
  const reports = changes.map(
    (change): ScannedChange => ({
      ...change,
      status: change.merged ? 'empty' : 'unknown',
      changedFiles: 0,
      conflicts: [],
      overlappingFiles: [],
      undoes: [],
    }),
  );
  const open = reports.flatMap((report) =>
    report.head && !report.merged ? [{ report, head: report.head }] : [],
  );
  if (open.length === 0) return { changes: reports, candidates: [] };

  const log = await readLog(git, {
    revisions: [...open.map(({ head }) => head), `^${base}`],
    files: true,
  });
  const unmerged = new Map(log.map((commit) => [commit.id, commit]));
  const forks = [];
  for (const { report, head } of open) {
    const { commits, footings } = ownCommits(head, unmerged);
    const mergeBase = footings.length > 1 ? await git.mergeBase(base, head) : footings[0];
    if (mergeBase) forks.push({ report, head, mergeBase, commits });
    else report.error = toFailure(unrelatedHistories(head));
  }

  const judged = zip(forks, await judgeForks(git, base, forks));
  const landed = await git.writeCommits(
    judged.map(([{ head }, { merge }]) => ({
      tree: merge.tree,
      parents: [base, head],
      message: 'Trial merge',
    })),
  );
  const effects = await diffCommits(
    git,
    landed.map((commit) => [base, commit]),
  );
  const candidates = zip(judged, zip(landed, effects)).map(
    ([[fork, judgement], [commit, effect]]): Candidate => ({
      ...fork,
      ...judgement,
      landed: commit,
      effect,
    }),
  );
  const undone = await findUndoneCommits(
    git,
    base,
    candidates.map((candidate) => ({ ...candidate, title: candidate.report.title })),
  );
  for (const [candidate, undoes] of zip(candidates, undone)) {
    Object.assign(candidate.report, {
      mergeBase: candidate.mergeBase,
      changedFiles: candidate.own.files.length,
      conflicts: candidate.conflicts.map(withoutContent),
      overlappingFiles: candidate.overlappingFiles,
      undoes,
    } satisfies Partial<ScannedChange>);
  }
  assignStatuses(candidates, options);
  return { changes: reports, candidates };
}
