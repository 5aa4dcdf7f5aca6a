import { oneLine, unwrap } from '@jules-kit/core/internal';
import {
  GetSessionHandler,
  SessionInputSchema,
  SessionWatcher,
  usageText,
} from '@jules-kit/jules-client/internal';
import { connectJules, defineCommand, statusText, style, wrapFrom } from '@jules-kit/terminal';
import { nextStep } from '../views/sessions.js';

const LABEL = 'Session  '.length;

export default defineCommand({
  args: SessionInputSchema,
  positionals: ['sessionId'],
  details: 'With --json, the session is printed as the API gives it.',
  examples: ['jules-dispatch get 7439826373470093109'],
  async run({ sessionId }, context) {
    const { out, json, signal } = context;
    const client = await connectJules(context);
    const handler = new GetSessionHandler(client);
    const session = unwrap(await handler.execute({ sessionId, full: json }, { signal }));
    if (json) return out.json(session);
    const { row } = await new SessionWatcher(client).observeOrThrow(session, { signal });
    const { source, githubRepoContext } = session.sourceContext ?? {};
    const facts = Object.entries({
      Session: row.sessionId,
      Title: row.title && oneLine(row.title),
      Status: statusText(row),
      State: row.state,
      Source: source,
      Branch: githubRepoContext?.startingBranch,
      Created: row.createTime,
      Latest: oneLine(row.lastActivity, 500),
      Usage: row.usage && usageText(row.usage),
      URL: row.url,
      PR: row.prUrl,
    });
    for (const [name, value] of facts) {
      if (value) out.line(style.dim(name.padEnd(LABEL)) + wrapFrom(LABEL, value, out.width));
    }
    const advice = nextStep(row, context);
    if (advice) out.line(`\n${advice}`);
  },
});
