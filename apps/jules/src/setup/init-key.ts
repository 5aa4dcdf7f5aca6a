import { join } from 'node:path';
import { KitError, plural, unwrap } from '@jules-kit/core/internal';
import { ListSourcesHandler } from '@jules-kit/jules-client';
import {
  type Context,
  connectJules,
  DEFAULT_PROFILE,
  describeOrigin,
  findAgentChoice,
  keyIn,
  readEnvFile,
  readKey,
  type Setting,
  style,
} from '@jules-kit/terminal';
import { keySource, openProfile, savedText, saveProfile } from './init-profile.js';
import { KEY } from './profiles.js';

/** The key that `jules-dispatch init` saved. One beside an address belongs to that address. */
async function projectKey({ projectDir }: Context): Promise<Setting | undefined> {
  const file = await readEnvFile(join(projectDir, '.env'), 'project');
  return keyIn(file, 'JULES_BASE_URL') ? undefined : keyIn(file, KEY);
}

/** Checks the key of a Jules service, and saves it in a profile. */
export async function initKey(
  { fromEnv, force }: { fromEnv: boolean; force: boolean },
  context: Context,
): Promise<void> {
  const { out, signal } = context;
  const target = await openProfile(context);
  const { name, path, settings } = target;
  const found = await readKey(context, {
    question: 'Jules API key',
    from: keySource(context, fromEnv),
    fallback:
      keyIn({ origin: 'environment', values: context.env }, KEY) ??
      (fromEnv || name !== DEFAULT_PROFILE ? undefined : await projectKey(context)),
  });
  if (!found) {
    throw new KitError('AUTH_MISSING', 'No API key was given.', {
      suggestion: `Type it on a terminal, pipe it in, or set ${KEY}. To use a coding agent of your own, give --agent.`,
    });
  }
  const { value } = found;
  if (found.origin === 'project') out.warn(`The key is taken from ${found.path}.`);
  const key = { name: 'the new key', value, origin: 'profile', path } as const;
  const client = await connectJules({ ...context, settings: async () => settings }, key);
  const { sources } = unwrap(
    await new ListSourcesHandler(client).execute({ branches: false }, { signal }),
  );

  await saveProfile(target, { [KEY]: value }, { force, secret: KEY }, context);

  const agent = findAgentChoice(settings);
  if (agent)
    out.warn(`${agent.name} is set in ${describeOrigin(agent)}, so sessions run with that agent.`);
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
  out.line(savedText(target));
}
