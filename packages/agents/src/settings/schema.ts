import { AGENT_NAMES } from '@jules-kit/core/internal';
import * as z from 'zod';
import { PROVIDER_NAMES } from '../providers.js';

export { AGENT_NAMES };
export type AgentName = (typeof AGENT_NAMES)[number];

export const AgentSettingsSchema = z.strictObject({
  agent: z.enum(AGENT_NAMES).optional().describe('The coding agent, installed on first use'),
  command: z.string().min(1).optional().describe('The command line of any other ACP agent'),
  model: z
    .string()
    .regex(/^[^\s-]\S*$/, 'Expected the name of a model, without spaces')
    .optional()
    .describe("The model, if not the agent's default"),
  baseUrl: z.string().min(1).optional().describe("The model's address, if not the provider's"),
  apiKey: z.string().min(1).optional().describe("The model's key, which the agent never sees"),
  provider: z.enum(PROVIDER_NAMES).optional().describe('Which API the model speaks'),
});

export type AgentSettings = z.infer<typeof AgentSettingsSchema>;

export const AGENT_VARIABLES = {
  agent: 'JULES_AGENT',
  command: 'JULES_AGENT_COMMAND',
  model: 'JULES_AGENT_MODEL',
  baseUrl: 'JULES_AGENT_BASE_URL',
  apiKey: 'JULES_AGENT_API_KEY',
  provider: 'JULES_AGENT_PROVIDER',
} as const satisfies Record<keyof AgentSettings, string>;
