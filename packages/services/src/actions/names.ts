import * as z from 'zod';

export const RUN_WORKFLOW_FILE = 'jules-run.yml';
export const RUN_WORKFLOW_PATH = `.github/workflows/${RUN_WORKFLOW_FILE}`;
/** What a job's own token pushes or opens starts no CI, so the run has a token of the user's. */
export const TOKEN_SECRET = 'JULES_GITHUB_TOKEN';

/** Text that a workflow can hold as it is. */
export const WorkflowTextSchema = z
  .string()
  .trim()
  .min(1)
  .refine((text) => !/\$\{\{|\}\}|[\p{Cc}\p{Zl}\p{Zp}]/u.test(text), {
    error: 'A workflow cannot hold a control character, "${{" or "}}" as text',
  });

export const TaskLabelSchema = WorkflowTextSchema.max(50)
  // `--issues` would take these for several labels, or for numbers.
  .refine((name) => !/,|^[#\d\s]+$/.test(name), { error: 'Give one label, and no number' })
  .default('jules')
  .describe('The label of the issues to work on');

export const CronSchema = z.string().regex(/^(?:[\dA-Za-z*,/-]+ ){4}[\dA-Za-z*,/-]+$/, {
  error: 'Expected the five fields of a cron schedule',
});
