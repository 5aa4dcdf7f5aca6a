export { type OwnRun, ownRunOf } from './checks/own-run.js';
export { ChecksHandler } from './checks/read-checks.js';
export { CheckLogHandler } from './checks/read-log.js';
export type { Check, Checks } from './checks/summarize.js';
export { ClosePullHandler } from './close/close.js';
export { type CommentData, CommentHandler } from './comment/comment.js';
export { type Approval, type Objection, objectionsOf } from './feedback/objections.js';
export { FeedbackHandler } from './feedback/read-feedback.js';
export type { Authored, Feedback, Label, Remark, Review, ReviewComment } from './feedback/types.js';
export type { GitHubAddresses } from './github/addresses.js';
export {
  type AppCredentials,
  findCredentials,
  type FoundCredentials,
  type GitHubCredentials,
} from './github/credentials.js';
export { GitHub, type GitHubOptions } from './github/github.js';
export type { RequestSettings } from './github/octokit.js';
export { IssueApi } from './issues/issue-api.js';
export type {
  Issue,
  IssueComment,
  IssueEvent,
  IssueRef,
  IssueText,
  Revision,
} from './issues/types.js';
export { type JulesPull, ListPullsHandler } from './list/jules-pulls.js';
export { ListOpenPullsHandler, type SessionPull } from './list/open-pulls.js';
export { type DequeueData, DequeuePullHandler } from './merge/dequeue.js';
export {
  type MergedOrQueued,
  type MergeGate,
  MergeJulesPullHandler,
} from './merge/merge-jules-pull.js';
export { MergePullHandler, type MergeResult } from './merge/merge-pull.js';
export type { MergeVerdict } from './merge/outcome.js';
export { FindPullHandler } from './open/find-pull.js';
export { OpenPullHandler } from './open/open-pull.js';
export { type DeletedBranches, PullPruner } from './prune/pull-pruner.js';
export { GetPullHandler } from './pulls/get-pull.js';
export type { Pull, PullDetail, PullState } from './pulls/pull.js';
export { type CommitStatus, type RepositoryApi } from './pulls/repository-api.js';
export { MarkReadyHandler } from './ready/mark-ready.js';
export { ReadFileHandler } from './repositories/read-file.js';
export {
  GetRepositoryHandler,
  type HostedRepository,
  ListBranchesHandler,
  ListRepositoriesHandler,
} from './repositories/repositories.js';
export { type TokenAccess, TokenAccessHandler } from './repositories/token-access.js';
export { type BranchRules, BranchRulesHandler, type MergeMethod } from './rules/branch-rules.js';
export { type PullFile, type PullView, ViewPullHandler } from './view/view.js';
export { type DispatchedRun, type RunFailure, WorkflowApi } from './workflows/workflow-api.js';
