import { rm } from 'node:fs/promises';
import { invalid } from '@jules-kit/core/internal';
import { type Context, DEFAULT_PROFILE, defineCommand } from '@jules-kit/terminal';
import { canAsk, confirmationRequired, requireConsent, YesSchema } from '../ask.js';
import { ProfileArgsSchema, requireProfile } from './profiles.js';

const MAX_ANSWER_BYTES = 100;

async function ask(path: string, context: Context): Promise<void> {
  if (canAsk(context)) return requireConsent(context, `Delete ${path}?`);
  const answer = process.stdin.isTTY ? '' : await context.readStdin(MAX_ANSWER_BYTES);
  if (!/^y(?:es)?$/i.test(answer.trim())) throw confirmationRequired(`${path} was not deleted`);
}

export default defineCommand({
  args: ProfileArgsSchema.extend({ yes: YesSchema }),
  positionals: ['name'],
  short: { yes: 'y' },
  examples: ['jules profile delete work --yes'],
  async run({ name, yes }, context) {
    if (name === DEFAULT_PROFILE) {
      throw invalid('The default profile cannot be deleted.', '"jules init" replaces its key.');
    }
    const { path, origin, values } = await requireProfile(name, context);
    if (
      origin === 'project' &&
      Object.keys(values).some((variable) => !variable.startsWith('JULES_'))
    ) {
      throw invalid(
        `${path} also holds settings of the project, so it was not deleted.`,
        'Remove its JULES_ lines yourself.',
      );
    }
    if (!yes) await ask(path, context);
    await rm(path);
    if (context.json) context.out.json({ ok: true, name, path });
    else context.out.line(`Deleted the profile "${name}": ${path}`);
  },
});
