export {
  type ActionsInitData,
  ActionsInitHandler,
  type ActionsInitOptions,
} from './actions/init.js';
export type { ActionsNeeds } from './actions/needs.js';
export { connect, type Connected, type ConnectOptions } from './connect.js';
export { type ContextSources, serviceContext, type ServiceContext } from './context.js';
export { connectGitHub } from './github.js';
export { connectJules } from './jules.js';
export { connectLanding, connectRun } from './landing.js';
export { contextFor, type ContextOptions } from './library-context.js';
export { type RunJob, type StartedRun, startRunWorker } from './run/start-worker.js';
export type { Layer, Origin, Setting, Settings, SettingSources } from './settings.js';
