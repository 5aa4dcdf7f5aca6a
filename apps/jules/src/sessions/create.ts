import { repositoryName } from '@jules-kit/core/internal';
import { sessionRepository } from '@jules-kit/jules-client/internal';
import { commandText, connectJules, defineCommand } from '@jules-kit/terminal';
import { fieldLines, titleText } from '../fields.js';
import { START_SHORT, StartArgsSchema, startSession } from './start.js';
import { stateText } from './text.js';

export default defineCommand({
  args: StartArgsSchema,
  short: START_SHORT,
  details: 'Each call makes one new session. With no prompt flag, the prompt is read from a pipe.',
  examples: [
    'jules sessions create --repo acme/shop --prompt "Validate POST /users" --automation-mode AUTO_CREATE_PR',
    'jules sessions create --repo . --prompt-file task.md --approve-plan',
    'echo "Write a script that validates IPv6 addresses" | jules sessions create',
  ],
  async run(args, context) {
    const { out } = context;
    const session = await startSession(await connectJules(context), args, context);
    const { id, state, url } = session;
    if (context.json) return out.json({ id, state, url });
    const repository = sessionRepository(session);
    const fields = {
      ID: id,
      State: stateText(state),
      Repo: repository ? repositoryName(repository) : (args.repo ?? '(repoless)'),
      Title: titleText(session.title ?? args.title),
      URL: url,
    };
    out.line(`Session created:\n\n${fieldLines(fields, '  ')}`);
    if (!args.approvePlan) return;
    out.line('\n  Note: Plan approval required. Jules will pause at AWAITING_PLAN_APPROVAL state.');
    out.line(`        Run: ${commandText(context, `sessions approve ${id}`)}`);
  },
});
