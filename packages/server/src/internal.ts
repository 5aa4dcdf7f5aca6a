// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export {
  BUILD_PATH,
  ENVIRONMENT,
  ENVIRONMENT_LINES,
  installSteps,
  SANDBOX_STEP,
} from './actions/workflow-steps.js';
export { SESSION_WORKFLOW_FILE, SESSION_WORKFLOW_PATH } from './actions/workflow.js';
export { newSecret, sameSecret } from './api/keys.js';
export {
  isPageRunning,
  PAGE_HEARTBEAT_MS,
  readPageRecord,
  writePageRecord,
} from './control/page-record.js';
export { serverFolder } from './control/record.js';
export { AGENT_OPT_OUT, SessionSettingsSchema } from './setup/settings.js';
