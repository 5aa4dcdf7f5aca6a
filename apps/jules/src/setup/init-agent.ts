import {
  AGENT_VARIABLES,
  absoluteCommand,
  type AgentSettings,
  checkAgentSettings,
  checkModelKey,
  inspectAgent,
  keyVariablesOf,
} from '@jules-kit/agents/internal';
import { KitError } from '@jules-kit/core';
import {
  type Context,
  describeOrigin,
  findAgentChoice,
  keyIn,
  readKey,
  style,
} from '@jules-kit/terminal';
import { isSandboxed } from '@jules-kit/services/internal';
import {
  keySource,
  openProfile,
  savedText,
  saveProfile,
  type TargetProfile,
} from './init-profile.js';

function warnOfOverrides({ settings, path }: TargetProfile, { out, globals }: Context): void {
  const address = settings.find('JULES_BASE_URL');
  if (address) {
    out.warn(`JULES_BASE_URL is set in ${describeOrigin(address)}. Remove it to use this agent.`);
  }
  const other = findAgentChoice(settings);
  if (other && other.path !== path && !globals.profile)
    out.warn(`${other.name} is set in ${describeOrigin(other)}, and is used before this profile.`);
}

/** Checks an agent and its model key, and saves them in a profile. */
export async function initAgent(
  { command, ...rest }: AgentSettings,
  { fromEnv, force }: { fromEnv: boolean; force: boolean },
  context: Context,
): Promise<void> {
  const { out, env, folders, signal } = context;
  const chosen = { ...rest, command: command && absoluteCommand(command) };
  const target = await openProfile(context);
  const confined = isSandboxed(target.settings);
  const program = await inspectAgent(chosen, { cacheFolder: folders.cache, env, confined });
  if (program.state === 'unusable') throw KitError.from(program.error);

  // The provider's own variable, where there is one, goes to no other provider.
  const variables = keyVariablesOf(chosen);
  const variable = variables.at(-1);
  const saved =
    variable && variable !== AGENT_VARIABLES.apiKey ? keyIn(target.existing, variable) : undefined;
  const found = variable
    ? await readKey(context, {
        question: `The model's key, saved as ${variable}`,
        from: keySource(context, fromEnv),
        fallback: keyIn({ origin: 'environment', values: env }, ...variables) ?? saved,
      })
    : undefined;
  const apiKey = found?.value;
  const settings = { ...chosen, apiKey };
  checkAgentSettings(settings, { confined });
  const key = apiKey || chosen.baseUrl ? await checkModelKey(settings, { signal }) : undefined;
  if (key?.verdict === 'refused') throw new KitError('AUTH_FAILED', key.message);

  // What was set for an earlier agent does not pass to this one.
  const values = Object.entries(AGENT_VARIABLES).map(([field, name]) => [
    name,
    chosen[field as keyof AgentSettings] ?? '',
  ]);
  const secret = target.existing?.values[AGENT_VARIABLES.apiKey]
    ? AGENT_VARIABLES.apiKey
    : variable;
  await saveProfile(
    target,
    { ...Object.fromEntries(values), ...(variable && apiKey && { [variable]: apiKey }) },
    { force, secret: secret ?? '' },
    context,
  );
  warnOfOverrides(target, context);
  if (key?.verdict === 'unknown') out.warn(`The key could not be checked. ${key.message}`);
  if (context.json) {
    const { name: profile, path: envFile } = target;
    return out.json({ ok: true, profile, envFile, agent: program.name, key: key?.verdict });
  }
  const install =
    program.state === 'ready' ? '' : ` The first one installs it: about ${program.megabytes} MB.`;
  if (key?.verdict === 'accepted') out.line(style.green(key.message));
  out.line(`Sessions will run with ${program.name}.${install}`);
  out.line(savedText(target));
  return out.note('Check the sandbox and your GitHub access with: jules-dispatch doctor');
}
