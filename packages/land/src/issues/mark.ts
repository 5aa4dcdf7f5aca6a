import { parseJson } from '@jules-kit/core/internal';
import * as z from 'zod';

// It opens like the marks on pull requests, so that no comment of ours passes for a person's.
const MARK = /^<!-- jules-kit issue (\{[^\n>]*\}) -->/;

const MarkSchema = z.object({
  /** What made the issue a task: see `Accepted`. */
  grant: z.string().optional(),
  at: z.number().optional(),
  /** The key of the plan or question that the comment shows. */
  need: z.string().optional(),
  isPlan: z.literal(true).optional(),
  pull: z.number().optional(),
  /** These three are there until the attempt has a pull request, which then says more. */
  attempt: z.number().optional(),
  session: z.string().optional(),
  hasEnded: z.literal(true).optional(),
});

/** What our comment tells a machine that has no ledger. GitHub does not show it. */
export type Mark = z.infer<typeof MarkSchema>;

export function markText(mark: Mark): string {
  return `<!-- jules-kit issue ${JSON.stringify(MarkSchema.parse(mark))} -->`;
}

/** Anyone can write one, so check the author. Only the very start of a comment counts. */
export function markOf(body: string): Mark | undefined {
  return MarkSchema.safeParse(parseJson(MARK.exec(body)?.[1] ?? '')).data;
}
