// The YAML that the session workflow and the run workflow share.
import { PinnedPackageSchema, validate } from '@jules-kit/core/internal';

/** Beside the workflows, where only those who may change a workflow can change it. */
export const BUILD_PATH = '.github/workflows/jules-dispatch.tgz';

export const ACTION_PINS = {
  setupNode: 'actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0',
  uploadArtifact: 'actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0',
} as const;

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
            curl --silent --show-error --fail --max-time 60 --retry 3 --header @- \\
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
