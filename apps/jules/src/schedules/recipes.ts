import { shellQuote } from '@jules-kit/core';
import { DEFAULT_JULES_BASE_URL, type SessionRequest } from '@jules-kit/jules-client';

/** Cron ends a command at `%`, and some crons also read `\\` as an escape. */
function cronWord(word: string): string {
  return word
    .split(/(?<=\\)/)
    .map((part) => shellQuote(part))
    .join("''")
    .replaceAll('%', '\\%');
}

/** `variables` are set for the command alone: cron passes on none of the user's. */
export function cronLine(
  schedule: string,
  command: string[],
  variables: Record<string, string>,
): string {
  const assignments = Object.entries(variables).map(
    ([name, value]) => `${name}=${cronWord(value)}`,
  );
  return [schedule, ...assignments, ...command.map(cronWord)].join(' ');
}

/** It calls the API with curl, so that the job installs nothing and needs no permissions. */
export function workflow(schedule: string, request: SessionRequest): string {
  // As a JSON escape, a dollar sign cannot start one of the workflow's expressions.
  const body = JSON.stringify(request, undefined, 2).replaceAll('$', '\\u0024');
  return `name: Scheduled Jules session
on:
  schedule:
    - cron: '${schedule}'
  workflow_dispatch:
permissions: {}
jobs:
  start:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - name: Start the session
        shell: bash
        env:
          JULES_API_KEY: \${{ secrets.JULES_API_KEY }}
          SESSION: |
${body.replace(/^/gm, ' '.repeat(12))}
        run: |
          printf 'X-Goog-Api-Key: %s\\n' "$JULES_API_KEY" |
            curl --silent --show-error --fail-with-body --header @- \\
              --header 'Content-Type: application/json' --data "$SESSION" \\
              "\${JULES_BASE_URL:-${DEFAULT_JULES_BASE_URL}}/sessions"
`;
}
