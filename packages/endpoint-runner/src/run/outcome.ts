import * as z from 'zod';

/** The exit codes of runs that the command did not end by itself. */
export const RUN_EXIT = {
  timedOut: 124,
  setupFailed: 125,
  cancelled: 130,
  outputLimit: 137,
} as const;

export const RunOutcomeSchema = z.object({
  exitCode: z.number().int().describe("The command's exit code, or one of RUN_EXIT"),
  failure: z
    .enum(['command', 'setup'])
    .optional()
    .describe('What failed: the command, or the checkout or sandbox before it. Absent on exit 0'),
  timedOut: z.boolean(),
  commit: z.string().optional().describe('The commit that was checked out'),
  durationMs: z.number(),
  logTail: z.string().describe('The last 16 KiB of the log, unfiltered'),
});

export type RunOutcome = z.output<typeof RunOutcomeSchema>;

export interface RunOptions {
  /** Ends the run. The result is then an `ABORTED` failure, once everything is cleaned up. */
  signal?: AbortSignal;
  /** Gets the log as it is written. The command waits while a returned promise is pending. */
  onOutput?: (chunk: Buffer) => void | Promise<void>;
}
