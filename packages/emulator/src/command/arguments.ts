import { type ParseArgsConfig, parseArgs } from 'node:util';
import type { Fault } from '../http/faults.js';
import { DEFAULT_SETTINGS, type Settings } from '../settings.js';
import { faultSchema, parseYaml } from './scenario.js';

export interface Arguments {
  help: boolean;
  json: boolean;
  port: number;
  scenario?: string;
  repos: string[];
  faults: Fault[];
  settings: Partial<Settings>;
  command: string[];
}

/** One flag for each setting; a boolean flag inverts the default. */
const SETTING_FLAGS = Object.entries(DEFAULT_SETTINGS).map(([name, value]) => ({
  name,
  value,
  flag: (value === true ? 'no-' : '') + name.replace(/[A-Z]/g, '-$&').toLowerCase(),
}));

export const HELP = `A local simulation of Jules and GitHub. It is neither, and no model runs.

Usage: jules-emulator [flags] [-- command ...]

Prints the variables that point a program at it and serves until interrupted. With a
command, runs that with the variables set and exits with its code.

  --port <n>            on 127.0.0.1 (default: any free port)
  --repo <owner/name>   a repository to create; repeatable (default: acme/shop)
  --scenario <file>     repositories, scripts, faults and settings, as YAML or JSON
  --fault <fields>      such as "path: /sessions, status: 429, times: 3"; repeatable
  --json                print the variables as JSON
  -h, --help

Settings (Infinity means never, or no limit):
${SETTING_FLAGS.map(({ flag, value }) =>
  typeof value === 'boolean' ? `  --${flag}` : `  ${`--${flag} <n>`.padEnd(33)}default ${value}`,
).join('\n')}

Steer the agent from a prompt or message with [emulator: ask <question>], and likewise
fail <reason>, stall, takes <ms>, no-change, write <path> <text>, delete <path>,
say <text> and plan <step; step>.

Example: jules-emulator --concurrent-limit 3 --latency-ms 100 -- npm test
`;

const OPTIONS = {
  help: { type: 'boolean', short: 'h' },
  json: { type: 'boolean' },
  port: { type: 'string' },
  scenario: { type: 'string' },
  repo: { type: 'string', multiple: true },
  fault: { type: 'string', multiple: true },
} as const satisfies ParseArgsConfig['options'];

function amount(flag: string, text: string): number {
  if (/^(\d+|Infinity)$/.test(text)) return Number(text);
  throw new Error(`--${flag} takes a whole number, not "${text}".`);
}

export function parseArguments(argv: string[]): Arguments {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const settingOptions = Object.fromEntries(
    SETTING_FLAGS.map(({ flag, value }) => [
      flag,
      { type: typeof value === 'boolean' ? 'boolean' : 'string' } as const,
    ]),
  );
  const { values } = parseArgs({
    args: argv.slice(0, end),
    options: { ...settingOptions, ...OPTIONS },
  });
  const given: Record<string, unknown> = values;
  const settings = SETTING_FLAGS.filter(({ flag }) => flag in given).map(
    ({ name, flag, value }) => {
      const text = given[flag];
      return [name, typeof text === 'string' ? amount(flag, text) : !value] as const;
    },
  );
  return {
    help: values.help ?? false,
    json: values.json ?? false,
    port: amount('port', values.port ?? '0'),
    scenario: values.scenario,
    repos: values.repo ?? [],
    faults: (values.fault ?? []).map((text) => parseYaml(faultSchema, `{${text}}`, '--fault')),
    settings: Object.fromEntries(settings),
    command: argv.slice(end + 1),
  };
}
