import { RunLimitsSchema } from '@jules-kit/endpoint-runner/internal';
import { SandboxSchema } from '@jules-kit/sandbox/internal';
import * as z from 'zod';

const MAX_TEST_JOBS = 32;

/** The flags that say where and how a test command runs. */
export const TestRunnerSchema = z.object({
  runner: z
    .array(z.string())
    .max(MAX_TEST_JOBS)
    .default([])
    .describe('URL of an endpoint runner to test on, through a temporary branch'),
  testJobs: z
    .int()
    .min(1)
    .max(MAX_TEST_JOBS)
    .optional()
    .describe(
      'Test runs at once; default: one for each runner, for every four cores in the sandbox, or one by CI',
    ),
  ...SandboxSchema.shape,
  allowRepo: z
    .array(z.string())
    .default([])
    .describe('Read private submodules under this URL prefix with your GitHub credentials'),
  testTimeout: RunLimitsSchema.shape.timeout
    .unwrap()
    .optional()
    .describe('Seconds that one test run may take; default 1800, or 7200 for tests by CI'),
});
