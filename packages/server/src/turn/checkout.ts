import { existsSync } from 'node:fs';
import { oneLine, parseRepository } from '@jules-kit/core/internal';
import { RepositoryRules } from '@jules-kit/endpoint-runner';
import { prepareCheckout, type SavedWork, saveWork } from '@jules-kit/git';
import { progress } from '../session/activities.js';
import { type Checkout, type Session, type Work, wantsMerge } from '../session/state.js';
import { makeFolders, type Source } from './commands.js';
import type { Job, PullFacts } from './job.js';
import { readPull } from './pull.js';
import { readCommands, setUp } from './set-up.js';

const MAX_SLUG = 40;

const listed = (paths: string[]): string => oneLine(paths.join(', '), 500);

/** It ends in the session's id, as Jules's did, so that a client can match the two. */
function newBranch({ id, title, source, pulls, autoPr }: Session): string {
  const again = pulls.length > 0 ? `-${pulls.length + 1}` : '';
  if (autoPr && source?.workingBranch) return source.workingBranch + again;
  const words = title
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .match(/[a-z0-9]+/g);
  const slug = (words ?? ['jules']).join('-').slice(0, MAX_SLUG).replace(/-$/, '');
  return `${slug}${again}-${id}`;
}

/** The login serves the repository, and submodules of the same owner. */
export async function sourceOf(job: Job, repo: string, base: string): Promise<Source> {
  const { github } = job.setup;
  const repository = parseRepository(repo);
  const remote = await github.remote(repository);
  const access = async (url: string): Promise<typeof remote> => {
    if (url === remote.url) return remote;
    const allow = [`${github.serverUrl}/${repository.owner}`];
    return new RepositoryRules({ allow, allowPublic: true, github }).access(url);
  };
  return { checkouts: job.checkouts, access, url: remote.url, base };
}

/** Only an agent that is to change something needs it. */
function lacksSetup(session: Session, checkout: Checkout): boolean {
  const { setup, approval, inputs, taken } = session;
  const hasWork =
    (checkout.merge && !checkout.isMerged) ||
    inputs.slice(0, taken).some(({ type }) => type !== 'merge');
  const isDue = setup.tests && checkout.commands?.setup && !checkout.setupRun;
  return Boolean(isDue && hasWork && approval !== 'needed');
}

export interface CheckoutPlan {
  pull: PullFacts | undefined;
  branch: string;
  baseBranch: string | undefined;
  pushed: Session['pushed'];
  /** The earlier work that the checkout has to hold. */
  work: Work | undefined;
}

/** What follows a merged pull request starts from the base, and gets a branch of its own. */
export async function planCheckout(job: Job): Promise<CheckoutPlan> {
  const pull = job.sent ? job.sent.pull : await readPull(job);
  const { state } = job.stored;
  const isMerged = pull?.state === 'merged';
  const pushed = isMerged ? undefined : state.pushed;
  const isPushed = state.work?.head === state.pushed?.head;
  const matters = isMerged ? !isPushed && state.work?.hasPatch : state.work?.hasPatch || pushed;
  return {
    pull,
    pushed,
    branch: pushed?.branch ?? newBranch(state),
    baseBranch: pull?.baseRef ?? state.source?.startingBranch,
    work: matters ? state.work : undefined,
  };
}

async function rebuild(job: Job, mergeBase: boolean): Promise<Checkout> {
  const { stored, setup, signal } = job;
  const { folders } = stored;
  if (stored.state.checkout) job.emit({ type: 'checkout_dropped' });
  job.removeCheckout();
  const [plan, identity] = await Promise.all([planCheckout(job), setup.identity()]);
  const { pull, branch, baseBranch, pushed, work } = plan;
  const { state } = stored;
  await makeFolders(folders);

  const source =
    state.source && baseBranch ? await sourceOf(job, state.source.repo, baseBranch) : undefined;
  const { checkout: prepared, baseMerged } = await prepareCheckout({
    folders,
    source,
    branch,
    remoteBranch: state.autoPr,
    pushed: pushed?.head,
    saved: work && { head: work.head, pack: await stored.packOf(work) },
    mergeBase: mergeBase || pull?.state === 'merged',
    identity,
    signal,
  });
  const commands = source && state.setup.tests && (await readCommands(job, prepared));
  const fresh = { ...prepared, baseBranch, commands };
  // It is not ready until then, so a kill during the set-up leads to a new checkout.
  const checkout = source && lacksSetup(state, fresh) ? await setUp(job, source, fresh) : fresh;
  job.emit({ type: 'checkout_ready', checkout, baseMerged });
  if (mergeBase && baseMerged && work && baseBranch) {
    const conflicts = checkout.merge ? `. Conflicts: ${listed(checkout.merge.conflicts)}` : '';
    job.record(progress(`Merged ${baseBranch} into the checkout${conflicts}`));
  }
  return checkout;
}

function flawOf({ unresolved, dirtySubmodules, abandonedMerge }: SavedWork): string | undefined {
  if (unresolved.length > 0) return `conflicts are left in ${listed(unresolved)}`;
  if (dirtySubmodules.length > 0)
    return `the agent changed the submodule ${listed(dirtySubmodules)}, which is another repository`;
  return abandonedMerge ? 'the agent gave up the merge that it was to finish' : undefined;
}

export interface SaveResult {
  tree: string;
  /** Why the work cannot be delivered. */
  flaw?: string | undefined;
  /** The checkout holds what no commit can: a merge that is half done, or work in a submodule. */
  unsaved: boolean;
}

/** Reads the checkout's work and stores it. */
export async function saveCheckout(
  job: Job,
  checkout: Checkout,
  message: string,
): Promise<SaveResult> {
  const { stored, setup } = job;
  const { folders } = stored;
  const [sandbox, identity] = await Promise.all([setup.sandbox(), setup.identity()]);
  const saved = await saveWork({
    folders,
    checkout,
    message,
    identity,
    signal: job.abandoned,
    confine: (argv, env) => sandbox.start({ argv, env, folders, network: false }),
  });
  const { head, base, patch, tree, unresolved, dirtySubmodules } = saved;
  const { pushed } = stored.state;
  // With nothing new after a merged pull request, that one's patch is still the session's result.
  const keepsEarlier = patch === '' && pushed !== undefined && checkout.branch !== pushed.branch;
  if (!keepsEarlier && unresolved.length === 0) {
    await stored.saveWork(saved);
    job.emit({ type: 'work_saved', work: { head, base, hasPatch: patch !== '', message } });
  }
  const flaw = flawOf(saved);
  return {
    tree,
    flaw: flaw && `Nothing was pushed, because ${flaw}. Send a message to let it go on.`,
    unsaved: unresolved.length + dirtySubmodules.length > 0,
  };
}

/** The checkout that an earlier turn left, where there is one to go on in. Otherwise a new one. */
export async function openCheckout(
  job: Job,
  message: string,
): Promise<{ checkout: Checkout; isNew: boolean }> {
  const { state, folders } = job.stored;
  const mergeBase = state.inputs.slice(0, state.taken).some(wantsMerge);
  const kept = existsSync(folders.checkout) ? state.checkout : undefined;
  // Merges and set-ups need a checkout that no agent has touched. If this one cannot go, they wait.
  const needsNew = mergeBase || (kept !== undefined && lacksSetup(state, kept));
  const cannotGo = async (checkout: Checkout): Promise<boolean> =>
    state.approval !== 'needed' && (await saveCheckout(job, checkout, message)).unsaved;
  if (kept && (!needsNew || (await cannotGo(kept)))) return { checkout: kept, isNew: false };
  return { checkout: await rebuild(job, mergeBase), isNew: true };
}
