import { ok, unwrap } from '@jules-kit/core';
import { InitCheckoutInputSchema, InitHandler } from '@jules-kit/merge-conflict/internal';
import { defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';

export default defineCommand({
  args: InitCheckoutInputSchema.extend({
    config: z
      .boolean()
      .default(false)
      .describe("Propose a jules-kit.yaml from the repository's files, in place of the workflow"),
  }),
  examples: [
    'jules-merge init',
    'jules-merge init --base-branch develop --force',
    'jules-merge init --config',
  ],
  async run({ config, ...args }, { out, json, projectDir }) {
    if (config) {
      const { ProposeConfigHandler } = await import('@jules-kit/land');
      const { outputDir, force } = args;
      const handler = new ProposeConfigHandler({ cwd: projectDir });
      const proposal = unwrap(await handler.execute({ outputDir, force }));
      if (json) return out.json(ok(proposal));
      out.line(`Created ${proposal.filePath}:\n\n${proposal.content}`);
      if (!proposal.test) out.warn('No test command was found. Add one under "test".');
      return out.line('Check its commands, and commit it to the base branch.');
    }
    const data = unwrap(await new InitHandler({ cwd: projectDir }).execute(args));
    if (json) return out.json(ok(data));
    out.line(`Created ${data.filePath}, for pull requests into ${data.baseBranch}`);
    if (data.checkerPath) out.line(`Created ${data.checkerPath}, which the workflow runs`);
    if (data.warning) return out.warn(data.warning);
    out.line(
      `Commit ${data.checkerPath ? 'both' : 'it'} to the default branch, and to the base branch if that is another.`,
    );
  },
});
