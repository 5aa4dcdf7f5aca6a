import { parse } from 'yaml';
import * as z from 'zod';
import type { Repository } from '../git/repository.js';

export const WORKFLOWS = '.github/workflows/';

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const values = z.record(z.string(), scalar).default({});
const names = z.union([z.string().transform((name) => [name]), z.array(z.string())]);
const permissions = z
  .union([
    z.enum(['read-all', 'write-all']),
    z.record(z.string(), z.enum(['read', 'write', 'none'])),
  ])
  .optional();
const concurrency = z
  .preprocess(
    (value) => (typeof value === 'string' ? { group: value } : value),
    z.strictObject({ group: z.string(), 'cancel-in-progress': scalar.default('false') }),
  )
  .optional();
const shellOptions = {
  shell: z.enum(['bash', 'sh']).optional(),
  'working-directory': z.string().optional(),
};
const defaults = z.strictObject({ run: z.strictObject(shellOptions) }).optional();

const step = z
  .strictObject({
    id: z.string().optional(),
    name: z.string().optional(),
    if: scalar.optional(),
    uses: z.string().optional(),
    with: values,
    run: scalar.optional(),
    env: values,
    'continue-on-error': scalar.default('false'),
    'timeout-minutes': scalar.optional(),
    ...shellOptions,
  })
  .refine(({ uses, run }) => (uses === undefined) !== (run === undefined), {
    error: 'A step needs either "uses" or "run"',
  });

// Strict, so that a key which is not simulated fails the run and is never silently left out.
const job = z.strictObject({
  name: z.string().optional(),
  'runs-on': names,
  // Only its secrets are simulated, and no protection rules.
  environment: z
    .union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])
    .optional(),
  needs: names.default([]),
  if: scalar.optional(),
  'timeout-minutes': scalar.default('360'),
  env: values,
  outputs: values,
  steps: z.array(step).min(1),
  permissions,
  concurrency,
  defaults,
});

const input = z.strictObject({
  description: z.string().optional(),
  required: z.boolean().default(false),
  default: scalar.optional(),
  type: z.enum(['string', 'boolean', 'number', 'choice']).default('string'),
  options: z.array(scalar).optional(),
});
const activity = z.object({ types: names.optional() }).nullish();
const triggers = z.preprocess(
  (value) =>
    typeof value === 'string' || Array.isArray(value)
      ? Object.fromEntries([value].flat().map((name) => [name, null]))
      : value,
  z.object({
    workflow_dispatch: z.object({ inputs: z.record(z.string(), input).default({}) }).nullish(),
    issues: activity,
    issue_comment: activity,
    schedule: z.array(z.object({ cron: z.string() })).optional(),
  }),
);

const definition = z
  .strictObject({
    name: z.string().optional(),
    'run-name': z.string().optional(),
    on: triggers,
    env: values,
    jobs: z.record(z.string(), job),
    permissions,
    concurrency,
    defaults,
  })
  .refine(
    ({ jobs }) =>
      Object.values(jobs).every(({ needs }, index) =>
        needs.every((key) => Object.keys(jobs).slice(0, index).includes(key)),
      ),
    { error: 'A job can only need jobs that are listed before it' },
  );

export type Definition = z.infer<typeof definition>;
export type JobDefinition = z.infer<typeof job>;
export type StepDefinition = z.infer<typeof step>;

export interface Workflow {
  /** Without the folder, as in `ci.yml`. */
  file: string;
  name: string;
  on: Definition['on'];
  /** Absent where there is a `problem`. */
  definition?: Definition;
  problem?: string;
}

function parseWorkflow(file: string, text: string): Workflow {
  const workflow: Workflow = { file, name: WORKFLOWS + file, on: {} };
  try {
    const value: unknown = parse(text);
    workflow.on = z.object({ on: triggers }).parse(value).on;
    workflow.definition = definition.parse(value);
    workflow.name = workflow.definition.name ?? workflow.name;
  } catch (error) {
    workflow.problem = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
  }
  return workflow;
}

const byCommit = new Map<string, Workflow[]>();

export async function workflowsAt(repository: Repository, sha: string): Promise<Workflow[]> {
  if (!repository.hasGit) return [];
  let workflows = byCommit.get(sha);
  if (!workflows) {
    const has = await repository.git(['ls-tree', sha, WORKFLOWS]);
    workflows = Object.entries(has ? await repository.files(`${sha}:${WORKFLOWS}`) : {})
      .filter(([file]) => /^[^/]+\.ya?ml$/.test(file))
      .map(([file, text]) => parseWorkflow(file, text));
    byCommit.set(sha, workflows);
  }
  return workflows;
}
