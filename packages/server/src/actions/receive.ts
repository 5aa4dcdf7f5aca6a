import { mkdir, rm } from 'node:fs/promises';
import { invalid, writeFileSafely } from '@jules-kit/core/internal';
import { receiveWork } from '@jules-kit/git/internal';
import type { ProgressEvent, TurnEnding } from '../session/events.js';
import type { Dispatched } from '../session/state.js';
import { sourceOf } from '../turn/checkout.js';
import type { Job } from '../turn/job.js';
import type { JobResult } from './protocol.js';

export interface Received {
  ending: TurnEnding;
  /** To be applied to the session. */
  events: ProgressEvent[];
}

/** Checks a job's commits, and stores them. */
export async function receiveResult(
  job: Job,
  { repo, branch, baseBranch }: Dispatched,
  result: JobResult,
): Promise<Received> {
  const { stored, abandoned: signal } = job;
  const { checkout, baseMerged, work, message, usage, conversation, home, ending } = result;
  const { folders, state } = stored;
  const events: ProgressEvent[] = [];
  if (!checkout && (work || ending.type === 'done')) throw invalid('It has no checkout.');
  if (checkout) {
    const isForeign = checkout.remoteTip && !state.pushed && !state.work;
    if (checkout.branch !== branch || checkout.baseBranch !== baseBranch || isForeign)
      throw invalid("It is for a branch that is not the session's.");
    events.push({ type: 'checkout_ready', checkout, baseMerged });
  }
  job.removeCheckout();
  if (checkout && work) {
    await mkdir(folders.readOnly, { recursive: true, mode: 0o700 });
    const source = await sourceOf(job, repo, baseBranch);
    const patch = await receiveWork({ folders, source, baseTip: checkout.baseTip, work, signal });
    await stored.saveWork({ ...work, patch });
    const { head, base } = work;
    events.push({ type: 'work_saved', work: { head, base, hasPatch: patch !== '', message } });
  }
  if (usage) events.push({ type: 'usage', added: usage });
  if (conversation) events.push({ type: 'conversation', conversation });
  if (home) await writeFileSafely(stored.packedHome, home, { private: true });
  // An older copy would bring the conversation back without this turn.
  else if (usage) await rm(stored.packedHome, { force: true });
  return { events, ending };
}
