import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Environment, type Failure, toFailure } from '@jules-kit/core/internal';
import { checkAgentSettings, checkConsistency } from '../settings/check.js';
import type { AgentName, AgentSettings } from '../settings/schema.js';
import { agentNameOf } from '../settings/upstream.js';
import type { Agent } from '../types.js';
import { findCommand } from './custom-command.js';
import { findNode } from './find-node.js';
import { findPrograms } from './find-program.js';
import { mountsFor } from './mounts.js';
import { type InstallOptions, npmInstall } from './npm-install.js';
import { AGENT_PACKAGES, installedProgram } from './packages.js';

export interface PrepareOptions extends InstallOptions {
  /** Agents are installed in its `agents` folder. */
  cacheFolder: string;
  confined: boolean;
}

export type AgentStatus =
  | { state: 'ready'; name: string }
  /** The first session installs it. */
  | { state: 'not_installed'; name: string; megabytes: number }
  | { state: 'unusable'; name: string; error: Failure };

type Program = Pick<Agent, 'name' | 'argv' | 'mounts'>;

/** A program that is there, or the way to get it. */
type Located = Program | { name: string; megabytes: number; install(): Promise<Program> };

// Where agents look for their logins and settings.
const LOGIN_VARIABLES =
  /^(?:USERPROFILE|(?:LOCAL)?APPDATA|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|CLAUDE_CONFIG_DIR|CODEX_HOME|GEMINI_CLI_HOME)$/;

function loginVariables(env: Environment): Environment {
  const named = Object.entries(env).filter(([name]) => LOGIN_VARIABLES.test(name));
  return { HOME: env.HOME ?? homedir(), ...Object.fromEntries(named) };
}

async function locateBuiltIn(agent: AgentName, options: PrepareOptions): Promise<Located> {
  const { cacheFolder, confined, env } = options;
  const wanted = AGENT_PACKAGES[agent];
  const [own] = confined ? [] : await findPrograms(wanted.bin, env);
  if (own) return { name: `${agent} (${own})`, argv: [own], mounts: [] };

  const name = `${agent} ${wanted.version}`;
  const node = wanted.node ? [await findNode(name, wanted.node, env)] : [];
  const folder = join(resolve(cacheFolder), 'agents', `${agent}-${wanted.version}`);
  const programAt = (path: string): Program => {
    const argv = [...node, realpathSync(path)];
    return { name, argv, mounts: mountsFor(argv, env) };
  };
  const installed = installedProgram(wanted, folder);
  if (installed) return programAt(installed);
  return {
    name,
    megabytes: wanted.megabytes,
    install: async () => programAt(await npmInstall(wanted, folder, name, options)),
  };
}

function locate(settings: AgentSettings, options: PrepareOptions): Promise<Located> {
  const name = agentNameOf(settings);
  return name ? locateBuiltIn(name, options) : findCommand(settings.command ?? '', options.env);
}

/** Finds the agent's program, and installs a built-in one on first use. */
export async function prepareAgent(
  settings: AgentSettings,
  options: PrepareOptions,
): Promise<Agent> {
  checkAgentSettings(settings, options);
  const located = await locate(settings, options);
  const program = 'install' in located ? await located.install() : located;
  // A built-in agent that goes through the gateway gets settings files, so never the user's home.
  const ownLogin = !options.confined && !settings.apiKey && (settings.command || !settings.baseUrl);
  return { ...program, settings, ...(ownLogin && { loginEnv: loginVariables(options.env) }) };
}

/** What `prepareAgent` would find. It installs nothing, needs no key and does not throw. */
export async function inspectAgent(
  settings: AgentSettings,
  options: PrepareOptions,
): Promise<AgentStatus> {
  try {
    checkConsistency(settings);
    const located = await locate(settings, options);
    if (!('install' in located)) return { state: 'ready', name: located.name };
    return { state: 'not_installed', name: located.name, megabytes: located.megabytes };
  } catch (error) {
    const name = agentNameOf(settings) ?? 'the agent command';
    return { state: 'unusable', name, error: toFailure(error) };
  }
}
