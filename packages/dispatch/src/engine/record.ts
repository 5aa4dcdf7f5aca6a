import type { Failure } from '@jules-kit/core';
import type { Usage } from '@jules-kit/jules-client';
import * as z from 'zod';

const text = z.string();
const phase = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.object({ name: z.literal(name), why: text.optional(), ...shape });

const NeedSchema = z.object({
  /** Changes with the request, so that a person is notified of each once. */
  key: text,
  kind: z.enum(['plan', 'question', 'attention']),
  message: text,
  steps: z.array(z.object({ title: text, description: text.optional() })).optional(),
});
const error = z.custom<Failure>().optional();

const PhaseSchema = z.discriminatedUnion('name', [
  phase('blocked', {}),
  /** `error` is that of a start which is worth another try. */
  phase('queued', { error }),
  phase('working', {}),
  phase('asking', { need: NeedSchema }),
  /** Without `wait`, no landing has seen the pull request yet. */
  phase('landing', { wait: z.object({ cause: text, since: z.number() }).optional() }),
  phase('sending', { what: z.enum(['repair', 'review']), key: text, need: NeedSchema }),
  /** With `need`, its session fell silent. That goes to a person if the restart is refused. */
  phase('restarting', { need: NeedSchema.optional() }),
  phase('held', { need: NeedSchema }),
  phase('previewed', { ready: z.boolean() }),
  phase('completed', {}),
  phase('merged', {}),
  phase('failed', { error }),
  /** `intact`: no session was cut short. */
  phase('cancelled', { intact: z.boolean() }),
]);

const AttemptSchema = z.object({
  /** The ledger starts one session for it. */
  key: text,
  /** Counts from the task's start or retry. Without it, the prompt has no reference. */
  number: z.number().optional(),
  /** What a later attempt adds to the prompt. */
  context: text.optional(),
  session: z.object({ id: text, url: text.optional() }).optional(),
  /** Tells whether the task was edited after its session began. */
  content: text.optional(),
  usage: z.custom<Usage>().optional(),
  /** Of the attempts before it, where another machine made those. */
  earlierUsage: z.custom<Usage>().optional(),
  prUrl: text.optional(),
  /** The key of each repair that was asked for. */
  repairs: z.array(text),
  /** How many of those repairs worked, but conflicted again because other work landed first. */
  lostRaces: z.number().optional(),
  /** What was last wrong with its pull request, as told to the session. */
  complaint: text.optional(),
  /** Its pull request was handed to a merge queue, and may still be there. */
  queued: z.boolean().optional(),
  /** Its pull request was closed in favour of a later attempt's. */
  closed: z.boolean().optional(),
});

/** A task as the ledger stores it. Earlier releases wrote `merged` and no `phase`. */
export const TaskRecordSchema = z.object({
  attempts: z.array(AttemptSchema).min(1),
  /** The keys of the notices, comments and reviews that were passed on. */
  notified: z.array(text),
  merged: z.boolean().optional(),
  fingerprint: text.optional(),
  /** It was started afresh on purpose, so it takes over no earlier work. */
  again: z.boolean().optional(),
  phase: PhaseSchema.optional(),
});

export type Need = z.infer<typeof NeedSchema>;
export type Phase = z.infer<typeof PhaseSchema>;
export type Attempt = z.infer<typeof AttemptSchema>;
export type StoredRecord = z.infer<typeof TaskRecordSchema>;
export type TaskRecord = StoredRecord & { phase: Phase };

export function withPhase(stored: StoredRecord): TaskRecord {
  return { ...stored, phase: stored.phase ?? { name: stored.merged ? 'merged' : 'queued' } };
}

export const attemptOf = ({ attempts }: StoredRecord): Attempt =>
  attempts.at(-1) ?? { key: '', repairs: [] };

export const contentOf = (fingerprint: string): string => fingerprint.slice(0, 8);

export function isEdited(record: TaskRecord): boolean {
  const { content } = attemptOf(record);
  return Boolean(content && record.fingerprint && content !== contentOf(record.fingerprint));
}

export const isIn = ({ phase }: TaskRecord, ...names: Phase['name'][]): boolean =>
  names.includes(phase.name);

export const isOver = (record: TaskRecord): boolean =>
  isIn(record, 'completed', 'merged', 'failed', 'cancelled');

/** Its session is unfinished, as the quota counts. */
export const holdsSlot = (record: TaskRecord): boolean => isIn(record, 'working', 'asking');

export const awaitsVerdict = (record: TaskRecord): boolean =>
  isIn(record, 'landing', 'held', 'previewed');
