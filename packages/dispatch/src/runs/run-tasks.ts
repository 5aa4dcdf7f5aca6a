import { randomUUID } from 'node:crypto';
import { digest, parseRepository, repositoryKey } from '@jules-kit/core/internal';
import { referenceText, type SessionTask } from '@jules-kit/jules-client/internal';
import type { EngineTask } from '../engine/engine.js';
import { contentOf, type StoredRecord, type TaskRecord, withPhase } from '../engine/record.js';
import type { Ledger } from '../ledger/ledger.js';
import { fingerprintsOf } from '../tasks/identity.js';
import type { LoadedTask } from '../tasks/schema.js';

/** Finds what runs know of a task by what it asks for, whichever id it has or had. */
export function taskFinder({ runTasks }: Ledger): (fingerprint: string) => TaskRecord | undefined {
  let known: Map<string, StoredRecord> | undefined;
  return (fingerprint) => {
    known ??= new Map(runTasks.entries().map(([key, one]) => [one.fingerprint ?? key, one]));
    const found = known.get(fingerprint);
    return found && withPhase(found);
  };
}

/**
 * The tasks of a run with what the ledger knows of them. Each is known by its id within its
 * repository and `base` branch, or else by what it asks for. Nothing is written.
 */
export function runTasksOf(
  ledger: Ledger,
  { tasks: written, again }: { tasks: LoadedTask[]; again: boolean },
  requests: (SessionTask & { base: string })[],
): EngineTask[] {
  const find = taskFinder(ledger);
  // A task that a batch has sent keeps that session.
  const batched = new Map(again ? [] : ledger.batches.all().flatMap((batch) => batch.tasks));
  const fingerprints = fingerprintsOf(requests);
  const keys = requests.map(({ source = '', base }, index) => {
    const id = written[index]?.id;
    return id
      ? digest(repositoryKey(parseRepository(source)), base, id)
      : (fingerprints[index] ?? '');
  });
  // A record that matches one task by key must not also match another by content.
  const taken = new Set(keys.map((key) => ledger.runTasks.get(key)?.attempts[0]?.key));
  const tasks = requests.map(({ base: _base, ...request }, index) => {
    const [key = '', fingerprint = '', id] = [keys[index], fingerprints[index], written[index]?.id];
    const own = again ? undefined : ledger.runTasks.get(key);
    const alike = again || own ? undefined : find(fingerprint);
    const sent = batched.get(fingerprint);
    const first = sent && !taken.has(sent) ? sent : `run/${randomUUID()}`;
    const blank = { attempts: [{ key: first, number: 1, repairs: [] }], notified: [], again };
    const record = withPhase(own ?? (alike && !taken.has(alike.attempts[0]?.key) ? alike : blank));
    const attempts = record.attempts.map((one) => ({
      ...one,
      session: one.session ?? ledger.once.receiptOf(one.key),
    }));
    const content = contentOf(fingerprint);
    return {
      key,
      id,
      title: request.title ?? '',
      request,
      fingerprint,
      referenceFor: (attempt: number) => referenceText({ task: key, attempt, content }),
      dependencies: [] as EngineTask[],
      record: { ...record, attempts, fingerprint },
    };
  });
  const byId = new Map(tasks.map((task) => [task.id, task]));
  for (const [index, task] of tasks.entries())
    task.dependencies = (written[index]?.dependsOn ?? []).flatMap((id) => byId.get(id) ?? []);
  return tasks;
}

/** Writes the records of `runTasksOf`, unless another process has been quicker. */
export async function storeRunTasks(
  ledger: Ledger,
  tasks: EngineTask[],
  again: boolean,
): Promise<void> {
  const { runTasks, once } = ledger;
  runTasks.update(() => {
    const unknown = tasks.filter(({ key }) => again || !runTasks.get(key)?.phase);
    return unknown.length > 0
      ? Object.fromEntries(unknown.map(({ key, record }) => [key, record]))
      : undefined;
  });
  await runTasks.flush();
  for (const task of tasks) {
    task.record = withPhase(runTasks.get(task.key) ?? task.record);
    runTasks.renew(task.key);
    for (const { key } of task.record.attempts) once.renew(key);
  }
}
