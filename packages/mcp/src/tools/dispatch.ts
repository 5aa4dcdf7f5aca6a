import {
  DispatchInputSchema,
  type Ledger,
  type Dequeuer,
  type RulesReader,
  type TaskDefaults,
  TaskFormatSchema,
  TaskSchema,
} from '@jules-kit/dispatch/internal';
import type { JulesClient } from '@jules-kit/jules-client';
import * as z from 'zod';
import { portableSchemaOf } from '../server/listing.js';
import type { Fields } from '../server/output.js';
import { type Connect, defineTool, type Tool } from '../server/tool.js';

export interface DispatchServices {
  client: JulesClient;
  ledger: Ledger;
  defaults?: TaskDefaults;
  rules?: RulesReader;
  dequeue?: Dequeuer;
}

export const ToolTaskSchema = TaskSchema.omit({ id: true, dependsOn: true });

export const PacingSchema = DispatchInputSchema.pick({
  parallel: true,
  paceMs: true,
  maxRunning: true,
  again: true,
});

/** `parseTasks` checks the tasks itself, with line numbers and nearest names. */
export function tasksSchemaOf(task: z.ZodObject): z.ZodType {
  return z
    .custom((value) => value !== undefined)
    .meta({
      description: 'An array of tasks, one task, or YAML or JSON text',
      anyOf: [
        { type: 'array', items: portableSchemaOf(task) },
        { type: 'object', description: 'One task' },
        { type: 'string' },
      ],
    });
}

export const DispatchToolSchema = z.object({
  tasks: tasksSchemaOf(ToolTaskSchema),
  format: TaskFormatSchema.default('yaml'),
  ...PacingSchema.shape,
});

export const DISPATCHED: Fields = {
  batchId: 'string',
  summary: 'object',
  results: [{ sessionId: 'string', status: 'string' }],
};

export function dispatchTool(connect: Connect<DispatchServices>): Tool {
  return defineTool({
    name: 'jules_dispatch',
    description:
      'Start a Jules session for each task. Jules works from the pushed branch and sees nothing of this conversation. If results are queued or unknown, send the same tasks again: none starts twice. Then call jules_monitor with the batchId.',
    effect: 'writes',
    paged: true,
    input: DispatchToolSchema,
    output: DISPATCHED,
    run: async (args, call) => (await import('./send.js')).dispatch(connect, args, call),
  });
}
