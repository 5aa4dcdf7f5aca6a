import { type Environment, refuseUnknownOptions, validate } from '@jules-kit/core/internal';
import { Ledger, type TaskDefaults } from '@jules-kit/dispatch';
import type { LandOptions, RunServices } from '@jules-kit/land';
import type * as z from 'zod';
import { connectRun } from './landing.js';
import { type ContextOptions, contextFor } from './library-context.js';
import { taskDefaults } from './task-defaults.js';
import { TestRunnerSchema } from './test-flags.js';

export type ConnectOptions = z.input<typeof TestRunnerSchema> & ContextOptions;

export interface Connected {
  /** With `options`, the two arguments of `RunHandler`, `PreviewRunHandler` and `LandHandler`. */
  services: RunServices;
  options: LandOptions & { defaults: TaskDefaults };
  /** The one that the commands use. */
  ledger: Ledger;
}

/** The services that a command would have with this environment. It throws a `KitError`. */
export async function connect(env: Environment, given: ConnectOptions = {}): Promise<Connected> {
  const { projectDir, profile, onWarning, onRequest, ...runner } = given;
  refuseUnknownOptions(TestRunnerSchema, runner);
  const context = contextFor(env, { projectDir, profile, onWarning, onRequest });
  const { services, options } = await connectRun(context, validate(TestRunnerSchema, runner));
  return {
    services,
    options: { ...options, defaults: await taskDefaults(context) },
    ledger: await Ledger.open(context.folders.state, services.jules),
  };
}
