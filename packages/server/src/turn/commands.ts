import { mkdir } from 'node:fs/promises';
import { attempt, logExcerpt, printable, redact } from '@jules-kit/core/internal';
import {
  type Base,
  RunCommandHandler,
  type RunJob,
  type RunOutcome,
  RunOutput,
} from '@jules-kit/endpoint-runner/internal';
import type { PrepareRequest } from '@jules-kit/git';
import type { RunFolders } from '@jules-kit/sandbox';
import { commandRun, progress } from '../session/activities.js';
import type { Job } from './job.js';

/** Clients take a session that has no activity for half an hour to have stalled. */
export const REPORT_MS = 600_000;

export type Source = NonNullable<PrepareRequest['source']>;

export interface CommandResult extends Pick<RunOutcome, 'exitCode' | 'failure'> {
  /** The first failure and the summary, without secrets. */
  log: string;
}

export async function makeFolders({ home, temp, readOnly }: RunFolders): Promise<void> {
  for (const folder of [home, temp, readOnly])
    await mkdir(folder, { recursive: true, mode: 0o700 });
}

/** A commit of the base branch, with a way to check it out alone. */
export function baseOf({ checkouts, url, access }: Source, commit: string): Base {
  return {
    commit,
    origin: url,
    checkOut: async ({ folders, marker }, signal) => {
      await makeFolders(folders);
      const place = { folder: folders.checkout, readOnlyFolder: folders.readOnly };
      await checkouts.make({ ...place, source: { url, ref: commit }, access, env: marker, signal });
      return commit;
    },
  };
}

/**
 * Runs the repository's own commands in the agent's sandbox, which has no key and no way to the
 * model, and records the run under `title`. A checkout that cannot be made throws.
 */
export async function runCommands(job: Job, title: string, run: RunJob): Promise<CommandResult> {
  const { stored, setup, cacheFolder, signal } = job;
  const { maxMinutes } = stored.state.setup.tests ?? {};
  const handler = new RunCommandHandler({
    sandbox: await setup.sandbox(),
    limits: { timeout: maxMinutes && maxMinutes * 60 },
    cacheFolder,
  });
  job.record(progress(title));
  const output = new RunOutput();
  let script: string | undefined;
  let checkedOut: Promise<string> | undefined;
  const report = (): void => job.record(progress(`${title}: not finished yet`));
  const timer = setInterval(() => void attempt(report), REPORT_MS);
  const { exitCode, failure, timedOut, logTail } = await handler
    .runJob(
      {
        ...run,
        checkOut: (...args) => (checkedOut = run.checkOut(...args)),
        onStart: (text) => (script = text),
        onNote: (text) => job.record(progress(text)),
      },
      { signal, onOutput: output.write },
    )
    .finally(() => clearInterval(timer));
  if (!timedOut) await checkedOut;
  const log = logExcerpt(redact(printable(output.printed(logTail)), setup.secrets));
  if (script) job.record(commandRun(script, log, exitCode, 'system'));
  // Nothing was started, and the runner's own lines say why.
  else if (failure) job.record(progress(log.match(/(?<=^\[ERROR\] ).*/gm)?.join(' ') ?? log));
  return { exitCode, failure, log };
}
