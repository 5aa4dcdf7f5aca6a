import { shellQuote } from '@jules-kit/core';

export interface InstructionsOptions {
  url: string;
  user: string;
  /** The allowed repository prefixes, so that the agent does not have to guess. */
  allowed?: readonly string[];
}

/** Text for an agent's instructions. It holds no password, because such files get committed. */
export function agentInstructions({ url, user, allowed = [] }: InstructionsOptions): string {
  return [
    'To test a branch on my machine, push it, then run:',
    '',
    `    curl -sS -N ${shellQuote(`${url}/run?stream=1`)} \\`,
    `      -u ${shellQuote(`${user}:`)}"$JULES_ENDPOINT_PASSWORD" \\`,
    "      --data-urlencode 'repo=<HTTPS URL of the repository>' \\",
    "      --data-urlencode 'branch=<branch, tag or commit>' \\",
    "      --data-urlencode 'test_cmd=<shell command>'",
    '',
    'The command runs in a fresh checkout. It passed only if the last line is "[INFO] Exit code: 0".',
    ...(allowed.length > 0 ? [`The repository must be under: ${allowed.join(', ')}`] : []),
  ].join('\n');
}
