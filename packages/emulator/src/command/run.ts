import { constants } from 'node:os';
import { execa } from 'execa';
import { type Emulator, startEmulator } from '../emulator.js';
import { messageOf } from '../errors.js';
import { type Arguments, HELP, parseArguments } from './arguments.js';
import { readScenario, scenarioAgent } from './scenario.js';

const BAD_ARGUMENTS = 3;

async function start(args: Arguments): Promise<Emulator> {
  const scenario = await readScenario(args.scenario);
  const named = Object.fromEntries(args.repos.map((name) => [name, {}]));
  const repositories = { ...named, ...scenario.repositories };
  if (Object.keys(repositories).length === 0) repositories['acme/shop'] = {};
  const emulator = await startEmulator({
    ...scenario.settings,
    ...args.settings,
    port: args.port,
    repositories,
    agent: scenarioAgent(scenario),
  });
  for (const fault of [...scenario.faults, ...args.faults]) emulator.faults.add(fault);
  process.stderr.write(
    `SIMULATION of Jules and GitHub at ${emulator.url}. A script plays the agent.\n` +
      `Repositories: ${Object.keys(repositories).join(', ')}\n`,
  );
  return emulator;
}

function interruption(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });
}

/** Serves until `stop`, or for as long as the given command runs. */
async function serve(
  emulator: Emulator,
  args: Arguments,
  stop: Promise<NodeJS.Signals>,
): Promise<number> {
  const [program, ...rest] = args.command;
  if (program === undefined) {
    const lines = Object.entries(emulator.env).map(([name, value]) => `export ${name}=${value}`);
    process.stdout.write(`${args.json ? JSON.stringify(emulator.env) : lines.join('\n')}\n`);
    await stop;
    return 0;
  }
  const child = execa(program, rest, { env: emulator.env, stdio: 'inherit', reject: false });
  void stop.then((signal) => child.kill(signal));
  const { exitCode, signal } = await child;
  if (signal) return 128 + constants.signals[signal];
  if (exitCode === undefined) throw new Error(`Could not start "${program}".`);
  return exitCode;
}

/** The `jules-emulator` command. Gives the exit code. */
export async function runCommand(argv: string[]): Promise<number> {
  const stop = interruption();
  let emulator: Emulator | undefined;
  try {
    const args = parseArguments(argv);
    if (args.help) {
      process.stdout.write(HELP);
      return 0;
    }
    emulator = await start(args);
    return await serve(emulator, args, stop);
  } catch (error) {
    process.stderr.write(`jules-emulator: ${messageOf(error)}\nSee jules-emulator --help.\n`);
    return BAD_ARGUMENTS;
  } finally {
    await emulator?.close();
  }
}
