import { type Failure, messageOf, redact, toFailure, validate } from '@jules-kit/core/internal';
import { type App, BACKGROUND_SERVER, type Command, RUN_WORKER } from './definitions.js';
import { EXIT, exitCodeFor } from './exit-codes.js';
import { type Flag, flagsOf, globalFlagsOf } from './flags.js';
import { Output } from './output.js';
import { parseArguments, tokenize, usageError } from './parse-arguments.js';
import { route } from './route.js';
import { style } from './style.js';

interface Invocation {
  app: App;
  argv: string[];
  out: Output;
  signal: AbortSignal;
  json: boolean;
  isWorker: boolean;
}

/** Runs the command that the process's arguments name, and exits with its code. */
export async function runApp(app: App): Promise<never> {
  const argv = process.argv.slice(2);
  if (argv[0] === BACKGROUND_SERVER) {
    const { runBackgroundServer } = await import('./background.js');
    return runBackgroundServer(argv.slice(1), app.version);
  }
  const isWorker = argv[0] === RUN_WORKER && process.send !== undefined;
  if (isWorker) argv.shift();
  const out = new Output(process.stdout, process.stderr, process.env, app.indentJson);
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => (stop.signal.aborted ? process.exit(EXIT.interrupted) : stop.abort()));
  }
  let readerLeft = false;
  out.stdout.on('error', (error: NodeJS.ErrnoException) => {
    readerLeft = true;
    stop.abort();
    if (error.code === 'EPIPE') return;
    const message = `Cannot write the output: ${error.message}`;
    const failure: Failure = { code: 'WRITE_FAILED', message, recoverable: true };
    process.exit(report(failure, invocation, 'stderr'));
  });
  out.stderr.on('error', () => {});

  const invocation = {
    app,
    argv,
    out,
    isWorker,
    signal: stop.signal,
    json: isGiven('json', argv, globalFlagsOf(app)),
  };
  const fail = (error: unknown): number =>
    readerLeft ? EXIT.done : report(toFailure(error), invocation);
  process.on('uncaughtException', (error) => process.exit(fail(error)));
  const exitCode = await execute(invocation).catch(fail);
  await Promise.all(
    [out.stdout, out.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))),
  );
  process.exit(exitCode);
}

function isGiven(name: string, argv: string[], flags: Flag[]): boolean {
  return tokenize(argv, flags).some((token) => token.kind === 'flag' && token.flag?.name === name);
}

async function execute(invocation: Invocation): Promise<number> {
  const { app, out, signal } = invocation;
  const { path, node, rest } = route(app, invocation.argv);
  const command = 'load' in node ? (await node.load()).default : undefined;
  const own = command ? flagsOf(command) : [];
  const globals = globalFlagsOf(app).filter(
    (flag) => !own.some(({ name, positional }) => name === flag.name && !positional),
  );
  const flags = [...own, ...globals];
  invocation.json ||=
    command?.json === 'always' || (command?.json === 'piped' && !out.stdout.isTTY);

  if (isGiven('version', rest, flags)) {
    out.line(app.version);
    return EXIT.done;
  }
  const values = isGiven('help', rest, flags) ? undefined : parseArguments(rest, flags);
  if (!command || !values) {
    const { helpFor } = await import('./help.js');
    out.line(await helpFor({ path, node }, { command, own, globals, width: out.width }));
    return EXIT.done;
  }

  const given = (among: Flag[]): [string, unknown][] =>
    among.filter((flag) => values.has(flag)).map((flag) => [flag.field, values.get(flag)]);
  const args = checkValues(command, own, Object.fromEntries(given(own)));
  const globalValues = given(globals).map(([name, value]) => [
    name,
    value === true || String(value),
  ]);
  const { createContext } = await import('./context.js');
  const context = createContext({
    app,
    out,
    signal,
    json: invocation.json,
    env: process.env,
    globals: Object.fromEntries(globalValues),
  });
  if (!invocation.isWorker) return (await command.run(args, context)) ?? EXIT.done;
  const { workOnRun } = await import('./run-worker.js');
  out.note(await workOnRun(context, signal));
  return EXIT.done;
}

function checkValues(command: Command, flags: Flag[], values: object): Record<string, unknown> {
  try {
    return validate(command.args, values, ([field]) => {
      const flag = flags.find((candidate) => candidate.field === field);
      return flag?.positional ? `<${flag.name}>` : `--${flag?.name}`;
    });
  } catch (error) {
    throw usageError(messageOf(error), 'See --help.');
  }
}

function report(failure: Failure, { app, out, json }: Invocation, only?: 'stderr'): number {
  const exitCode = exitCodeFor(failure);
  const safe = { ...failure, message: redact(failure.message) };
  if (json) {
    const { stream, value } = app.errorJson(safe, exitCode);
    out.json(value, only ?? stream);
  } else {
    out.note(
      [`${style.red('Error:')} ${safe.message}`, safe.suggestion].filter(Boolean).join('\n'),
    );
  }
  return exitCode;
}
