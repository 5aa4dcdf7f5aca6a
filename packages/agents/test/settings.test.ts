import {
  AgentSettingsSchema,
  checkAgentSettings,
  chooseAgent,
  keyVariablesOf,
  resolveAgentSettings,
} from '@jules-kit/agents/internal';
import { tempFolder } from '@jules-kit/e2e';
import { describe, expect, it } from 'vitest';

const resolve = (variables) => resolveAgentSettings((name) => variables[name]);
const USUAL = { ANTHROPIC_API_KEY: 'a-key', OPENAI_API_KEY: 'o-key', GEMINI_API_KEY: 'g-key' };
const LOCAL = 'http://localhost:11434/v1';

describe('resolveAgentSettings', () => {
  it('gives nothing when no agent is chosen', () => {
    expect(resolve({ ...USUAL, JULES_AGENT: ' ', JULES_AGENT_MODEL: 'm' })).toBeUndefined();
  });

  it("sends a provider's own key to the address that is set beside it, and ours not", () => {
    const variables = {
      ...USUAL,
      JULES_AGENT: 'codex',
      OPENAI_BASE_URL: 'https://models.example/v1',
    };
    expect(resolve(variables)).toEqual({
      agent: 'codex',
      apiKey: 'o-key',
      baseUrl: 'https://models.example/v1',
    });
    expect(resolve({ ...variables, JULES_AGENT_API_KEY: 'ours' })).toEqual({
      agent: 'codex',
      apiKey: 'ours',
    });
  });

  it.each([
    [{ JULES_AGENT: 'claude' }, 'a-key'],
    [{ JULES_AGENT: 'codex' }, 'o-key'],
    [{ JULES_AGENT: 'gemini', JULES_AGENT_API_KEY: 'ours\n' }, 'ours'],
    [{ JULES_AGENT: 'claude', JULES_AGENT_BASE_URL: 'https://models.example' }, undefined],
    [{ JULES_AGENT: 'claude', JULES_AGENT_COMMAND: 'goose acp' }, undefined],
    [{ JULES_AGENT_COMMAND: 'goose acp', JULES_AGENT_PROVIDER: 'gemini' }, 'g-key'],
    [{ JULES_AGENT: 'opencode' }, undefined],
    [{ JULES_AGENT: 'opencode', JULES_AGENT_MODEL: 'anthropic/claude-opus-4-1' }, 'a-key'],
    [
      { JULES_AGENT: 'opencode', JULES_AGENT_MODEL: 'gpt-5', JULES_AGENT_BASE_URL: LOCAL },
      undefined,
    ],
  ])('gives %j the key %s', (variables, key) => {
    const settings = resolve({ ...USUAL, ...variables });
    expect(settings?.apiKey).toBe(key);
    expect(AgentSettingsSchema.parse(JSON.parse(JSON.stringify(settings)))).toEqual(settings);
  });

  it("infers opencode's provider from the only usual key, but not for our own variable", () => {
    const variables = { JULES_AGENT: 'opencode', OPENAI_API_KEY: 'o-key' };
    expect(resolve(variables)).toEqual({ agent: 'opencode', provider: 'openai', apiKey: 'o-key' });
    expect(resolve({ ...variables, JULES_AGENT_API_KEY: 'ours' })?.provider).toBeUndefined();
  });

  it('lets a command win over an agent, even a misspelt one', () => {
    expect(resolve({ JULES_AGENT: 'clod', JULES_AGENT_COMMAND: 'x' })).toEqual({ command: 'x' });
  });

  it('allows plain http beyond loopback only without a key', () => {
    const variables = { JULES_AGENT: 'codex', JULES_AGENT_BASE_URL: 'http://192.168.1.5:8080' };
    expect(resolve(variables)?.baseUrl).toBe('http://192.168.1.5:8080');
    expect(() => resolve({ ...variables, JULES_AGENT_API_KEY: 'k' })).toThrow(/plain http/);
  });

  it.each([
    ['JULES_AGENT', 'clod'],
    ['JULES_AGENT_PROVIDER', 'mistral'],
    ['JULES_AGENT_PROVIDER', 'openai'],
    ['JULES_AGENT_MODEL', '--yolo'],
    ['JULES_AGENT_BASE_URL', 'localhost:11434'],
    ['JULES_AGENT_BASE_URL', 'https://me:secret@models.example'],
    ['JULES_AGENT_COMMAND', 'agent "unclosed'],
    ['JULES_AGENT_COMMAND', 'agent | tee log'],
    ['JULES_AGENT_COMMAND', 'KEY=secret agent'],
    ['ANTHROPIC_API_KEY', 'two secret words'],
  ])('names %s when it is %s', (name, value) => {
    const resolving = () => resolve({ JULES_AGENT: 'claude', [name]: value });
    expect(resolving).toThrow(new RegExp(`^${name}\\b(?!.*secret)`));
  });
});

describe('checkAgentSettings', () => {
  it('names the variables of a missing key', () => {
    expect(keyVariablesOf({ agent: 'codex' })).toEqual(['JULES_AGENT_API_KEY', 'OPENAI_API_KEY']);
    expect(() => checkAgentSettings({ agent: 'codex' }, { confined: true })).toThrow(
      expect.objectContaining({
        code: 'AUTH_MISSING',
        message: expect.stringContaining('OPENAI_API_KEY or JULES_AGENT_API_KEY'),
      }),
    );
  });

  it.each([
    [{ agent: 'codex', baseUrl: LOCAL }, true],
    [{ command: 'goose acp' }, true],
    [{ agent: 'opencode' }, false],
  ] as const)('needs no key for %j', (settings, confined) => {
    expect(() => checkAgentSettings(settings, { confined })).not.toThrow();
  });

  it.each([
    [{}, /No coding agent/],
    [{ agent: 'opencode', apiKey: 'k' }, /which provider/],
    [{ agent: 'opencode', baseUrl: LOCAL }, /which model/],
    [{ agent: 'opencode', provider: 'gemini', apiKey: 'k' }, /which model/],
  ] as const)('refuses %j', (settings, message) => {
    expect(() => checkAgentSettings(settings, { confined: true })).toThrow(message);
  });
});

describe('chooseAgent', () => {
  const choose = (own, choice, options = {}) =>
    chooseAgent(own, choice, { providers: USUAL, env: {}, confined: true, ...options });
  const proxied = { agent: 'claude', model: 'small', apiKey: 'ours', baseUrl: LOCAL };
  const opencode = { agent: 'opencode', provider: 'anthropic', apiKey: 'ours' };

  it.each([
    [proxied, { model: 'big' }, { ...proxied, model: 'big' }],
    [proxied, { agent: 'claude' }, proxied],
    [proxied, { agent: 'codex' }, { agent: 'codex', apiKey: 'o-key' }],
    [{ command: 'goose acp' }, { model: 'big' }, { command: 'goose acp', model: 'big' }],
    [{ command: 'goose acp' }, { agent: 'gemini' }, { agent: 'gemini', apiKey: 'g-key' }],
    [opencode, { model: 'claude-big' }, { ...opencode, model: 'claude-big' }],
    [
      opencode,
      { model: 'openai/big' },
      { agent: 'opencode', model: 'openai/big', provider: 'openai', apiKey: 'o-key' },
    ],
    [
      { ...opencode, baseUrl: LOCAL },
      { model: 'openai/big' },
      { ...opencode, baseUrl: LOCAL, model: 'openai/big' },
    ],
  ])('turns %j and %j into %j', (own, choice, settings) => {
    expect(choose(own, choice)).toEqual(settings);
  });

  it('sends a key only to the address that is set beside it', () => {
    const providers = { OPENAI_API_KEY: 'o-key', OPENAI_BASE_URL: 'https://models.example/v1' };
    expect(choose(proxied, { agent: 'codex' }, { providers }).baseUrl).toBe(
      providers.OPENAI_BASE_URL,
    );
  });

  it('takes a login only without the sandbox, and only of an agent that the user has used', () => {
    const keyless = { providers: {}, env: { HOME: tempFolder({ '.codex/config.toml': '' }) } };
    const unconfined = { ...keyless, confined: false };
    expect(choose(proxied, { agent: 'codex' }, unconfined)).toEqual({ agent: 'codex' });
    expect(() => choose(proxied, { agent: 'codex' }, keyless)).toThrow('no key.');
    expect(() => choose(proxied, { agent: 'gemini' }, unconfined)).toThrow('no key or login');
  });
});
