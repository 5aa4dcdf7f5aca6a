import { oneLine, parseRepository, unwrap } from '@jules-kit/core/internal';
import { TrustedRepository } from '@jules-kit/git';
import { OpenPullHandler } from '@jules-kit/pr';
import { progress } from '../session/activities.js';
import type { DeliveryEnding } from '../session/events.js';
import type { Job } from './job.js';
import { readPull, recordPull } from './pull.js';
import { descriptionOf } from './pull-text.js';

const MAX_TITLE = 200;
const DELIVERED = { type: 'delivered' } as const;

/** The workflows that the work changes. One that a person put on the branch is not the agent's. */
async function changedWorkflows(
  trusted: TrustedRepository,
  { base, head }: { base: string; head: string },
  remoteTip: string | undefined,
): Promise<string[]> {
  const changed = await trusted.changed(base, head);
  const workflows = changed.filter((path) => /^\.github\/workflows\//i.test(path));
  const theirs = remoteTip ? await trusted.unchanged(remoteTip, head, workflows) : [];
  return workflows.filter((path) => !theirs.includes(path));
}

/** Pushes the saved work, and opens a pull request unless its branch has one. */
export async function deliver(job: Job): Promise<DeliveryEnding> {
  const { stored, signal } = job;
  const { github, settings } = job.setup;
  const { autoPr, source, work, checkout, pushed, title } = stored.state;
  if (!autoPr || !source || !work || !checkout?.baseBranch) return DELIVERED;
  const { branch, remoteTip, baseBranch } = checkout;
  const { repo } = source;
  const { head } = work;
  const wasMerged = pushed?.head === head && pushed.branch !== branch;
  if (wasMerged || (!work.hasPatch && !remoteTip)) return DELIVERED;

  const known = pushed?.branch === branch ? await readPull(job) : undefined;
  if (known?.state === 'merged')
    return head === known.headSha ? DELIVERED : { type: 'branch_moved' };
  if (head !== remoteTip) {
    const remote = await github.remote(parseRepository(repo));
    const trusted = new TrustedRepository(stored.folders.trusted, signal);
    // A pushed workflow runs with the repository's secrets before the gate or a person has seen it.
    const workflows = settings.pushWorkflows
      ? []
      : await changedWorkflows(trusted, work, remoteTip);
    if (workflows.length > 0) {
      const reason = `Nothing was pushed, because the work changes ${oneLine(workflows.join(', '), 500)}, and a workflow can read the repository's secrets. Review the patch and apply it yourself, or send a message: to have that undone, or with JULES_PUSH_WORKFLOWS=on.`;
      return { type: 'failed', reason };
    }
    const outcome = await trusted.push(remote, { head, branch, expected: remoteTip });
    if (outcome === 'moved') return { type: 'branch_moved' };
    if (known?.state === 'open') job.record(progress(`Pushed to ${known.url}`));
  }
  job.emit({ type: 'pushed', branch, head });

  // A closed pull request does not pick up later commits, so those need a new one.
  if (known?.state === 'open' || known?.headSha === head || !work.hasPatch) return DELIVERED;
  const text = { title: oneLine(title, MAX_TITLE), body: descriptionOf(stored) };
  const request = { repo, head: branch, base: baseBranch, ...text };
  recordPull(job, unwrap(await new OpenPullHandler(github).execute(request, { signal })));
  return DELIVERED;
}
