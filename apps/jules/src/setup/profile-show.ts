import { defineCommand, style } from '@jules-kit/terminal';
import { ProfileArgsSchema, requireProfile } from './profiles.js';
import { shownVariables } from './shown-variables.js';

export default defineCommand({
  args: ProfileArgsSchema,
  positionals: ['name'],
  details: 'Comments are left out, and only values that cannot be secrets are shown.',
  examples: ['jules profile show work', 'jules config env default'],
  async run({ name }, context) {
    const { path, values } = await requireProfile(name, context);
    const variables = shownVariables(values);
    if (context.json) return context.out.json({ name, path, variables });
    const lines = Object.entries(variables).map(([variable, value]) => `${variable}=${value}`);
    context.out.line([style.dim(`# ${path}`), ...lines].join('\n'));
  },
});
