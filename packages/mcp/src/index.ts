export * from './dispatch-server.js';
export * from './merge-server.js';
export type { ToolListing } from './server/listing.js';
export * from './server/stdio.js';
export { type Call, type Connect, defineTool, type Effect, type Tool } from './server/tool.js';
export * from './server/toolbox.js';
export type { DispatchServices } from './tools/dispatch.js';
