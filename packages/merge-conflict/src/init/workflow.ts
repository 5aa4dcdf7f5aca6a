import { gzipSync } from 'node:zlib';
import { BranchSchema, PackageAddressSchema, validate } from '@jules-kit/core/internal';
import * as z from 'zod';
import { checkerSource, releasedPackage } from '../checker-source.js';

export const WorkflowSchema = z.object({
  workflowName: z
    .string()
    .regex(/^\w[\w. -]{0,99}$/, { error: 'Use only letters, digits, spaces, dots, "-" and "_"' })
    .overwrite((name) => name.replace(/\.ya?ml$/, ''))
    .default('jules-merge-check')
    .describe('Name of the workflow and of its file, without .yml'),
  baseBranch: BranchSchema.refine((name) => !name.includes('${{'), {
    error: 'A workflow would read this name as an expression',
  })
    .default('main')
    .describe('Branch to check against'),
  package: PackageAddressSchema.optional().describe(
    'npm package with the jules-merge command, to run in place of this build',
  ),
});

export type WorkflowTemplateOptions = z.input<typeof WorkflowSchema>;
type Workflow = z.output<typeof WorkflowSchema>;

/** A JSON string is a YAML string too. */
const quoted = JSON.stringify;

const CHECKER = '"$RUNNER_TEMP/jules-merge.mjs"';

function checkStep({ baseBranch }: Workflow, script: string, extraEnv = ''): string {
  return `      - name: Check for conflicts
        env:
          GITHUB_TOKEN: \${{ github.token }}
          BASE_BRANCH: ${quoted(baseBranch)}
          PULL_NUMBER: \${{ github.event.pull_request.number }}
          PUSHED_BRANCH: \${{ github.event_name == 'push' && github.ref_name || '' }}${extraEnv}
        run: |
          ${script}
`;
}

function packageSteps(workflow: Workflow, name: string): string {
  const script = `npx --yes --ignore-scripts --package "$PACKAGE" -- jules-merge report \\
            --repo "$GITHUB_REPOSITORY" --base "$BASE_BRANCH" \${PULL_NUMBER:+--pr "$PULL_NUMBER"} \\
            \${PUSHED_BRANCH:+"--pushed=$PUSHED_BRANCH"}`;
  return checkStep(workflow, script, `\n          PACKAGE: ${quoted(name)}`);
}

function fetchStep({ baseBranch }: Workflow, checkerPath: string): string {
  return `      # From the base branch, never from a pull request.
      - name: Get the checker
        env:
          GITHUB_TOKEN: \${{ github.token }}
          BASE_BRANCH: ${quoted(baseBranch)}
          CHECKER_PATH: ${quoted(checkerPath)}
          GIT_CONFIG_COUNT: "1"
          GIT_CONFIG_KEY_0: credential.helper
          GIT_CONFIG_VALUE_0: '!printf "username=x-access-token\\npassword=%s\\n" "$GITHUB_TOKEN" #'
        run: |
          cd "$(mktemp -d)"
          git init --quiet --bare
          git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          git fetch --quiet --depth=1 --filter=blob:none origin "refs/heads/$BASE_BRANCH"
          if [ -z "$(git ls-tree FETCH_HEAD -- "$CHECKER_PATH")" ]; then
            echo "::notice::Conflicts are checked once the checker is on the base branch."
            : > ${CHECKER}
          else
            git cat-file blob "FETCH_HEAD:$CHECKER_PATH" > ${CHECKER}
          fi
`;
}

function unpackStep(source: string): string {
  const packed = gzipSync(source, { level: 9 }).toString('base64');
  return `      # The checker itself, compressed. \`jules-merge init\` keeps it in a file of its own instead.
      - name: Unpack the checker
        run: |
          base64 --decode <<'END' | gunzip > ${CHECKER}
${packed.replace(/.{1,4000}/g, '          $&\n')}          END
`;
}

/** With no package and no `checkerPath`, the checker is put in the workflow itself. */
export function renderWorkflow(workflow: Workflow, checkerPath?: string): string {
  const name = workflow.package ?? releasedPackage;
  const getChecker = (): string =>
    checkerPath ? fetchStep(workflow, checkerPath) : unpackStep(checkerSource());
  const steps = name
    ? packageSteps(workflow, name)
    : getChecker() + checkStep(workflow, `node ${CHECKER}`);
  // These two characters have a meaning in a branch filter, and are allowed in a branch name.
  const branches = `[${quoted(workflow.baseBranch.replace(/[!+]/g, '\\$&'))}]`;
  return `# Written by jules-merge init. Sets a commit status on each pull request that tells whether it merges.
name: ${quoted(workflow.workflowName)}

# No file of a pull request is checked out or run: its commits are only merged in memory.
on:
  pull_request:
    branches: ${branches}
    types: [opened, synchronize, reopened, edited]
  # GitHub skips pull_request runs on a pull request that conflicts, and starts none when the base moves.
  push:
    branches: ["**"]
  # For forks, for a pull request that conflicts when it is opened, and for a push or a merge
  # by GITHUB_TOKEN, which starts no workflow.
  schedule:
    - cron: "13,43 * * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: \${{ github.workflow }}-\${{ github.event_name }}-\${{ github.ref }}
  cancel-in-progress: true

jobs:
  check-conflicts:
    name: check-conflicts
    # The token of a fork's run cannot write a status.
    if: github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read # to fetch commits
      pull-requests: read # to list the open ones
      statuses: write # to report on each head
    steps:
${steps}`;
}

/** A whole workflow that needs no other file. Bad options throw a `VALIDATION` error. */
export function buildWorkflowYaml(options: WorkflowTemplateOptions = {}): string {
  return renderWorkflow(validate(WorkflowSchema, options));
}
