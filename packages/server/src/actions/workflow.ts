import { PinnedPackageSchema, validate } from '@jules-kit/core/internal';
import * as z from 'zod';

export const SESSION_WORKFLOW_FILE = 'jules-session.yml';
export const SESSION_WORKFLOW_PATH = `.github/workflows/${SESSION_WORKFLOW_FILE}`;
/** Beside the workflows, where only those who may change a workflow can change it. */
export const BUILD_PATH = '.github/workflows/jules-dispatch.tgz';
export const RESULT_ARTIFACT = 'jules-result';
export const RESULT_FILE = 'result.bin';

export const ACTION_PINS = {
  setupNode: 'actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0',
  uploadArtifact: 'actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0',
} as const;

/** What the session workflow, and whoever dispatches it, must be given. */
export const SESSION_WORKFLOW_NEEDS = {
  /** Repository secrets. One is needed: the key of the agent's model. */
  secrets: ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GEMINI_API_KEY', 'JULES_AGENT_API_KEY'],
  /** Repository variables, all optional. The job's log shows their values. */
  variables: ['JULES_AGENT_BASE_URL', 'JULES_AGENT_PROVIDER', 'JULES_ALLOW_HOSTS'],
  jobPermissions: { contents: 'read' },
  /** For the credentials of the server that dispatches. */
  serverPermissions: { actions: 'write', contents: 'write', 'pull-requests': 'write' },
} as const;

export const SessionWorkflowSchema = z.strictObject({
  package: PinnedPackageSchema.optional().describe(
    `npm package with the jules-dispatch command; default: ${BUILD_PATH}`,
  ),
});

/** A run has no other trace of its inputs, so this is how a dispatch is found again. */
export const runTitleOf = (turn: string): string => `jules-kit turn ${turn}`;

export const ENVIRONMENT = 'jules';
/** For a job that needs a secret. */
export const ENVIRONMENT_LINES = `    # Secrets of the repository work too. One in this environment can be kept from other branches.
    environment:
      name: ${ENVIRONMENT}
      deployment: false
`;

const GET_BUILD_STEP = `      - name: Get jules-kit, from the same commit as this workflow
        env:
          GITHUB_TOKEN: \${{ github.token }}
        run: |
          printf 'Authorization: Bearer %s\\n' "$GITHUB_TOKEN" |
            curl --silent --show-error --fail --retry 3 --header @- \\
              --header 'Accept: application/vnd.github.raw+json' --output "$RUNNER_TEMP/jules-kit.tgz" \\
              "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/contents/${BUILD_PATH}?ref=$GITHUB_SHA"
`;

/** A job's steps that put the package's commands on the PATH. Give them no secret. */
export function installSteps(address?: string): string {
  const source = address
    ? JSON.stringify(validate(PinnedPackageSchema, address))
    : '${{ runner.temp }}/jules-kit.tgz';
  return `${address ? '' : GET_BUILD_STEP}      - name: Set up Node
        uses: ${ACTION_PINS.setupNode}
        with:
          node-version: 24
          package-manager-cache: false
      - name: Install jules-kit
        env:
          PACKAGE: ${source}
        run: |
          npm install --global --install-links --no-audit --no-fund --prefix "$RUNNER_TEMP/jules-kit" -- "$PACKAGE"
          echo "$RUNNER_TEMP/jules-kit/bin" >> "$GITHUB_PATH"
`;
}

/** A job's step that makes bubblewrap work on GitHub's Ubuntu image. */
export const SANDBOX_STEP = `      - name: Prepare the sandbox
        run: |
          if ! command -v bwrap > /dev/null; then
            sudo apt-get update --quiet
            sudo apt-get install --quiet --yes bubblewrap
          fi
          if ! bwrap --unshare-all --ro-bind / / true 2> /dev/null; then
            sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          fi
`;

const passed = (context: string, names: readonly string[]): string =>
  names.map((name) => `          ${name}: \${{ ${context}.${name} }}`).join('\n');

/** The workflow that runs one turn of a session. Bad options throw a `VALIDATION` error. */
export function buildSessionWorkflow(options: z.input<typeof SessionWorkflowSchema>): string {
  const { package: address } = validate(SessionWorkflowSchema, options);
  const { secrets, variables } = SESSION_WORKFLOW_NEEDS;
  return `# Written by jules-dispatch actions init. Runs one turn of a session, for a server with JULES_RUNNER=actions.
name: jules-session
run-name: ${runTitleOf('${{ inputs.turn }}')}

# The job reads these from the event's file. In a step's env or script, the log would show them.
on:
  workflow_dispatch:
    inputs:
      turn:
        description: The id of the turn. Only jules-kit starts this workflow
        required: true
      key:
        description: Decrypts the request, and encrypts the result
        required: true
      request:
        description: The request, unless it is so large that it is in a ref
        required: false

permissions: {}

# If a dispatch had to be sent twice, the second waits here until the server cancels it.
concurrency:
  group: jules-session-\${{ inputs.turn }}

jobs:
  turn:
    name: jules-session
    # The server retries by itself, and nobody would collect the result of a re-run.
    if: github.run_attempt == 1
    runs-on: ubuntu-latest
    timeout-minutes: 360
${ENVIRONMENT_LINES}    permissions:
      contents: read # to check the repository out; the server pushes
    steps:
${installSteps(address)}${SANDBOX_STEP}      - name: Run the turn
        env:
          GITHUB_TOKEN: \${{ github.token }}
${passed('secrets', secrets)}
${passed('vars', variables)}
        # With exec, a cancel reaches the command, which then saves the work so far.
        run: exec jules-dispatch session-job --output "$RUNNER_TEMP/${RESULT_FILE}"
      - name: Upload the result
        if: always()
        uses: ${ACTION_PINS.uploadArtifact}
        with:
          name: ${RESULT_ARTIFACT}
          path: \${{ runner.temp }}/${RESULT_FILE}
          if-no-files-found: ignore
          compression-level: 0
          retention-days: 7
`;
}
