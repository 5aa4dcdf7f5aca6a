// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { AllowedHostSchema, SandboxSchema } from './schema.js';
export { NO_SANDBOX_WARNING } from './unavailable.js';
