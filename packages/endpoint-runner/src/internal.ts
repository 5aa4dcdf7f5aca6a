// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { NO_SANDBOX_WARNING, SandboxSchema } from '@jules-kit/sandbox/internal';
export { RunOutput } from './run/output.js';
export { RemoteRunSchema, RunLimitsSchema } from './run/schema.js';
export { agentInstructions } from './server/instructions.js';
export { readLogin } from './server/login.js';
export { ServerSchema } from './server/schema.js';
export { openTunnel, type Tunnel } from './server/tunnel.js';
export { chainCommands } from './setup/commands.js';
export { DOWNLOAD_FOLDERS } from './setup/fill.js';
