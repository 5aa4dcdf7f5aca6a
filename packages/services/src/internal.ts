// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { ENVIRONMENT_LINES } from '@jules-kit/server/internal';
export { ActionsInitSchema } from './actions/init.js';
export {
  CronSchema,
  RUN_WORKFLOW_FILE,
  RUN_WORKFLOW_PATH,
  TaskLabelSchema,
  TOKEN_SECRET,
} from './actions/names.js';
export { actionsNeeds } from './actions/needs.js';
export { readRunWorkflow, type RunWorkflowSettings } from './actions/run-workflow.js';
export { connectionsOf, optionsOf } from './conflicts.js';
export { connectDequeuer } from './dequeuer.js';
export { connectGitHubOptional } from './github.js';
export { connectJulesOptional, findAgentChoice, findJulesKey } from './jules.js';
export { connectRules } from './rules.js';
export { RunFlagsSchema, SavedExtraSchema } from './run/flags.js';
export { notifyOfEnd, peopleFor } from './run/notify.js';
export { workOnRun } from './run/worker.js';
export { allowedHosts } from './sandbox.js';
export { connectScan } from './scan.js';
export { runBackgroundServer } from './server/background.js';
export { favourMemory } from './server/memory.js';
export { performSessionJob } from './server/session-job.js';
export {
  agentSettingsOf,
  isSandboxed,
  serverFolderOf,
  sessionSettingsOf,
} from './server/settings.js';
export {
  addressFor,
  DEFAULT_PROFILE,
  describeOrigin,
  profilePath,
  readEnvFile,
  readProfile,
  Settings,
} from './settings.js';
export { taskDefaults } from './task-defaults.js';
export { TestRunnerSchema } from './test-flags.js';
