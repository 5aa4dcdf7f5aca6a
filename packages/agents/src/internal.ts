// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { AGENT_NAMES } from '@jules-kit/core/internal';
export { PROVIDER_NAMES } from './providers.js';
export { chooseAgent, PROVIDER_VARIABLES } from './settings/choose.js';
export { absoluteCommand } from './settings/command-line.js';
export { AGENT_VARIABLES, type AgentName, AgentSettingsSchema } from './settings/schema.js';
export { agentNameOf } from './settings/upstream.js';
export { isQuestion } from './turn/is-question.js';
