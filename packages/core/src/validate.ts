import type * as z from 'zod';
import { invalid } from './errors.js';

/** Parses with a schema, or throws a `VALIDATION` error that names each bad field. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  nameField: (path: PropertyKey[]) => string = (path) => path.join('.'),
): z.output<Schema> {
  const parsed = schema.safeParse(input, {
    error: (issue) => (issue.input === undefined ? 'A value is required' : undefined),
  });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const shown = issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${nameField(path)}: ${message}` : message));
  if (issues.length > shown.length) shown.push(`and ${issues.length - shown.length} more`);
  throw invalid(shown.join('; '));
}
