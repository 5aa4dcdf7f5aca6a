export * from './clock.js';
export * from './temp.js';
export * from './user.js';
export * from './programs.js';
export * from './simulation.js';
export * from './mcp.js';
export * from './terminal.js';
