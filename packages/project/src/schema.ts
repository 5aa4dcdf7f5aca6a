import { MergeMethodSchema } from '@jules-kit/pr/internal';
import * as z from 'zod';

export const CONFIG_FILE = 'jules-kit.yaml';
export const MISSPELT_FILE = 'jules-kit.yml';

const MAX_ITEMS = 200;
const MAX_WILDCARDS = 8;

const text = z.string().trim().min(1);
const command = text.refine((line) => !line.includes('\u00a0'), {
  error: 'A shell does not take a non-breaking space for a space',
});
const names = z.array(text.max(200)).max(MAX_ITEMS).default([]);
const paths = z
  .array(
    text
      .max(200)
      .refine((pattern) => !pattern.startsWith('!'), { error: 'A pattern cannot start with "!"' })
      .refine((pattern) => !pattern.includes('\\'), { error: 'Separate folders with "/"' })
      .refine((pattern) => pattern.split(/\*+/).length <= MAX_WILDCARDS + 1, {
        error: `A pattern can have at most ${MAX_WILDCARDS} wildcards`,
      }),
  )
  .max(MAX_ITEMS)
  .default([]);

const GateSchema = z.strictObject({
  protect: paths.describe('Paths whose changes wait for a person, as in .gitignore'),
  allow: paths.describe('Paths that may hold conflict markers, scratch files and credentials'),
  maxFiles: z
    .int()
    .min(1)
    .default(100)
    .describe('A change to more files waits for a person; lockfiles do not count'),
  maxLines: z
    .int()
    .min(1)
    .default(5000)
    .describe('A change of more lines waits for a person; lockfiles and moved files do not count'),
  holdLabels: names.describe('Labels that hold a pull request, besides the usual ones'),
  ignoreChecks: names.describe('Names of checks that do not count'),
  mention: text
    .regex(/^@[\w-]{1,39}(?:\/[\w.-]{1,100}|\[bot\])?$/, {
      error: 'Expected one name, such as "@copilot"',
    })
    .optional()
    .describe('Who is mentioned in a comment on a pull request that has no session to tell'),
});

/** Nothing here may widen what reaches the user's machine: the file is the repository's. */
export const ProjectConfigSchema = z.strictObject({
  setup: command.optional().describe('Shell command that prepares a fresh checkout'),
  test: command.optional().describe('Shell command that must pass on the combined result'),
  testWithCi: z
    .boolean()
    .optional()
    .describe("Landings are tested by the repository's own checks, and not by the test command"),
  rules: text.optional().describe('Text that is added to every prompt'),
  method: MergeMethodSchema.optional().describe(
    'How to merge; default: the first way that the repository allows',
  ),
  ignoreForTests: paths.describe('Paths that cannot affect the tests, as in .gitignore'),
  gate: GateSchema.prefault({}).describe('What is sent back, and what waits for a person'),
});

export type ProjectConfig = z.output<typeof ProjectConfigSchema>;

/** The JSON Schema of `jules-kit.yaml`, for editors. */
export function projectConfigJsonSchema(): object {
  const file = ProjectConfigSchema.extend({ $schema: z.string().optional() }).nullable();
  return file.meta({ title: CONFIG_FILE }).toJSONSchema({ target: 'draft-7', io: 'input' });
}
