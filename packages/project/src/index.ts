export { parseProjectConfig, readProjectConfig } from './read.js';
export { type ProjectConfig, projectConfigJsonSchema, ProjectConfigSchema } from './schema.js';
