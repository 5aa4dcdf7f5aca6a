export { killLeftovers } from './process/kill.js';
export { removeFolder } from './process/remove-folder.js';
export { runShell, type ShellRequest } from './process/run-shell.js';
export { ScratchFolder } from './process/scratch-folder.js';
export { openSandbox, type SandboxOptions } from './sandbox.js';
export type { ProcessRequest, RunFolders, Sandbox, SandboxProcess, Service } from './types.js';
