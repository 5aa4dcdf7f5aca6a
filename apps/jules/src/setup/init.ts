import {
  headerSecret,
  invalid,
  KitError,
  plural,
  readOptionalTextFile,
  unwrap,
  writeFileSafely,
} from '@jules-kit/core';
import { ListSourcesHandler } from '@jules-kit/jules-client';
import {
  askSecret,
  type Context,
  connectJules,
  DEFAULT_PROFILE,
  defineCommand,
  describeOrigin,
  profilePath,
  readEnvFile,
  Settings,
  style,
  withVariables,
} from '@jules-kit/terminal';
import * as z from 'zod';
import { canAsk, requireConsent } from '../ask.js';
import { KEY, TEMPLATE } from './profiles.js';

const MAX_KEY_BYTES = 4096;

async function readKey(fromEnv: boolean, context: Context): Promise<string> {
  const asks = !fromEnv && canAsk(context);
  let key = '';
  if (asks) key = await askSecret(context, 'Jules API key, from https://jules.google.com/settings');
  else if (!fromEnv && !process.stdin.isTTY) key = await context.readStdin(MAX_KEY_BYTES);
  if (!asks && !key.trim()) key = context.env[KEY] ?? '';
  if (key.trim()) return headerSecret(key, 'The API key');
  throw new KitError('AUTH_MISSING', 'No API key was given.', {
    suggestion: `Type it on a terminal, pipe it in, or set ${KEY}. Keys are made at https://jules.google.com/settings.`,
  });
}

async function allowReplacing(name: string, context: Context): Promise<void> {
  if (canAsk(context))
    return requireConsent(context, `The profile "${name}" has another key. Replace it?`);
  throw invalid(
    `The profile "${name}" has another key.`,
    'Add --force to replace it, or choose a name with --profile.',
  );
}

export default defineCommand({
  args: z.object({
    fromEnv: z
      .boolean()
      .default(false)
      .describe(`Take the key from ${KEY}, and do not ask or read`),
    force: z.boolean().default(false).describe('Replace the key that the profile has'),
  }),
  details: `On a terminal it asks for the key. Elsewhere it reads standard input, and then ${KEY}.\nThe profile is a file in your config folder that only you can read.`,
  examples: ['jules init', 'jules init --profile work < key.txt', 'jules init --from-env --json'],
  async run({ fromEnv, force }, context) {
    const { out, env, projectDir, folders, signal } = context;
    const name = String(context.globals.profile ?? DEFAULT_PROFILE);
    const path = profilePath(folders.config, name);
    const existing = await readEnvFile(path, 'profile');
    const value = await readKey(fromEnv, context);
    // The profile may not exist yet, which the usual settings refuse.
    const profile = existing && context.globals.profile ? name : undefined;
    const settings = await Settings.load({
      flags: {},
      env,
      projectDir,
      configDir: folders.config,
      profile,
    });
    const key = { name: 'the new key', value, origin: 'profile', path } as const;
    const client = await connectJules({ ...context, settings: async () => settings }, key);
    const { sources } = unwrap(
      await new ListSourcesHandler(client).execute({ branches: false }, { signal }),
    );

    const earlier = existing?.values[KEY]?.trim();
    if (earlier && earlier !== value && !force) await allowReplacing(name, context);
    const text = (await readOptionalTextFile(path)) ?? TEMPLATE;
    await writeFileSafely(path, withVariables(text, { [KEY]: value }), { private: true });

    const inForce = settings.find(KEY);
    if (name === DEFAULT_PROFILE && inForce && inForce.path !== path && inForce.value !== value) {
      out.warn(
        `Another ${KEY} is set in ${describeOrigin(inForce)}, and is used here before this profile.`,
      );
    }
    if (context.json)
      return out.json({ ok: true, profile: name, envFile: path, sources: sources.length });
    out.line(
      `${style.green('The key works')}: ${plural(sources.length, 'repository', 'repositories')} connected.`,
    );
    out.line(`Saved the profile "${name}" in ${path}`);
    if (name !== DEFAULT_PROFILE) out.line(`Use it with: jules --profile ${name} <command>`);
  },
});
