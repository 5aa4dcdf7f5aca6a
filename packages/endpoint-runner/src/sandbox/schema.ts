import * as z from 'zod';

export const SandboxSchema = z.object({
  sandbox: z
    .boolean()
    .default(true)
    .describe('Confine commands with bubblewrap; they can then do all that you can'),
  env: z
    .array(
      z
        .string()
        .regex(/^[A-Za-z_]\w*$/, { error: 'Expected the name of a variable, without a value' }),
    )
    .default([])
    .describe('Name of an environment variable to pass to commands'),
  mount: z
    .array(z.string().min(1))
    .default([])
    .describe('Path that commands may also read in the sandbox'),
});
