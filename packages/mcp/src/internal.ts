// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { DEFAULT_TOOLSETS, TOOLSETS, ToolsetSchema } from './dispatch-server.js';
export { UserRulesSchema } from './tools/user-rules.js';
