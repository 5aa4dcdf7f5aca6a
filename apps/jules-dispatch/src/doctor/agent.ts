import { checkAgentSettings, checkModelKey, inspectAgent } from '@jules-kit/agents';
import { KitError, unwrap } from '@jules-kit/core';
import { NO_SOURCE } from '@jules-kit/dispatch/internal';
import { GetRepositoryHandler } from '@jules-kit/pr';
import { NO_SANDBOX_WARNING, openSandbox } from '@jules-kit/sandbox/internal';
import { AGENT_OPT_OUT } from '@jules-kit/server/internal';
import { type Context, connectGitHub, findAgentChoice } from '@jules-kit/terminal';
import { sessionSettingsOf } from '@jules-kit/services/internal';
import { taskDefaults } from '../services.js';
import { type Check, type Concern, check } from './check.js';

/** Settings that cannot be read are another check's to report. */
export function usesOwnServer(context: Context): Promise<boolean> {
  return context.settings().then(
    (settings) => findAgentChoice(settings) !== undefined,
    () => false,
  );
}

async function pushAccess(context: Context): Promise<string | Concern> {
  const github = await connectGitHub(context);
  const { source: repo } = await taskDefaults(context);
  if (!repo || repo === NO_SOURCE) return 'Credentials are set. Each task checks its repository.';
  const { signal } = context;
  const found = unwrap(await new GetRepositoryHandler(github).execute({ repo }, { signal }));
  const name = `${found.owner}/${found.repo}`;
  if (found.canPush) return `The login may push to ${name}.`;
  if (found.canPush === false)
    throw new KitError('AUTH_FAILED', `The login cannot push to ${name}.`);
  return {
    message: `GitHub does not say whether these credentials may push to ${name}.`,
    fix: 'Give them write access to contents and pull requests.',
  };
}

/** What a session on our own server needs. There are none of these for a server elsewhere. */
export async function agentChecks(context: Context): Promise<Check[]> {
  if (!(await usesOwnServer(context))) return [];
  const settings = await sessionSettingsOf(context).catch(() => undefined);
  if (!settings) return [];
  const { env, signal, folders } = context;
  const { agent, sandbox } = settings;
  const confined = sandbox.sandbox;

  const program = async (): Promise<string> => {
    const found = await inspectAgent(agent, { cacheFolder: folders.cache, env, confined });
    if (found.state === 'unusable') throw KitError.from(found.error);
    return found.state === 'ready'
      ? `${found.name} is ready.`
      : `${found.name} is installed by the first session: about ${found.megabytes} MB.`;
  };
  const modelKey = async (): Promise<string | Concern> => {
    checkAgentSettings(agent, { confined });
    if (!agent.apiKey && !agent.baseUrl)
      return 'None is set: the agent needs its own way to a model.';
    const { verdict, message } = await checkModelKey(agent, { signal });
    if (verdict === 'refused') throw new KitError('AUTH_FAILED', message);
    return verdict === 'accepted'
      ? message
      : { message, fix: 'Check the network and the address.' };
  };
  const confinement = async (): Promise<string | Concern> => {
    await openSandbox(env, { ...sandbox, optOut: AGENT_OPT_OUT });
    return confined
      ? 'Agents run under bubblewrap.'
      : { message: NO_SANDBOX_WARNING, fix: `Remove ${AGENT_OPT_OUT}.` };
  };
  return Promise.all([
    check('agent', program, { fix: 'Choose one with "jules init".' }),
    check('model_key', modelKey, { fix: 'Save another with "jules init".' }),
    check('sandbox', confinement, {
      fix: 'Correct the JULES_AGENT_ENV or JULES_AGENT_MOUNT setting.',
    }),
    check('push_access', () => pushAccess(context), {
      fix: 'Use credentials with write access to contents and pull requests.',
    }),
  ]);
}
