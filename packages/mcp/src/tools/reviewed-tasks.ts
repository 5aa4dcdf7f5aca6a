import { type Ledger, RecordedRun, type TaskReport } from '@jules-kit/dispatch/internal';

export type ReviewedTask = TaskReport & { runId: string };

/** The unmerged tasks of runs that have `--review`. No tool may lift that hold. */
export async function reviewedTasks(ledger: Ledger): Promise<ReviewedTask[]> {
  const found: ReviewedTask[] = [];
  for (const { id: runId } of ledger.batches.all('run')) {
    const run = new RecordedRun(ledger, runId);
    const input = (await run.savedCall())?.input;
    if (!(input && 'review' in input && input.review)) continue;
    for (const { report } of run.tasks)
      if (report.state !== 'merged') found.push({ ...report, runId });
  }
  return found;
}
