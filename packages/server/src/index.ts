export { buildSessionWorkflow, SESSION_WORKFLOW_NEEDS } from './actions/workflow.js';
export { serverStatus, stopServer } from './control/client.js';
export { type EmbeddedOptions, EmbeddedServer } from './control/embedded.js';
export type { ServerStatus } from './control/protocol.js';
export type { JulesServer, ServerOptions } from './options.js';
export type { SessionSettings } from './setup/settings.js';
export { runSessionJob, serveInBackground, startServer } from './start.js';
