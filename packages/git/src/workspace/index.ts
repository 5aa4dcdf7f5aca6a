export * from './apply-patch.js';
export * from './version.js';
export * from './workspace.js';
