import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { AGENT_VARIABLES, type AgentSettings } from '@jules-kit/agents/internal';
import { invalid } from '@jules-kit/core/internal';
import { runSessionJob, type SessionSettings } from '@jules-kit/server';
import { type ServiceContext, serviceContext } from '../context.js';
import { connectGitHub } from '../github.js';
import { sessionSettingsOf } from './settings.js';

/** The session workflow's own step. The dispatch names the agent, and the job's environment the rest. */
export async function performSessionJob(
  context: ServiceContext,
  { output, signal }: { output: string; signal: AbortSignal },
): Promise<void> {
  const { env, out, program, folders } = context;
  const { GITHUB_EVENT_PATH: eventPath, GITHUB_REPOSITORY: repo, RUNNER_TEMP: temp } = env;
  if (!eventPath || !repo || !temp) {
    throw invalid(
      'This command runs only in a GitHub Actions job.',
      'Write its workflow with "jules-dispatch actions init", and set JULES_RUNNER=actions.',
    );
  }
  // The same path in every job, because agents find a conversation by its folder.
  const folder = join(temp, 'jules-session');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const settingsFor = (agent: AgentSettings): Promise<SessionSettings> => {
    const chosen = {
      [AGENT_VARIABLES.agent]: agent.agent,
      [AGENT_VARIABLES.command]: agent.command,
      [AGENT_VARIABLES.model]: agent.model,
      [AGENT_VARIABLES.provider]: env[AGENT_VARIABLES.provider] || agent.provider,
    };
    const sources = { env: { ...env, ...chosen }, projectDir: folder, out, program };
    return sessionSettingsOf(serviceContext(sources));
  };
  await runSessionJob({
    eventPath,
    repo,
    folder,
    signal,
    settingsFor,
    github: await connectGitHub(context),
    output: resolve(output),
    cacheFolder: folders.cache,
  });
}
