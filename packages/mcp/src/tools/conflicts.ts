import {
  type CheckConflictsHandler,
  CheckConflictsInputSchema,
  type InitHandler,
  InitInputSchema,
} from '@jules-kit/merge-conflict';
import { defineTool, type Tool } from '../server/tool.js';
import type { Connect } from './sessions.js';

export interface ConflictHandlers {
  check: Connect<CheckConflictsHandler>;
  init: Connect<InitHandler>;
}

export function conflictTools(handlers: ConflictHandlers): Tool[] {
  return [
    defineTool({
      name: 'check_conflicts',
      description:
        "Find merge conflicts with git's own verdict. Give sessionId to check a Jules session against the base branch, or pullRequestNumber and failingCommitSha to check this checkout. Returns the clashing hunks.",
      effect: 'reads',
      paged: true,
      input: CheckConflictsInputSchema,
      run: async (args, { signal }) => (await handlers.check()).execute(args, { signal }),
    }),
    defineTool({
      name: 'init_workflow',
      description:
        'Write a GitHub Actions workflow that reports the conflicts of each pull request.',
      effect: 'overwrites',
      input: InitInputSchema,
      run: async (args, { signal }) => (await handlers.init()).execute(args, { signal }),
    }),
  ];
}
