import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  attempt,
  clip,
  KitError,
  oneLine,
  type Result,
  redactValues,
} from '@jules-kit/core/internal';
import { type People, type RunReport, runSummary } from '@jules-kit/dispatch';
import type { ServiceContext } from '../context.js';

type Context = Pick<ServiceContext, 'out' | 'env'> & { signal: AbortSignal };

const NOTIFY_TIMEOUT_MS = 60_000;
const MAX_COMPLAINT = 2000;

/** Runs the user's own command. The event reaches it only on stdin, so none of it meets a shell. */
async function notifyBy(
  command: string,
  event: object,
  { out, env, signal }: Context,
): Promise<void> {
  const child = spawn(command, {
    shell: true,
    env,
    signal,
    timeout: NOTIFY_TIMEOUT_MS,
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  let complaint = '';
  child.stderr.on('data', (chunk) => {
    complaint = clip(complaint + String(chunk), MAX_COMPLAINT);
  });
  // The command need not read its input.
  child.stdin.on('error', () => {});
  child.stdin.end(`${redactValues(JSON.stringify(event), out.secrets)}\n`);
  // Not 'close': something that it left running may hold the pipe for ever.
  await once(child, 'exit').finally(() => child.stderr.destroy());
  if (child.exitCode === 0) return;
  const ending = child.signalCode ? 'was stopped' : `exited with ${child.exitCode}`;
  throw new KitError(
    'NOTIFY_FAILED',
    `The --notify command ${ending}. ${oneLine(complaint)}`.trim(),
  );
}

/** The ways to a person that a `--notify` command gives. */
export function peopleFor(command: string | undefined, context: Omit<Context, 'signal'>): People {
  if (!command) return {};
  const { out, env } = context;
  return {
    announce: (notice, signal) => notifyBy(command, notice, { out, env, signal }),
    notify: (request, signal) =>
      notifyBy(command, { event: 'needs_person', ...request }, { out, env, signal }),
  };
}

function endEvent(result: Result<RunReport>): object {
  if (!result.success) {
    const { message, code } = result.error;
    return { event: 'run_ended', status: 'error', message, code };
  }
  const { runId, status } = result.data;
  return { event: 'run_ended', status, message: runSummary(result.data), runId };
}

/** A command that fails here is only warned of, since the run is over. */
export async function notifyOfEnd(
  command: string | undefined,
  result: Result<RunReport>,
  context: Context,
): Promise<void> {
  if (!command) return;
  const told = await attempt(() => notifyBy(command, endEvent(result), context));
  if (!told.success) context.out.warn(told.error.message);
}
