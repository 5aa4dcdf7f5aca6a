import { invalid, KitError } from '@jules-kit/core/internal';
import {
  isFinished,
  type JulesClient,
  type SessionTask,
  SessionWatcher,
} from '@jules-kit/jules-client/internal';
import { attemptOf, isIn } from '../engine/record.js';
import { type Batch, type BatchRequest, labelOf } from '../ledger/batches.js';
import type { Ledger } from '../ledger/ledger.js';
import { taskFinder } from '../runs/run-tasks.js';
import { placeOf } from '../tasks/dependencies.js';
import { fingerprintsOf, sessionTaskOf, type TaskDefaults } from '../tasks/identity.js';
import type { BatchInput } from './schema.js';

export interface BatchTask {
  taskFile: string;
  task: SessionTask;
  fingerprint: string;
  id?: string;
}

export function batchTasksOf(input: BatchInput, defaults: TaskDefaults): BatchTask[] {
  const dependent = input.tasks.find(({ dependsOn }) => dependsOn?.length);
  if (dependent) {
    throw invalid(
      `${placeOf(dependent)}: this task has dependsOn, and a batch does not wait for merges.`,
      'Use "jules-dispatch run", which starts a task once those it depends on are merged.',
    );
  }
  const tasks = input.tasks.map((task) => sessionTaskOf(task, defaults, input));
  const fingerprints = fingerprintsOf(tasks);
  return tasks.map((task, index) => ({
    task,
    taskFile: input.tasks[index]?.taskFile ?? '<tasks>',
    fingerprint: fingerprints[index] ?? '',
    id: input.tasks[index]?.id,
  }));
}

/** Each task with the key that a batch gave it. */
export function withKeys(tasks: BatchTask[], batch: Batch): (BatchTask & { key: string })[] {
  const keys = new Map(batch.tasks);
  return tasks.map((task) => ({ ...task, key: keys.get(task.fingerprint) ?? '' }));
}

/** Asks Jules which earlier sessions of these tasks have ended, where the ledger needs to know. */
export async function batchRequestFor(
  { client, ledger }: { client: JulesClient; ledger: Ledger },
  tasks: BatchTask[],
  { again, label }: Pick<BatchInput, 'again' | 'label'>,
  signal: AbortSignal | undefined,
): Promise<BatchRequest> {
  await client.checkAgentChoices(
    tasks.map(({ task }) => task),
    { signal },
  );
  const sessionOf = (key: string): string => ledger.once.receiptOf(key)?.id ?? '';
  const find = taskFinder(ledger);
  const request = {
    fingerprints: tasks.map(({ fingerprint }) => fingerprint),
    label: label ?? labelOf(tasks.map(({ task }) => task)),
    again,
    hasSession: (key: string) => sessionOf(key) !== '',
    runKeyOf: (fingerprint: string): string | undefined => {
      const record = find(fingerprint);
      return record && !isIn(record, 'failed', 'cancelled') ? attemptOf(record).key : undefined;
    },
  };
  const inQuestion: string[] = [];
  const noteQuestion = (key: string): boolean => {
    inQuestion.push(sessionOf(key));
    return false;
  };
  ledger.batches.preview({ ...request, hasEnded: noteQuestion });

  const ended = new Set<string>();
  const views = await new SessionWatcher(client).poll(inQuestion.filter(Boolean), { signal });
  for (const { row, failure } of views) {
    if (failure && failure.code !== 'NOT_FOUND') {
      const message = `Cannot tell whether session ${row.sessionId} is still at work on one of these tasks, so nothing was sent. ${failure.message}`;
      throw KitError.from({ ...failure, message });
    }
    if (failure || isFinished(row.status)) ended.add(row.sessionId);
  }
  return { ...request, hasEnded: (key) => ended.has(sessionOf(key)) };
}
