import {
  type Agent,
  checkAgentSettings,
  chooseAgent,
  inspectAgent,
  prepareAgent,
} from '@jules-kit/agents/internal';
import { type AgentChoice, digest, formsOfSecret, KitError } from '@jules-kit/core/internal';
import { type Identity, userIdentity } from '@jules-kit/git/internal';
import { GitHub } from '@jules-kit/pr';
import { openSandbox, type Sandbox } from '@jules-kit/sandbox';
import type { Binding } from '../session/state.js';
import { AGENT_OPT_OUT, type CheckedSettings } from './settings.js';
import { missingLogin, Sources } from './sources.js';

/** Remembers a success, and tries again after a failure. */
function untilItWorks<Value>(work: () => Promise<Value>): () => Promise<Value> {
  let result: Promise<Value> | undefined;
  return () => {
    result ??= work().catch((error: unknown) => {
      result = undefined;
      throw error;
    });
    return result;
  };
}

const short = (...parts: unknown[]): string => digest(...parts).slice(0, 12);

/** Three parts: where the work goes and what confines it, the other choices, and the keys. */
function idOf(settings: CheckedSettings): string {
  const { agent, providers, github, env, sandbox, runner, ...rest } = settings;
  const { apiKey, ...program } = agent;
  const { credentials, ...timings } = github;
  const passed = sandbox.env.map((name) => env[name]);
  return [
    short(program, runner === 'local' ? sandbox : runner),
    short(timings, rest, env.PATH, passed),
    short(apiKey, credentials, providers),
  ].join('-');
}

/** How many leading parts two ids share. With one, they run the same agent in the same sandbox. */
export function likeness(id: string, other: string): number {
  const parts = other.split('-');
  const differing = id.split('-').findIndex((part, index) => part !== parts[index]);
  return differing < 0 ? parts.length : differing;
}

/** One command's settings, and the services made from them. */
export class Setup {
  readonly id: string;
  /** Whether its command has started or continued a session, and not only read. */
  hasGivenWork = false;
  /** Which of its keys a service has refused. */
  readonly refused = new Set<'key' | 'login'>();
  readonly github: GitHub;
  readonly sources: Sources;
  /** Each form of each value that must not reach an activity. */
  readonly secrets: Set<string>;
  readonly identity: () => Promise<Identity>;
  readonly sandbox: () => Promise<Sandbox>;
  /** These settings with the agents and models that tasks have named, by id. */
  readonly chosen = new Map<string, Setup>();

  constructor(
    readonly settings: CheckedSettings,
    private readonly cacheFolder: string,
    /** The settings that these differ from only in their agent. */
    base?: Setup,
  ) {
    const { agent, github, sandbox, env } = settings;
    const { credentials } = github;
    this.id = idOf(settings);
    this.secrets = base?.secrets ?? new Set();
    const hide = (secret: string | undefined): void => {
      for (const form of formsOfSecret(secret)) this.secrets.add(form);
    };
    hide(agent.apiKey);
    hide(credentials && 'token' in credentials ? credentials.token : credentials?.privateKey);
    for (const name of sandbox.env) hide(env[name]);

    this.github = base?.github ?? new GitHub({ ...github, onToken: hide });
    this.sources = base?.sources ?? new Sources(this.github);
    this.identity = untilItWorks(async () => settings.identity ?? userIdentity(env));
    this.sandbox = untilItWorks(async () => {
      checkAgentSettings(agent, { confined: sandbox.sandbox });
      const [opened, program] = await Promise.all([
        openSandbox(env, { ...sandbox, optOut: AGENT_OPT_OUT }),
        inspectAgent(agent, this.#agentOptions),
      ]);
      if (program.state === 'unusable') throw KitError.from(program.error);
      return opened;
    });
  }

  get usesActions(): boolean {
    return this.settings.runner === 'actions';
  }

  /** Throws what would stop every session, such as a missing key, before one is spent on it. */
  async check(): Promise<void> {
    if (!this.usesActions) await this.sandbox();
    else if (!this.github.hasCredentials) throw missingLogin();
  }

  get binding(): Binding {
    const { sandbox, maxMinutes, maxRequests, maxTokens, maxFixes, maxTestMinutes } = this.settings;
    const { maxSilentMinutes } = this.settings;
    const tests = this.settings.tests ? { maxFixes, maxMinutes: maxTestMinutes } : undefined;
    const confined = sandbox.sandbox || this.usesActions;
    return { id: this.id, confined, maxMinutes, maxRequests, maxTokens, maxSilentMinutes, tests };
  }

  /** These settings for a task that names its agent or model. Throws if they cannot run that. */
  choosing(choice: AgentChoice | undefined): Setup {
    // A job has its own keys, and makes the choice itself.
    if (!choice || this.usesActions) return this;
    const { agent: own, providers, env, sandbox } = this.settings;
    const agent = chooseAgent(own, choice, { providers, env, confined: sandbox.sandbox });
    const settings = { ...this.settings, agent };
    const id = idOf(settings);
    if (id === this.id) return this;
    const setup = this.chosen.get(id) ?? new Setup(settings, this.cacheFolder, this);
    this.chosen.set(id, setup);
    return setup;
  }

  /** Finds or installs the agent. This is not cached, since the cache folder may be deleted. */
  agent(onProgress?: (text: string) => void, signal?: AbortSignal): Promise<Agent> {
    return prepareAgent(this.settings.agent, { ...this.#agentOptions, onProgress, signal });
  }

  get #agentOptions(): Parameters<typeof inspectAgent>[1] {
    const { env, sandbox } = this.settings;
    return { cacheFolder: this.cacheFolder, env, confined: sandbox.sandbox };
  }
}
