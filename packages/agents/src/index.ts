export { checkModelKey, type KeyCheck } from './gateway/check-key.js';
export {
  type AgentStatus,
  inspectAgent,
  prepareAgent,
  type PrepareOptions,
} from './install/prepare.js';
export { checkAgentSettings } from './settings/check.js';
export { resolveAgentSettings } from './settings/resolve.js';
export type { AgentSettings } from './settings/schema.js';
export { keyVariablesOf } from './settings/upstream.js';
export { runTurn } from './turn/run-turn.js';
export type {
  Agent,
  PlanStep,
  TurnDependencies,
  TurnEvent,
  TurnLimits,
  TurnOptions,
  TurnOutcome,
  TurnRequest,
  TurnResult,
  Usage,
} from './types.js';
