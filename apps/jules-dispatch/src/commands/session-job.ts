import { performSessionJob } from '@jules-kit/services/internal';
import { defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';

export default defineCommand({
  args: z.object({ output: z.string().min(1).describe('File to write the encrypted result to') }),
  details:
    'The session workflow runs this for a server with JULES_RUNNER=actions. It prints nothing of the session.',
  examples: ['jules-dispatch session-job --output result.bin'],
  async run({ output }, context) {
    await performSessionJob(context, { output, signal: context.signal });
    if (context.json) context.out.json({ output });
    else context.out.line('The turn has ended. Its activities and its result are in the session.');
  },
});
