// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { issueLinksOf } from '@jules-kit/core/internal';
export { cancelRunsOf } from './checks/cancel-runs.js';
export { CommentInputSchema } from './comment/comment.js';
export { isOwnComment } from './comment/mark.js';
export { isOnPresentBase } from './feedback/objections.js';
export {
  DEFAULT_GITHUB_API_URL,
  DEFAULT_GITHUB_SERVER_URL,
  githubAddresses,
  loginHost,
} from './github/addresses.js';
export { ghLogin } from './github/credentials.js';
export { hideTokens } from './hide-tokens.js';
export { ListPullsInputSchema } from './list/jules-pulls.js';
export { MergeJulesPullInputSchema } from './merge/merge-jules-pull.js';
export { sessionsWithMergedPulls } from './prune/pull-pruner.js';
export { onlyFromInsiders } from './pulls/insiders.js';
export { PullInputSchema } from './pulls/pull.js';
export { readNewestPulls, readOpenPulls, readPulls } from './pulls/read-pulls.js';
export { wasConvertedToDraft } from './ready/was-converted.js';
export { mayPushWorkflows, refusedWrites, secretNames } from './repositories/workflow-access.js';
export { MergeMethodSchema } from './rules/merge-method.js';
export { RepositoryApi } from './pulls/repository-api.js';
