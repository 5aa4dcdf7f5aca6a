export type { ScriptedTurn } from './acp/turn.js';
export type { JobFault, StepHook } from './actions/runner-pool.js';
export type { Artifact, JobStep, WorkflowJob, WorkflowRun } from './actions/records.js';
export {
  type Emulator,
  type EmulatorEnv,
  type EmulatorOptions,
  startEmulator,
} from './emulator.js';
export type { Edit, Edits, FileMode } from './git/commit-stream.js';
export type { RepositorySeed, SourceSeed } from './git/repositories.js';
export type {
  BranchRules,
  CommitOptions,
  Files,
  MergeMethod,
  Repository,
  Role,
} from './git/repository.js';
export type { CheckRunSeed, StatusSeed, WorkflowRunSeed } from './github/checks.js';
export type { CheckTarget } from './github/controls.js';
export type { Review, ReviewSeed } from './github/feedback.js';
export type { Issue, IssueSeed } from './github/issues.js';
export type { Permissions, TokenSeed } from './github/tokens.js';
export type { GitHubApp } from './github/routes/accounts.js';
export type { Comment, Pull, PullSeed } from './github/pulls.js';
export type { Fault, RequestMatch } from './http/faults.js';
export type { RequestHook } from './http/pipeline.js';
export type { LoggedRequest, Totals } from './http/log.js';
export type { SessionSeed, TaskSeed } from './jules/controls.js';
export { generatePatch, patchAdding } from './jules/patches.js';
export type { Activity, ActivitySeed, SessionOutput, SessionState } from './jules/resources.js';
export type { Agent, FollowUp, Script, Task, Turn } from './jules/script.js';
export type { Session } from './jules/session.js';
export type { Settings } from './settings.js';
