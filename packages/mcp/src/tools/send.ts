// Separate from the tool definitions, so that listing tools does not load the engine.
import { isDeepStrictEqual } from 'node:util';
import { parseJson, type Result } from '@jules-kit/core/internal';
import {
  type DispatchData,
  type DispatchEvent,
  DispatchHandler,
  type LoadedTask,
  parseTasks,
  type TaskFormat,
} from '@jules-kit/dispatch';
import type * as z from 'zod';
import { withoutBlanks } from '../server/arguments.js';
import { type Call, type Connect, type ToolResult, WORK_BUDGET_MS } from '../server/tool.js';
import { checkTargets } from './check-targets.js';
import type { DispatchServices, DispatchToolSchema } from './dispatch.js';

export function dispatchProgress({
  progress,
}: Call): (event: DispatchEvent | { type: 'plan' }) => void {
  return (event) => {
    if (event.type === 'result') progress(`${event.done} of ${event.total} tasks sent`);
  };
}

/** A dispatch in which every task failed is a failure. Its rows still say why. */
export function failIfAllFailed<Data extends DispatchData>(
  result: Result<Data>,
): Result<Data> & { data?: Data } {
  if (!result.success) return result;
  const { data } = result;
  if (data.summary.failed < data.summary.total) return result;
  const { errorCode: code = 'UNKNOWN_ERROR', error } = data.results[0] ?? {};
  const suggestion = 'Fix what the error names, then send the same tasks again.';
  return {
    success: false,
    error: { code, message: `No task was started. ${error}`, recoverable: false, suggestion },
    data,
  };
}

/** A host may send the tasks as JSON text, blanks included. Other text keeps its line numbers. */
function withoutBlankFields(tasks: unknown): unknown {
  const parsed = typeof tasks === 'string' ? parseJson(tasks) : undefined;
  const filled = withoutBlanks(parsed);
  return isDeepStrictEqual(parsed, filled) ? tasks : filled;
}

export function readTasks(given: unknown, format?: TaskFormat): Promise<LoadedTask[]> {
  return parseTasks(withoutBlankFields(given), { name: '<mcp>', format });
}

export async function dispatch(
  connect: Connect<DispatchServices>,
  { tasks: given, format, ...pacing }: z.input<typeof DispatchToolSchema>,
  call: Call,
): Promise<ToolResult & { data?: DispatchData }> {
  const tasks = await readTasks(given, format);
  const services = await connect();
  await checkTargets(services, { tasks, again: pacing.again }, call.signal);
  const { client, ledger, defaults, rules } = services;
  const options = { signal: call.signal, onEvent: dispatchProgress(call) };
  const handler = new DispatchHandler(client, ledger, defaults, rules);
  return failIfAllFailed(
    await handler.execute({ ...pacing, tasks, budgetMs: WORK_BUDGET_MS }, options),
  );
}
