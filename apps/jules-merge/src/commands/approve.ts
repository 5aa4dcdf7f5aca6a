import { KitError, ok, oneLine, unwrap } from '@jules-kit/core/internal';
import { ApproveHandler, ApproveInputSchema, type ChangePreview } from '@jules-kit/land/internal';
import { confirm, connectGitHub, defineCommand, EXIT } from '@jules-kit/terminal';
import { optionsOf } from '@jules-kit/services/internal';
import { previewText } from '@jules-kit/terminal/landing';
import * as z from 'zod';
import { chooseRepository } from '../choose-repository.js';

export default defineCommand({
  args: ApproveInputSchema.extend({
    repo: ApproveInputSchema.shape.repo.optional().describe("Repository; default: this checkout's"),
    yes: z.boolean().default(false).describe('On a terminal, approve without asking'),
  }),
  positionals: ['number'],
  short: { yes: 'y' },
  details:
    'It shows the diff and what the gate found, and records the approval as a comment. That survives a merge of the base, but no further edit. It lifts no objection.',
  examples: ['jules-merge approve 12 --repo acme/shop'],
  async run({ number, head, yes, repo: named }, context) {
    const { out, json, signal } = context;
    const repo = await chooseRepository(named, context);
    const beforeApprove = async (preview: ChangePreview): Promise<void> => {
      if (json) return;
      out.line(`${previewText(preview)}\n`);
      if (yes || !context.interactive || (await confirm(context, `Approve #${number}?`))) return;
      throw new KitError('DECLINED', 'Nothing was approved.');
    };
    const options = { ...(await optionsOf(context)), beforeApprove };
    const handler = new ApproveHandler(await connectGitHub(context), options);
    const result = await handler.execute({ repo, number, head }, { signal });
    if (!result.success && result.error.code === 'DECLINED') {
      out.note(result.error.message);
      return EXIT.done;
    }
    const data = unwrap(result);
    if (json) return out.json(ok(data));
    out.line(`Approved #${number} at ${data.head.slice(0, 7)}, as ${data.approvedBy}.`);
    for (const { message } of data.objections)
      out.warn(`It is still held: it ${oneLine(message)}.`);
    return EXIT.done;
  },
});
