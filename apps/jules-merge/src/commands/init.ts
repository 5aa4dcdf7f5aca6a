import { ok, unwrap } from '@jules-kit/core';
import { InitCheckoutInputSchema, InitHandler } from '@jules-kit/merge-conflict';
import { defineCommand } from '@jules-kit/terminal';

export default defineCommand({
  args: InitCheckoutInputSchema,
  examples: ['jules-merge init', 'jules-merge init --base-branch develop --force'],
  async run(args, { out, json, projectDir }) {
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
