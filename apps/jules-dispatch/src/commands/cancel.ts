import { CancelSessionHandler, SessionInputSchema } from '@jules-kit/jules-client';
import { defineCommand } from '@jules-kit/terminal';
import { sessionAction } from '../session-action.js';

export default defineCommand({
  args: SessionInputSchema,
  positionals: ['sessionId'],
  details: 'The session is archived, which pauses it and keeps its work. Nothing is deleted.',
  examples: ['jules-dispatch cancel 7439826373470093109'],
  run: sessionAction(
    CancelSessionHandler,
    (id) => `Cancelled session ${id}. To undo: jules sessions unarchive ${id}`,
  ),
});
