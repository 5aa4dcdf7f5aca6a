import { unwrap } from '@jules-kit/core';
import {
  isBatchName,
  isRunId,
  type RecordedReport,
  RunReportHandler,
  runSummary,
} from '@jules-kit/dispatch/internal';
import type { JulesClient } from '@jules-kit/jules-client';
import { type Context, commandText, wrap } from '@jules-kit/terminal';
import { ledgerOf } from './services.js';

/**
 * The reports of those names that are runs. With `wait`, it waits for them to end, or for `until`.
 */
export async function runsNamed(
  names: string[],
  context: Context,
  client: JulesClient,
  wait?: { ms: number; until: (report: RecordedReport) => boolean },
): Promise<RecordedReport[]> {
  if (!names.some(isBatchName)) return [];
  const ledger = await ledgerOf(context, client);
  const ids = new Set(names.filter(isBatchName).map((name) => ledger.batches.find(name).id));
  const handler = new RunReportHandler(ledger);
  const stopWaiting = new AbortController();
  const signal = AbortSignal.any([context.signal, stopWaiting.signal]);
  const onEvent = (report: RecordedReport): void => {
    if (wait?.until(report)) stopWaiting.abort();
  };
  return Promise.all(
    [...ids].filter(isRunId).map(async (run) => {
      const result = await handler.execute({ run, waitMs: wait?.ms }, { signal, onEvent });
      return unwrap(stopWaiting.signal.aborted ? await handler.execute({ run }) : result);
    }),
  );
}

export function printRuns(context: Context, runs: RecordedReport[]): void {
  const { out } = context;
  for (const report of runs) {
    const more =
      report.status !== 'complete' && `More: ${commandText(context, `report ${report.runId}`)}`;
    out.line(
      [`\n${wrap(`${report.runId}: ${runSummary(report)}`, out.width)}`, report.waitingFor, more]
        .filter(Boolean)
        .join('\n'),
    );
  }
}
