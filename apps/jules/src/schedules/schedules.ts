import { PromptSchema, SessionTaskSchema } from '@jules-kit/jules-client/internal';
import { CronSchema, defineCommand, EXIT, style, TaskLabelSchema } from '@jules-kit/terminal';
import * as z from 'zod';
import { RepoFlagSchema, resolveRepo } from '../checkout.js';
import { cronLine, workflow } from './recipes.js';

const MESSAGE = 'The Jules API has no scheduled sessions. Let cron or your CI start them.';
// Cron cuts a line off at about 1,000 characters.
const MAX_PROMPT = 500;

export default defineCommand({
  args: z.object({
    action: z
      .string()
      .optional()
      .describe('Such as list or create: none exists, so the exit code is 1'),
    repo: RepoFlagSchema.describe('Repository; . is this checkout'),
    prompt: PromptSchema.max(MAX_PROMPT)
      .regex(/^[^\p{Cc}\p{Zl}\p{Zp}]*$/u, {
        error: 'A cron line cannot hold a line break or a control character',
      })
      .default('Update the dependencies and fix what breaks')
      .describe('What the agent should do, on one line'),
    branch: SessionTaskSchema.shape.branch.describe(
      'Branch for the cron line to start from; "actions init" chooses that of the workflow',
    ),
    cron: CronSchema.default('17 6 * * 1').describe('The schedule'),
    label: TaskLabelSchema.describe("The label of the workflow's issue"),
  }),
  positionals: ['action'],
  short: { repo: 'R', prompt: 'p', branch: 'b' },
  details: MESSAGE,
  examples: [
    'jules schedules --repo acme/shop --prompt "Fix the flakiest test" --cron "0 3 * * *"',
    'jules schedules --repo . --json | jq -r .workflow > .github/workflows/jules.yml',
  ],
  async run({ action, prompt, branch, label, cron: schedule, ...args }, context) {
    const { out, env, globals } = context;
    const repo = (await resolveRepo(args.repo, context)) ?? 'OWNER/REPO';
    const autoMode = 'AUTO_CREATE_PR';
    const flags = { profile: globals.profile, repo, branch, 'automation-mode': autoMode, prompt };
    const words = Object.entries(flags).flatMap(([name, value]) =>
      value ? `--${name}=${value}` : [],
    );
    const command = [...process.argv.slice(0, 2), 'sessions', 'create', ...words];
    const cron = cronLine(schedule, command, env);
    const file = workflow(schedule, prompt, label);
    if (context.json) out.json({ supported: false, message: MESSAGE, cron, workflow: file });
    else {
      out.line(
        `${MESSAGE}${args.repo ? '' : '\nGive --repo and --prompt to have them filled in.'}\n`,
      );
      out.line(
        `${style.bold('For "crontab -e", with the agent that "jules init" saved and the login of gh:')}\n\n${cron}\n`,
      );
      out.line(
        style.bold(
          'For .github/workflows/jules.yml, in a repository that "jules-dispatch actions init" has set up:',
        ),
      );
      out.line(`\n${file.trimEnd()}`);
    }
    return action === undefined ? EXIT.done : EXIT.failed;
  },
});
