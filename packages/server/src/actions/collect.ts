import { isKitError, toFailure } from '@jules-kit/core/internal';
import type { DispatchedRun, WorkflowApi } from '@jules-kit/pr';
import type { Obstacle, TestEnding } from '../session/events.js';
import type { Dispatched } from '../session/state.js';
import { type Job, reasonOf } from '../turn/job.js';
import type { TurnResult } from '../turn/turn.js';
import { MAX_ENVELOPE_BYTES, unzip } from './envelope.js';
import { type JobResult, readResult } from './protocol.js';
import { type Received, receiveResult } from './receive.js';
import { describeFailure } from './run-failure.js';
import { RESULT_ARTIFACT, RESULT_FILE } from './workflow.js';

export const jobLost = (reason: string): Obstacle => ({ type: 'job_lost', reason });

const hasUnsavedWork = ({ stored }: Job): boolean => stored.state.checkout?.isSaved === false;

/** For a turn that brought nothing back. It leaves the session as it was. */
export function emptyResult(job: Job, ending: Obstacle): TurnResult {
  return { ending, unsaved: hasUnsavedWork(job), report: { events: [], activities: [] } };
}

/** Downloads and checks the result of a run that has ended. */
export async function collectResult(
  job: Job,
  api: WorkflowApi,
  run: DispatchedRun,
  sent: Dispatched,
): Promise<TurnResult> {
  const whyUnfinished = async (): Promise<Obstacle> => {
    if (sent.isCancelled && run.conclusion === 'cancelled') return { type: 'interrupted' };
    const failure = run.conclusion === 'success' ? {} : await api.failureOf(run.id);
    return jobLost(describeFailure(run, failure));
  };
  let result: JobResult | undefined;
  let received: Received | undefined;
  try {
    const archive = await api.artifact(run.id, RESULT_ARTIFACT, MAX_ENVELOPE_BYTES);
    result = archive && readResult(unzip(archive)[RESULT_FILE] ?? Buffer.of(), sent.key);
    received = result && (await receiveResult(job, sent, result));
  } catch (error) {
    const reason = reasonOf(toFailure(error));
    const isBadResult = isKitError(error, 'VALIDATION', 'BAD_BUNDLE', 'TOO_LARGE', 'GIT_FAILED');
    // Any other error is on this side, so the result stays for a later attempt.
    if (job.abandoned.aborted || !isBadResult) throw error;
    return emptyResult(job, jobLost(`The result of ${run.url} was refused. ${reason}`));
  }
  if (!result || !received) return emptyResult(job, await whyUnfinished());
  if (result.wasRateLimited) job.onRateLimit();
  const { unsaved, activities, test } = result;
  const { ending, events } = received;
  const testEnding: TestEnding =
    test?.ending.type === 'interrupted'
      ? await whyUnfinished()
      : (test?.ending ?? jobLost(`The job did not test its work: ${run.url}`));
  return {
    ending: ending.type === 'interrupted' ? await whyUnfinished() : ending,
    unsaved: result.checkout ? unsaved : hasUnsavedWork(job),
    report: { events, activities },
    tested: { ending: testEnding, activities: test?.activities ?? [] },
  };
}
