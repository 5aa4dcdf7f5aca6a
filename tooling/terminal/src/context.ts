import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { invalid, readText } from '@jules-kit/core/internal';
import { type ServiceContext, serviceContext } from '@jules-kit/services';
import { type App, BACKGROUND_SERVER, RUN_WORKER } from './definitions.js';
import type { Output } from './output.js';
import { requestTracer } from './trace.js';

/** What a command gets from its process. */
export interface Context extends ServiceContext {
  app: App;
  out: Output;
  /** Print only JSON. */
  json: boolean;
  verbose: boolean;
  /** Aborts on Ctrl-C, SIGTERM or a closed stdout. */
  signal: AbortSignal;
  /** The global flags that were given, by name. */
  globals: Record<string, string | true | undefined>;
  /** Whether a person can be asked something. */
  interactive: boolean;
  readStdin(maxBytes?: number): Promise<string>;
}

export function createContext(
  given: Pick<Context, 'app' | 'out' | 'json' | 'signal' | 'env' | 'globals'>,
): Context {
  const { app, out, json, signal, env, globals } = given;
  const text = (name: string): string | undefined =>
    globals[name] === true ? undefined : globals[name];
  const projectDir = resolve(text('project') ?? '.');
  if (!statSync(projectDir, { throwIfNoEntry: false })?.isDirectory()) {
    throw invalid(`--project: ${projectDir} is not a folder.`);
  }
  const flags = Object.fromEntries(
    (app.globals ?? []).flatMap(({ name, variable }) => (variable ? [[variable, text(name)]] : [])),
  );
  const verbose =
    globals.verbose === true || /^(?:1|true)$/i.test(env.JULES_DISPATCH_VERBOSE ?? '');
  const [, script = '', ...args] = process.argv;
  return {
    ...serviceContext({
      env,
      out,
      projectDir,
      flags,
      profile: text('profile'),
      program: {
        version: app.version,
        serve: [script, BACKGROUND_SERVER],
        work: [script, RUN_WORKER, ...args],
      },
      onRequest: verbose ? requestTracer(out) : undefined,
    }),
    ...given,
    verbose,
    // Touching process.stdin opens it, which most commands need not pay for.
    get interactive() {
      return !json && out.isTerminal(out.stderr) && process.stdin.isTTY;
    },
    readStdin: (maxBytes) =>
      readText(addAbortSignal(signal, process.stdin), 'Standard input', maxBytes),
  };
}
