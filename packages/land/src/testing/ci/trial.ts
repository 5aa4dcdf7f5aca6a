import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { attempt, digest, isKitError, KitError, plural, unwrap } from '@jules-kit/core/internal';
import { type CachedRepository, mergePair, type NamedCommit } from '@jules-kit/git/internal';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import {
  cancelRunsOf,
  type GitHub,
  OpenPullHandler,
  type Pull,
  RepositoryApi,
} from '@jules-kit/pr/internal';
import { signatureOf } from '../../merging/batch.js';
import { fetchPulls } from '../../plan/fetch-pulls.js';
import type { TestJob } from '../runners.js';

const PREFIX = 'jules-kit/trial-';
/** Whose it is, the second after which nobody waits for it, and what makes it unique. */
const NAME = new RegExp(`^${PREFIX}([0-9a-f]{12})-(\\d+)-[0-9a-f]{8}$`);
const BODY =
  'jules-kit opened this so that the checks test a combination of pull requests, and closes it when they have ended. Do not review or merge it.';

export interface TrialPlace {
  github: GitHub;
  host: HostedRepository;
  /** The lock that the landing holds. */
  lockPath: string;
}

/** A pull request that exists only to be checked. */
export interface Trial {
  commit: string;
  number: number;
  url: string;
  /** The tip of the base that it was made on. */
  base: NamedCommit;
}

const ownerOf = (lockPath: string): string => digest(hostname(), lockPath).slice(0, 12);

export const isTrial = ({ headRef, isFork }: Pull): boolean => !isFork && NAME.test(headRef);

/** Deleting the branch closes its pull request. There is no signal, so that it works after Ctrl-C. */
async function remove({ github, host }: TrialPlace, branch: string, commit: string): Promise<void> {
  const api = await RepositoryApi.open(github, host.name);
  // Whatever fails here is left to the next landing.
  await attempt(() => api.deleteBranch(branch));
  await attempt(() => cancelRunsOf(api, commit));
}

/** Removes the trials that a killed landing left: this machine's, and anyone's that have expired. */
export async function removeOldTrials(place: TrialPlace): Promise<void> {
  const { github, host, lockPath } = place;
  const list = ['ls-remote', '--heads', 'origin', `refs/heads/${PREFIX}*`];
  for (const line of await host.withClone((git) => git.lines(list))) {
    const [commit = '', branch = ''] = line.split('\trefs/heads/');
    const [, owner, expiry] = NAME.exec(branch) ?? [];
    if (owner === ownerOf(lockPath) || Number(expiry) * 1000 < github.clock.now())
      await remove(place, branch, commit);
  }
}

async function fetchTip(
  host: HostedRepository,
  git: CachedRepository,
  name: string,
): Promise<NamedCommit> {
  const tip = await host.branch(name);
  await fetchPulls(git, tip, []);
  return tip;
}

/** Whether its merge with the base as it is now still has its own tree. */
export async function keepsItsTree(
  host: HostedRepository,
  git: CachedRepository,
  { base, commit }: Trial,
): Promise<boolean> {
  const tip = await fetchTip(host, git, base.name);
  if (tip.commit === base.commit) return true;
  const { clean, tree } = await mergePair(git, tip.commit, commit);
  return clean && tree === (await git.treeOf(commit));
}

async function push(git: CachedRepository, branch: string, commit: string): Promise<void> {
  try {
    await git.advanceBranch(branch, commit);
  } catch (error) {
    if (!isKitError(error, 'PUSH_REFUSED')) throw error;
    const suggestion = `The token must be able to push branches named ${PREFIX}…, and workflows if a pull request changes one.`;
    throw new KitError(error.code, error.message, { suggestion });
  }
}

/**
 * Runs `work` while a pull request with the job's tree is open. GitHub checks a pull request's merge
 * with the base, so the trial is one commit on the tip, whichever commit the job builds on.
 */
export async function withTrial<Value>(
  place: TrialPlace,
  { git, commit: merged, pulls = [], signal }: TestJob,
  { branch: baseName, expiresAt }: { branch: string; expiresAt: number },
  work: (trial: Trial) => Promise<Value>,
): Promise<Value> {
  const { github, host, lockPath } = place;
  const base = await fetchTip(host, git, baseName);
  const branch = `${PREFIX}${ownerOf(lockPath)}-${Math.ceil(expiresAt / 1000)}-${randomBytes(4).toString('hex')}`;
  // In the form that linters of titles and commit messages ask for.
  const what = pulls.length > 0 ? plural(pulls.length, 'pull request') : 'the base alone';
  const title = `test: trial of ${what}`;
  const commit = await git.writeCommit({
    tree: await git.treeOf(merged),
    parents: [base.commit],
    // Checks belong to a commit, so a second run of one tree needs a new one.
    message: `${title}\n\n${branch}`,
    signature: await signatureOf(github),
  });
  // In code, a number leaves no mention on that pull request.
  const body = [BODY, pulls.map((number) => `\`#${number}\``).join(' ')].join('\n\n').trim();
  signal?.throwIfAborted();
  try {
    await push(git, branch, commit);
    const request = { repo: host.name, head: branch, base: base.name, title, body };
    const { number, url } = unwrap(await new OpenPullHandler(github).execute(request, { signal }));
    return await work({ commit, number, url, base });
  } finally {
    await remove(place, branch, commit);
  }
}
