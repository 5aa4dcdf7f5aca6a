export * from './environment.js';
export * from './eviction.js';
export * from './failure.js';
export * from './run-git.js';
