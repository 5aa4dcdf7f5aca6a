export type { ToolListing } from './server/listing.js';
export * from './server/stdio.js';
export { type Call, defineTool, type Effect, type Tool } from './server/tool.js';
export * from './server/toolbox.js';
