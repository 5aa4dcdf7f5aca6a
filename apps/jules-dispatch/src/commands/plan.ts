import { oneLine, unwrap } from '@jules-kit/core/internal';
import { GetPlanHandler, SessionInputSchema } from '@jules-kit/jules-client/internal';
import { connectJules, defineCommand, style, wrapFrom } from '@jules-kit/terminal';

export default defineCommand({
  args: SessionInputSchema,
  positionals: ['sessionId'],
  examples: ['jules-dispatch plan 7439826373470093109'],
  async run(args, context) {
    const { out, signal } = context;
    const handler = new GetPlanHandler(await connectJules(context));
    const { plan } = unwrap(await handler.execute(args, { signal }));
    if (context.json) return out.json({ plan });
    if (!plan) return out.line(`Session ${args.sessionId} has no plan yet.`);
    for (const [index, { title, description }] of (plan.steps ?? []).entries()) {
      out.line(`${index + 1}. ${wrapFrom(3, oneLine(title ?? '', Infinity), out.width)}`);
      if (description) out.line(style.dim(`   ${wrapFrom(3, description, out.width)}`));
    }
  },
});
