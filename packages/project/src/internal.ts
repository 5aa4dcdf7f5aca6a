// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { parseConfigEntry } from './read.js';
export { CONFIG_FILE, MISSPELT_FILE } from './schema.js';
