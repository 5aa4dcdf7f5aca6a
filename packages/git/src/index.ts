export { prepareCheckout, type PrepareRequest } from './agent-checkout/prepare.js';
export { type SavedWork, type SaveRequest, saveWork } from './agent-checkout/save.js';
export { TrustedRepository } from './agent-checkout/trusted-repository.js';
export type { AgentFolders, Confine, Identity, PreparedCheckout } from './agent-checkout/types.js';
export { type Checkout, CheckoutMaker } from './checkout/checkout-maker.js';
export type {
  CheckoutRequest,
  LocalCommit,
  RemoteAccess,
  RemoteRevision,
} from './checkout/types.js';
export { type BlobPair, diffBlobs, type LineEdit } from './plumbing/blobs.js';
export { CachedRepository, type CacheRemote } from './plumbing/cached-repository.js';
export type { GitRemote, GitSettings } from './plumbing/environment.js';
export { evictFolders, type EvictOptions, folderSize } from './plumbing/eviction.js';
export {
  diffCommits,
  type LoggedCommit,
  type LogQuery,
  type PathChange,
  readLog,
  type TreeDiff,
  type TreeEntry,
} from './plumbing/history.js';
export {
  LocalRepository,
  type NamedCommit,
  type OperationInProgress,
} from './plumbing/local-repository.js';
export {
  type MergeNote,
  type MergeOutcome,
  mergePairs,
  type UnmergedPath,
} from './plumbing/merge.js';
export { commitPatch, type PatchOnCommit } from './plumbing/patch-commit.js';
export type { PushOutcome } from './plumbing/push.js';
export { RepositoryCache, type RepositoryCacheOptions } from './plumbing/repository-cache.js';
export type { GitRepository } from './plumbing/repository.js';
export { gitFields, type GitOptions, type GitOutput, gitText, runGit } from './plumbing/run-git.js';
export { type LocalWork, Workspace, type WorkspaceRemote } from './workspace/workspace.js';
