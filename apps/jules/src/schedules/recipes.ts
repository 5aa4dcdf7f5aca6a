import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { type Environment, oneLine, shellQuote } from '@jules-kit/core/internal';
import { ENVIRONMENT_LINES, TOKEN_SECRET } from '@jules-kit/terminal';

/** What our server starts: for the agent, its sandbox, its checkout and a login. */
const PROGRAMS = ['npm', 'bwrap', 'git', 'gh'];
const FOLDERS = ['XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME'];

/** Cron ends a command at `%`, and some crons also read `\\` as an escape. */
function cronWord(word: string): string {
  return word
    .split(/(?<=\\)/)
    .map((part) => shellQuote(part))
    .join("''")
    .replaceAll('%', '\\%');
}

/** Only the folders that are needed, since cron cuts a long line off. */
function pathOf({ PATH = '' }: Environment): string {
  const folders = PATH.split(delimiter);
  const found = PROGRAMS.flatMap(
    (program) => folders.find((folder) => existsSync(join(folder, program))) ?? [],
  );
  return [...new Set([dirname(process.execPath), ...found, '/usr/bin', '/bin'])].join(':');
}

/** Cron passes on none of the user's variables, so the line sets those that hold no secret. */
export function cronLine(schedule: string, command: string[], env: Environment): string {
  const variables = [['PATH', pathOf(env)], ...FOLDERS.map((name) => [name, env[name]])];
  const assignments = variables.flatMap(([name, value]) =>
    value ? `${name}=${cronWord(value)}` : [],
  );
  return [schedule, ...assignments, ...command.map(cronWord)].join(' ');
}

/** It only opens a labelled issue, which the workflow of `jules-dispatch actions init` then takes. */
export function workflow(schedule: string, prompt: string, label: string): string {
  const issue = { title: oneLine(prompt, 100), body: prompt, labels: [label] };
  // As a JSON escape, a dollar sign cannot start one of the workflow's expressions.
  const body = JSON.stringify(issue, undefined, 2).replaceAll('$', '\\u0024');
  return `name: Scheduled task
on:
  schedule:
    - cron: '${schedule}'
  workflow_dispatch:
permissions: {}
jobs:
  start:
    runs-on: ubuntu-latest
    timeout-minutes: 5
${ENVIRONMENT_LINES}    steps:
      - name: Open the issue
        shell: bash
        env:
          # A label counts only from someone with write access, which the job's own token is not.
          TOKEN: \${{ secrets.${TOKEN_SECRET} }}
          ISSUE: |
${body.replace(/^/gm, ' '.repeat(12))}
        run: |
          printf 'Authorization: Bearer %s\\n' "$TOKEN" |
            curl --silent --show-error --fail --output /dev/null --header @- --json "$ISSUE" \\
              "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues"
`;
}
