import { readFile } from 'node:fs/promises';
import type { Input, Session } from '../session/state.js';
import type { CheckoutPlan } from '../turn/checkout.js';
import type { Job } from '../turn/job.js';
import { recapOf } from '../turn/prompt.js';
import type { JobRequest } from './protocol.js';

/** A job starts with no checkout, so an unfinished merge of the base has to start again. */
function copyForJob(session: Session): Session {
  const { checkout, inputs, taken } = session;
  const hasOpenMerge = checkout?.merge?.commit === checkout?.baseTip && checkout?.isSaved === false;
  const first: Input[] = hasOpenMerge ? [{ type: 'merge', mergeBase: true }] : [];
  return {
    ...session,
    inputs: [...first, ...inputs.slice(0, taken)],
    taken: first.length + taken,
    checkout: undefined,
    dispatched: undefined,
    createRequest: undefined,
    messageRequests: [],
  };
}

/** All that a job needs of the session. It holds no key. */
export async function requestOf(
  { stored, setup }: Job,
  { pull, work }: CheckoutPlan,
  interrupted: boolean,
): Promise<JobRequest> {
  const { agent, command, model, provider, baseUrl } = setup.settings.agent;
  return {
    session: copyForJob(stored.state),
    prompt: stored.prompt,
    recap: recapOf(stored),
    interrupted,
    pull: pull && { state: pull.state, baseRef: pull.baseRef },
    identity: await setup.identity(),
    agent: { agent, command, model, provider },
    needsBaseUrl: baseUrl !== undefined,
    work: work && { ...work, pack: await stored.packOf(work) },
    home: await readFile(stored.packedHome).catch(() => undefined),
  };
}
