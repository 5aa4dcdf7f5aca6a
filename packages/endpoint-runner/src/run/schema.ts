import { BranchSchema, formatBytes } from '@jules-kit/core/internal';
import * as z from 'zod';

/** Half of what Linux allows in one argument. */
export const MAX_COMMAND_BYTES = 64 * 1024;

const SecondsSchema = z.number().positive().max(86_400);

const command = z
  .string()
  // Scripts are often sent straight from a file, and a shell takes a BOM or a CR as part of a word.
  .overwrite((text) => text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'))
  .refine((text) => text.trim() !== '', { error: 'The command is empty' })
  .refine((text) => !text.includes('\0'), { error: 'The command holds a NUL character' })
  .refine((text) => Buffer.byteLength(text) <= MAX_COMMAND_BYTES, {
    error: `The command is over the limit of ${formatBytes(MAX_COMMAND_BYTES)}`,
  })
  .describe('Shell command to run in the root of the checkout');

const timeout = SecondsSchema.optional().describe(
  "Seconds that the run may take, within the runner's own limit",
);

export const RemoteRunSchema = z.object({
  repo: z.string().trim().min(1).max(2000).describe('HTTPS URL of the repository'),
  branch: BranchSchema.describe('Branch, tag or commit hash'),
  command,
  timeout,
});

const commit = z
  .string()
  .regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/, { error: 'Expected a full commit hash' });

export const LocalRunSchema = z.object({
  gitDir: z
    .string()
    .min(1)
    .describe('A bare repository on this machine that holds the files of the commit'),
  commit,
  base: commit
    .optional()
    .describe('A trusted commit, with its files there too, whose set-up may be kept and reused'),
  setup: command.optional().describe('Shell command that runs first, in the same shell'),
  origin: z
    .string()
    .optional()
    .describe('The URL that it is a copy of, for relative submodule URLs'),
  command,
  timeout,
});

export const RunInputSchema = z.union([RemoteRunSchema, LocalRunSchema], {
  error: 'Expected repo, branch and command, or gitDir, commit and command',
});

export const RunLimitsSchema = z.object({
  timeout: SecondsSchema.default(1800).describe('Seconds that a run may take, checkout included'),
  maxOutput: z
    .number()
    .positive()
    .max(65_536)
    .default(2048)
    .describe('MiB that a command may print'),
});

export type RemoteRun = z.output<typeof RemoteRunSchema>;
export type RunInput = z.output<typeof RunInputSchema>;
export type RunLimits = z.output<typeof RunLimitsSchema>;
