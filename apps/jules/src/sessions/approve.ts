import { unwrap } from '@jules-kit/core';
import {
  ApprovePlanHandler,
  SessionInputSchema,
  SessionWatcher,
} from '@jules-kit/jules-client/internal';
import { connectJules, defineCommand } from '@jules-kit/terminal';
import { fieldLines } from '../fields.js';
import { stateText } from './text.js';

export default defineCommand({
  args: SessionInputSchema,
  positionals: ['sessionId'],
  details: '"sessions get" shows the plan.',
  examples: ['jules sessions approve 7439826373470093109'],
  async run({ sessionId }, context) {
    const { out, signal } = context;
    const client = await connectJules(context);
    unwrap(await new ApprovePlanHandler(client).execute({ sessionId }, { signal }));
    if (context.json) return out.json({ ok: true, sessionId });
    // The API's state lags behind an approval, and the API also takes one that does nothing.
    const [view] = await new SessionWatcher(client).poll([sessionId], { signal });
    const running = view?.row.status === 'running';
    const state = running ? 'IN_PROGRESS' : view?.row.state;
    out.line(
      running
        ? 'Plan approved. Jules is now executing.\n'
        : 'Approval sent, but Jules has not started.\n',
    );
    out.line(fieldLines({ Session: sessionId, State: state && stateText(state) }, '  '));
  },
});
