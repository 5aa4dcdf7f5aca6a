import { oneLine, unwrap } from '@jules-kit/core/internal';
import { DeleteSessionHandler, SessionInputSchema } from '@jules-kit/jules-client/internal';
import { connectJules, defineCommand } from '@jules-kit/terminal';
import { canAsk, requireConsent, YesSchema } from '../ask.js';

export default defineCommand({
  args: SessionInputSchema.extend({ yes: YesSchema }),
  positionals: ['sessionId'],
  short: { yes: 'y' },
  details: 'This cannot be undone; "sessions archive" can. On a terminal it asks first.',
  examples: ['jules sessions delete 7439826373470093109'],
  async run({ sessionId, yes }, context) {
    const { out, signal } = context;
    const client = await connectJules(context);
    if (!yes && canAsk(context)) {
      const { title } = await client.getSession(sessionId, { fields: 'id,title', signal });
      await requireConsent(
        context,
        `Delete session ${sessionId}${title ? ` (${oneLine(title, 60)})` : ''} for good?`,
      );
    }
    unwrap(await new DeleteSessionHandler(client).execute({ sessionId }, { signal }));
    if (context.json) out.json({ ok: true, sessionId });
    else out.line(`Session ${sessionId} deleted.`);
  },
});
