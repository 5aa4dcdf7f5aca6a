import { ApprovePlanHandler, SessionInputSchema } from '@jules-kit/jules-client';
import { defineCommand } from '@jules-kit/terminal';
import { sessionAction } from '../session-action.js';

export default defineCommand({
  args: SessionInputSchema,
  positionals: ['sessionId'],
  examples: ['jules-dispatch approve 7439826373470093109'],
  run: sessionAction(ApprovePlanHandler, (id) => `Approved the plan of session ${id}.`),
});
