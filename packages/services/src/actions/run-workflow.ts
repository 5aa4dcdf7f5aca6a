import { AGENT_VARIABLES, type AgentSettings } from '@jules-kit/agents/internal';
import { BranchSchema, readYaml } from '@jules-kit/core/internal';
import { ENVIRONMENT_LINES, installSteps, SANDBOX_STEP } from '@jules-kit/server/internal';
import * as z from 'zod';
import { TestRunnerSchema } from '../test-flags.js';
import {
  CronSchema,
  RUN_WORKFLOW_FILE,
  TaskLabelSchema,
  TOKEN_SECRET,
  WorkflowTextSchema,
} from './names.js';

export const RunWorkflowSchema = z.object({
  label: TaskLabelSchema,
  branch: BranchSchema.pipe(WorkflowTextSchema)
    .optional()
    .describe("Branch to land on; default main, or the repository's default branch"),
  merge: z.boolean().default(false).describe('Merge what passes, and have failures repaired'),
  testWithCi: z
    .boolean()
    .default(false)
    .describe("Test with the repository's own checks; default: as jules-kit.yaml says"),
  testJobs: TestRunnerSchema.shape.testJobs.describe(
    'Test runs at once; default 4 with --test-with-ci, and otherwise 1',
  ),
  // With the run itself and four tests, these are the 20 jobs of GitHub's free plan.
  maxRunning: z.int().min(1).max(500).default(15).describe('Sessions at once'),
  requirePlanApproval: z
    .boolean()
    .default(false)
    .describe('Each plan waits for approval on its issue'),
  cron: CronSchema.default('23 */6 * * *').describe(
    'When to poll for work that no event has announced',
  ),
});

type RunWorkflow = z.output<typeof RunWorkflowSchema> & { package?: string; agent: AgentSettings };

const CI_JOBS = 4;
const AGENT_FIELDS = ['agent', 'command', 'model', 'provider'] as const;

/** A JSON string is a YAML string too. */
const envLines = (values: Record<string, string | undefined>): string =>
  Object.entries(values)
    .flatMap(([name, value]) => (value ? `      ${name}: ${JSON.stringify(value)}\n` : []))
    .join('');

function flagsOf(options: RunWorkflow): string {
  const { branch, merge, testWithCi, requirePlanApproval } = options;
  const testJobs = options.testJobs ?? (testWithCi ? CI_JOBS : undefined);
  return [
    '--issues="$LABEL" --source "$GITHUB_REPOSITORY"',
    branch && '--branch="$BRANCH"',
    merge && '--merge',
    testWithCi && '--test-with-ci',
    testJobs && `--test-jobs ${testJobs}`,
    requirePlanApproval && '--require-plan-approval',
  ]
    .filter(Boolean)
    .join(' ');
}

/** The workflow that works through the labelled issues. */
export function renderRunWorkflow(options: RunWorkflow): string {
  const { label, branch, agent, cron, maxRunning, testWithCi } = options;
  const quotedLabel = `'${label.replaceAll("'", "''")}'`;
  const env = {
    LABEL: label,
    BRANCH: branch,
    ...Object.fromEntries(AGENT_FIELDS.map((field) => [AGENT_VARIABLES[field], agent[field]])),
    JULES_MAX_SESSIONS: String(maxRunning),
  };
  const token = `GITHUB_TOKEN: \${{ secrets.${TOKEN_SECRET} }}`;
  return `# Written by jules-dispatch actions init. Works through the issues that have a label.
name: jules-run

# An event only starts the run, which then reads the issues itself and decides whom to trust.
on:
  issues:
    types: [labeled, reopened]
  issue_comment:
    types: [created]
  schedule:
    - cron: ${JSON.stringify(cron)}
  workflow_dispatch:

permissions: {}

jobs:
  run:
    name: jules-run
    # A stranger's comment starts nothing, and nor does one of the run's own.
    if: >-
      github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' ||
      (github.event_name == 'issues' && contains(github.event.issue.labels.*.name, ${quotedLabel})) ||
      (github.event_name == 'issue_comment' &&
      (github.event.issue.pull_request || contains(github.event.issue.labels.*.name, ${quotedLabel})) &&
      contains(fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]'), github.event.comment.author_association) &&
      !startsWith(github.event.comment.body, '<!-- jules-kit '))
    # On the job, so that an event that is skipped cannot replace the run that waits.
    concurrency:
      group: jules-run
      cancel-in-progress: false
    runs-on: ubuntu-latest
    timeout-minutes: 355
${ENVIRONMENT_LINES}    permissions:
      actions: write # to start the next run
      contents: read # to get jules-kit
    env:
${envLines(env)}      ${AGENT_VARIABLES.baseUrl}: \${{ vars.${AGENT_VARIABLES.baseUrl} }}
      JULES_RUNNER: actions
      # A job ends after six hours. Sessions start early enough to finish, and the next run does the rest.
      START_MINUTES: 210
      END_MINUTES: 340
    steps:
${installSteps(options.package)}${testWithCi ? '' : SANDBOX_STEP}      - name: Work through the issues
        id: work
        env:
          ${token}
        run: |
          if [ -z "$GITHUB_TOKEN" ]; then
            echo "::error::The secret ${TOKEN_SECRET} is not set. Run jules-dispatch doctor in a checkout."
            exit 1
          fi
          # The output quotes issues and agents, and the runner must take none of it for a command.
          resume="$(od -An -N16 -tx1 /dev/urandom | tr -d ' \\n')"
          echo "::stop-commands::$resume"
          status=0
          { jules-dispatch run ${flagsOf(options)} \\
            --max-running "$JULES_MAX_SESSIONS" --patience 3600000 \\
            --start-for "$((START_MINUTES * 60000))" --timeout "$((END_MINUTES * 60000))" \\
            --markdown >> "$GITHUB_STEP_SUMMARY"; } 2>&1 || status=$?
          echo "::$resume::"
          # 4: some task waits for a person or has failed, as its issue says. 5: something timed out.
          if [ "$status" = 5 ] && [ "$SECONDS" -ge "$((START_MINUTES * 60))" ]; then
            echo "unfinished=true" >> "$GITHUB_OUTPUT"
          elif [ "$status" != 4 ]; then
            exit "$status"
          fi
      # Nobody would collect their work.
      - name: Stop the sessions that are left
        if: always() && (steps.work.outcome == 'failure' || steps.work.outcome == 'cancelled' || steps.work.outputs.unfinished)
        continue-on-error: true
        env:
          ${token}
        run: jules-dispatch cancel last > /dev/null 2>&1
      - name: Start the next run
        if: steps.work.outputs.unfinished
        env:
          GITHUB_TOKEN: \${{ github.token }}
        run: |
          printf 'Authorization: Bearer %s\\n' "$GITHUB_TOKEN" |
            curl --silent --show-error --fail-with-body --max-time 60 --retry 3 --header @- \\
              --json "$(jq --null-input '{ ref: env.GITHUB_REF_NAME }')" \\
              "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/workflows/${RUN_WORKFLOW_FILE}/dispatches"
`;
}

const JobEnvSchema = z.object({
  jobs: z.object({ run: z.object({ env: z.record(z.string(), z.unknown()) }) }),
});

export interface RunWorkflowSettings {
  label?: string;
  env: Record<string, string | undefined>;
}

/** The label and the variables that such a workflow sets, also after it was edited. */
export async function readRunWorkflow(text: string): Promise<RunWorkflowSettings> {
  const [document] = await readYaml(text, {
    name: RUN_WORKFLOW_FILE,
    format: 'yaml',
    textFields: [],
    maxAliases: 100,
    advice: 'Correct it, or write it again with "jules-dispatch actions init --force".',
    repeatAdvice: 'Keep one of them.',
  });
  const env = JobEnvSchema.safeParse(document?.value).data?.jobs.run.env;
  const literals = Object.entries(env ?? {}).flatMap(([name, value]) => {
    const literal = WorkflowTextSchema.safeParse(value).data;
    return literal ? [[name, literal] as const] : [];
  });
  const values = Object.fromEntries(literals);
  return { label: values.LABEL, env: values };
}
