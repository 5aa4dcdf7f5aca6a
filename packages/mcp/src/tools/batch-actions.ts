import { type Failure, ok, unwrap } from '@jules-kit/core';
import { approveWaitingPlans, CancelRunHandler } from '@jules-kit/dispatch/internal';
import type { Call, ToolResult } from '../server/tool.js';
import type { DispatchServices } from './dispatch.js';

type Rows = { error?: Failure }[];

/** The call fails if any session or pull request did. Its data still has a row for each. */
function failIfAnyFailed<Data extends { sessions: Rows; dequeued?: Rows }>(data: Data): ToolResult {
  const error = [...data.sessions, ...(data.dequeued ?? [])].find((one) => one.error)?.error;
  return error ? { success: false, error, data } : ok(data);
}

export async function approveAll(
  { client, ledger }: DispatchServices,
  run: string,
  { signal }: Call,
): Promise<ToolResult> {
  return failIfAnyFailed({
    sessions: await approveWaitingPlans(client, ledger, [run], { signal }),
  });
}

export async function cancelAll(
  { client, ledger, dequeue }: DispatchServices,
  run: string,
  { signal }: Call,
): Promise<ToolResult> {
  return failIfAnyFailed(
    unwrap(await new CancelRunHandler(client, ledger, dequeue).execute({ run }, { signal })),
  );
}
