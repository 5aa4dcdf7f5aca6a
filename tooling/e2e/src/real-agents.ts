import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import {
  type Agent,
  type AgentName,
  type AgentSettings,
  prepareAgent,
} from '@jules-kit/agents/internal';
import { userFolders } from '@jules-kit/core';
import { onTestFinished } from 'vitest';
import type { ScriptedModel } from './model/scripted-model.js';
import type { User } from './user.js';

export const MADE_UP_MODEL_KEY = 'made-up-model-key-5f1c0e7a9b3d4c2e';

const CACHE_FOLDER = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'jules-kit-ci');
const NPM_VARIABLES = /^(?:PATH|HOME|npm_config_\w+|\w+_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$/i;

// Codex gives a model that it knows one JavaScript tool, where the scripts need a shell.
const MODELS: Record<AgentName, string> = {
  claude: 'claude-sonnet-4-5',
  codex: 'scripted-model',
  gemini: 'gemini-2.5-pro',
  opencode: 'scripted-model',
};

/** A real agent program, installed by our installer into a cache that all tests share. */
export function prepareRealAgent(
  agent: AgentName,
  baseUrl: string,
  settings: AgentSettings = {},
): Promise<Agent> {
  const env = Object.entries(process.env).filter(([name]) => NPM_VARIABLES.test(name));
  return prepareAgent(
    { agent, baseUrl, model: MODELS[agent], apiKey: MADE_UP_MODEL_KEY, ...settings },
    { cacheFolder: CACHE_FOLDER, env: Object.fromEntries(env), confined: true },
  );
}

/** A proxy that refuses everything. A sandbox opened with `env` sends all outside traffic there. */
export async function startRefusingProxy(): Promise<{
  env: Record<string, string>;
  asked: string[];
}> {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url ?? '');
    response.writeHead(403).end();
  })
    .on('connect', (request, socket) => {
      asked.push(request.url ?? '');
      socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    })
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { env: { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' }, asked };
}

/** Has the user's commands run a real agent against the scripted model, with no outside network. */
export async function useRealAgent(
  user: User,
  agent: AgentName,
  model: ScriptedModel,
): Promise<void> {
  await prepareRealAgent(agent, model.url);
  const { cache } = userFolders(user.env);
  mkdirSync(cache, { recursive: true });
  symlinkSync(join(CACHE_FOLDER, 'agents'), join(cache, 'agents'));
  Object.assign(user.env, (await startRefusingProxy()).env, {
    JULES_AGENT: agent,
    JULES_AGENT_COMMAND: undefined,
    JULES_AGENT_MODEL: MODELS[agent],
    JULES_AGENT_BASE_URL: model.url,
    JULES_AGENT_API_KEY: MADE_UP_MODEL_KEY,
  });
}
