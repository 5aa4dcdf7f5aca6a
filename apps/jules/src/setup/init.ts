import {
  type AgentSettings,
  AgentSettingsSchema,
  PROVIDER_NAMES,
} from '@jules-kit/agents/internal';
import { invalid } from '@jules-kit/core/internal';
import { askChoice, askText, type Context, defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';
import { canAsk } from '../ask.js';
import { initAgent } from './init-agent.js';
import { initKey } from './init-key.js';
import { openProfile } from './init-profile.js';
import { KEY } from './profiles.js';

const { agent, command, model, baseUrl, provider } = AgentSettingsSchema.shape;

const CHOICES = {
  claude: 'Claude Code, with an Anthropic key',
  codex: 'Codex, with an OpenAI key',
  gemini: 'Gemini CLI, with a Gemini key',
  opencode: 'OpenCode, with any of those keys or a local model',
  command: 'Another agent that speaks ACP',
  jules: 'A Jules API key (Google announced that Jules ends on 2026-12-31)',
};

async function askForModel(context: Context): Promise<AgentSettings> {
  const labels = Object.fromEntries(PROVIDER_NAMES.map((name) => [name, name]));
  const local = 'a local model, or another server with the OpenAI API';
  const answer = await askChoice(context, 'Whose model?', { ...labels, local });
  if (answer !== 'local') return { provider: provider.parse(answer) };
  return {
    baseUrl: await askText(context, 'Its address', 'http://localhost:11434/v1'),
    model: await askText(context, "The model's name"),
  };
}

/** Undefined chooses a Jules key. */
async function askForAgent(context: Context): Promise<AgentSettings | undefined> {
  const choice = await askChoice(context, 'What should do the work?', CHOICES);
  if (choice === 'jules') return undefined;
  if (choice === 'command') return { command: await askText(context, 'Its command line') };
  return { agent: choice, ...(choice === 'opencode' && (await askForModel(context))) };
}

export default defineCommand({
  args: z.object({
    agent,
    agentCommand: command,
    model,
    baseUrl,
    provider,
    fromEnv: z
      .boolean()
      .default(false)
      .describe('Take the key from the environment, and do not ask or read'),
    force: z.boolean().default(false).describe('Replace the key that the profile has'),
  }),
  details: `With an agent, the key is its model's. Without one, it is ${KEY}, for a Jules service.\nOn a terminal it asks. Elsewhere it reads the key from standard input, and then from the environment.\nThe profile is a file in your config folder that only you can read.`,
  examples: [
    'jules init',
    'jules init --agent claude < key.txt',
    'jules init --agent opencode --base-url http://localhost:11434/v1 --model qwen3-coder',
    'jules init --profile work --from-env --json',
  ],
  async run({ fromEnv, force, agentCommand, ...flags }, context) {
    const given = { ...flags, command: agentCommand };
    if (given.agent && given.command) throw invalid('Give --agent or --agent-command, not both.');
    if (given.agent || given.command) return initAgent(given, { fromEnv, force }, context);
    if (Object.values(given).some(Boolean))
      throw invalid('--model, --base-url and --provider need --agent or --agent-command.');
    // With an address set, commands use that server, and its key is all that is missing.
    const { settings } = await openProfile(context);
    const offers = !fromEnv && canAsk(context) && !settings.get('JULES_BASE_URL');
    const chosen = offers ? await askForAgent(context) : undefined;
    return chosen
      ? initAgent(chosen, { fromEnv, force }, context)
      : initKey({ fromEnv, force }, context);
  },
});
