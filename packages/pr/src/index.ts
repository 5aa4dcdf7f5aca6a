export * from './github/addresses.js';
export * from './github/credentials.js';
export type { GitHubTrace } from './github/fetch.js';
export * from './github/github.js';
export type { RequestSettings } from './github/octokit.js';
