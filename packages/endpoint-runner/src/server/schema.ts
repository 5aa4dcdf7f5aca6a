import * as z from 'zod';

export const ServerSchema = z.object({
  host: z.string().min(1).default('127.0.0.1').describe('Address to listen on'),
  port: z
    .number()
    .int()
    .min(0)
    .max(65_535)
    .default(8080)
    .describe('Port to listen on; 0 takes a free one'),
  concurrency: z.number().int().min(1).max(256).default(4).describe('Runs at the same time'),
  maxQueue: z
    .number()
    .int()
    .min(0)
    .max(10_000)
    .default(32)
    .describe('Runs that may wait for their turn'),
});

export type ServerSettings = z.output<typeof ServerSchema>;

export const SERVER_LIMITS = {
  requestBytes: 256 * 1024,
  /** How long a caller may take to send its request. */
  requestMs: 30_000,
  /** Finished runs stay readable for this long, while their number and their logs fit. */
  keptMs: 3_600_000,
  keptRuns: 100,
  keptBytes: 4 * 1024 ** 3,
} as const;
