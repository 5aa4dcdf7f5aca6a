import { type ExecuteOptions, Handler, isKitError, nearest } from '@jules-kit/core/internal';
import {
  branchesOf,
  buildSessionRequest,
  type JulesClient,
  type SessionRequest,
  type SessionTask,
  startingBranchOf,
  type Target,
} from '@jules-kit/jules-client/internal';
import type { Ledger } from '../ledger/ledger.js';
import type { TaskDefaults } from '../tasks/identity.js';
import { batchRequestFor, batchTasksOf, withKeys } from './prepare.js';
import { type BatchInput, BatchInputSchema } from './schema.js';

export interface TargetCheck {
  target?: Target;
  /** What is wrong with the source or the branch. */
  problem?: string;
}

export interface PreviewResult {
  taskFile: string;
  taskTitle: string;
  /** `recover`: it was sent with no reply seen, and is looked for before it is sent again. */
  action: 'create' | 'reuse' | 'recover';
  sessionId?: string;
  /** The body of the create request. Absent when the source is unknown. */
  request?: SessionRequest;
  problem?: string;
}

export interface PreviewData {
  summary: { total: number; create: number; reuse: number; recover: number; problems: number };
  results: PreviewResult[];
}

/** Whether Jules knows a source and a branch, and which it would use. */
export async function checkTarget(
  client: JulesClient,
  { source: repository, branch }: Pick<SessionTask, 'source' | 'branch'>,
  signal?: AbortSignal,
): Promise<TargetCheck> {
  if (!repository) return {};
  try {
    const source = await client.resolveSource(repository, { signal });
    const target = { source: source.name, branch: branch ?? startingBranchOf(source) };
    const branches = branchesOf(source);
    if (branches.length === 0 || branches.includes(target.branch)) return { target };
    const similar = nearest(target.branch, branches);
    const fix = similar ? `Did you mean "${similar}"?` : 'Push it first.';
    return { target, problem: `Jules sees no branch "${target.branch}" in ${repository}. ${fix}` };
  } catch (error) {
    if (!isKitError(error, 'NOT_FOUND')) throw error;
    return { problem: `${error.message} ${error.suggestion ?? ''}`.trim() };
  }
}

/** What a dispatch would send and reuse. It changes nothing, at Jules or in the ledger. */
export class PreviewHandler extends Handler<typeof BatchInputSchema, PreviewData> {
  protected readonly schema = BatchInputSchema;

  constructor(
    private readonly client: JulesClient,
    private readonly ledger: Ledger,
    private readonly defaults: TaskDefaults = {},
  ) {
    super();
  }

  protected async run(input: BatchInput, { signal }: ExecuteOptions): Promise<PreviewData> {
    const { client, ledger } = this;
    const tasks = batchTasksOf(input, this.defaults);
    const batch = ledger.batches.preview(
      await batchRequestFor({ client, ledger }, tasks, input, signal),
    );
    const results = await Promise.all(
      withKeys(tasks, batch).map(async ({ task, taskFile, key }): Promise<PreviewResult> => {
        const { target, problem } = await checkTarget(client, task, signal);
        const sessionId = ledger.once.receiptOf(key)?.id;
        return {
          taskFile,
          taskTitle: task.title ?? '',
          action: sessionId ? 'reuse' : ledger.once.isInDoubt(key) ? 'recover' : 'create',
          sessionId,
          request: problem && !target ? undefined : buildSessionRequest(task, target),
          problem,
        };
      }),
    );
    const summary = { total: results.length, create: 0, reuse: 0, recover: 0, problems: 0 };
    for (const { action, problem } of results) {
      summary[action]++;
      if (problem) summary.problems++;
    }
    return { summary, results };
  }
}
