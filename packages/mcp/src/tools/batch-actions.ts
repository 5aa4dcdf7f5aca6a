import { type Failure, ok, unwrap } from '@jules-kit/core';
import { approveWaitingPlans, CancelRunHandler } from '@jules-kit/dispatch/internal';
import type { Call, ToolResult } from '../server/tool.js';
import type { DispatchServices } from './dispatch.js';

/** The call fails if any session did. Its data still has a row for each. */
function failIfAnyFailed<Data extends { sessions: { error?: Failure }[] }>(data: Data): ToolResult {
  const error = data.sessions.find((one) => one.error)?.error;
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
  { client, ledger }: DispatchServices,
  run: string,
  { signal }: Call,
): Promise<ToolResult> {
  return failIfAnyFailed(
    unwrap(await new CancelRunHandler(client, ledger).execute({ run }, { signal })),
  );
}
