import { PinnedPackageSchema, validate } from '@jules-kit/core/internal';
import * as z from 'zod';
import {
  ACTION_PINS,
  BUILD_PATH,
  ENVIRONMENT_LINES,
  installSteps,
  SANDBOX_STEP,
} from './workflow-steps.js';

export const SESSION_WORKFLOW_FILE = 'jules-session.yml';
export const SESSION_WORKFLOW_PATH = `.github/workflows/${SESSION_WORKFLOW_FILE}`;
export const RESULT_ARTIFACT = 'jules-result';
export const RESULT_FILE = 'result.bin';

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

/** The API does not show a run's inputs, so a dispatch is found again by this title. */
export const runTitleOf = (turn: string): string => `jules-kit turn ${turn}`;

const envLines = (context: string, names: readonly string[]): string =>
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
${envLines('secrets', secrets)}
${envLines('vars', variables)}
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
