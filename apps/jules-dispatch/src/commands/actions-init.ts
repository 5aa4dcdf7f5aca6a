import { realpath } from 'node:fs/promises';
import { dirname, relative } from 'node:path';
import { ok, oneLine, unwrap } from '@jules-kit/core/internal';
import {
  ActionsInitHandler,
  ActionsInitSchema,
  type ActionsNeeds,
  agentSettingsOf,
  TOKEN_SECRET,
} from '@jules-kit/services/internal';
import { defineCommand, EXIT } from '@jules-kit/terminal';

function stepsOf({ secrets, variables, permissions, label }: ActionsNeeds): string[] {
  const forRun = [
    `Give the token in ${TOKEN_SECRET} this repository alone, and only these permissions:`,
    `  ${permissions.join(', ')}`,
    `Create the label "${label}", and push the files to the default branch.`,
    'Then check it all with "jules-dispatch doctor".',
  ];
  const forSessions = [
    `Your own credentials need ${permissions.join(', ')}.`,
    'Push the files to the default branch, and set JULES_RUNNER=actions.',
  ];
  return [
    ...(secrets.length > 0 ? ['Add these secrets, as with "gh secret set NAME":'] : []),
    ...secrets.map(({ names, holds }) => `  ${names.join(' or ')}: ${holds}`),
    ...variables.map(({ name, value }) => `Set the repository variable ${name} to ${value}.`),
    ...(label === undefined ? forSessions : forRun),
  ];
}

export default defineCommand({
  args: ActionsInitSchema,
  details:
    'It changes nothing at GitHub. One workflow runs sessions, and the other works through the labelled issues on a label, a reply or a schedule.',
  examples: [
    'jules-dispatch actions init --agent claude --merge --test-with-ci',
    'jules-dispatch actions init --agent codex --label agent --require-plan-approval --force',
  ],
  async run(args, context) {
    const { out, projectDir: cwd, program } = context;
    const build = { folder: dirname(await realpath(program.serve[0])), version: program.version };
    const agent = agentSettingsOf(await context.settings());
    const data = unwrap(await new ActionsInitHandler({ cwd, build, agent }).execute(args));
    for (const warning of data.warnings) out.warn(warning);
    if (context.json) {
      out.json(ok(data));
      return EXIT.done;
    }
    for (const file of data.files) out.line(`Wrote ${oneLine(relative('.', file), 300)}`);
    out.line(`\n${stepsOf(data.needs).join('\n')}`);
    if (!args.merge && !args.sessionsOnly)
      out.line('\nWithout --merge, the run opens pull requests and merges none.');
    return EXIT.done;
  },
});
