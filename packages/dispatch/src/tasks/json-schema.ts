import * as z from 'zod';
import { TASK_LIMITS, TaskSchema } from './schema.js';

/** The JSON Schema of a task file, for editors. */
export function taskFileJsonSchema(): object {
  const { shape } = TaskSchema;
  const orNumber = (field: z.ZodType): z.ZodType =>
    z.union([field, z.number()]).describe(field.description ?? '');
  const id = shape.id.unwrap();
  const $schema = z.string().optional();
  const task = TaskSchema.extend({
    title: orNumber(shape.title),
    branch: orNumber(shape.branch).optional(),
    id: orNumber(shape.id).optional(),
    dependsOn: z
      .union([id, z.number(), z.array(z.union([id, z.number()]))])
      .optional()
      .describe(shape.dependsOn.description ?? ''),
    $schema,
  }).meta({ id: 'task' });
  const list = z.array(task).max(TASK_LIMITS.count);
  const file = z.union([task, list, z.strictObject({ tasks: list, $schema }), z.null()]);
  return file.meta({ title: 'Jules task file' }).toJSONSchema({ target: 'draft-7', io: 'input' });
}
