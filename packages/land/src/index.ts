export {
  type Answer,
  type HoldPolicy,
  type Notice,
  type People,
  type PersonRequest,
  runMarkdown,
  type RunReport,
  runSummary,
  type TaskReport,
  type TaskState,
} from '@jules-kit/dispatch';
export {
  parseProjectConfig,
  type ProjectConfig,
  projectConfigJsonSchema,
  ProjectConfigSchema,
  readProjectConfig,
} from '@jules-kit/project';
export { ProposeConfigHandler, type ProposedConfig } from './config/propose.js';
export type { Finding, GateAction, GateRule } from './gate/types.js';
export { IssueRunHandler, PreviewIssueRunHandler } from './issues/handler.js';
export { LandHandler } from './land/handler.js';
export type { LandOptions, LandServices } from './land/landing-service.js';
export { describeLandEvent, holdText, landMarkdown } from './land/text.js';
export type {
  ChangePreview,
  Hold,
  HoldObjection,
  HoldReason,
  LandEvent,
  LandReport,
  PullReport,
  Reviewer,
  ReviewNote,
} from './land/types.js';
export { dequeuer } from './merging/dequeuer.js';
export { HOLD_RULES } from './plan/policy.js';
export { projectRules } from './project/rules.js';
export { type ApproveData, ApproveHandler, type ApproveOptions } from './review/approve.js';
export { mergeGate, type MergeGateOptions } from './review/merge-gate.js';
export { RunHandler } from './run/handler.js';
export { type PreviewedTask, PreviewRunHandler, type RunPreview } from './run/preview.js';
export type { RunEvent, RunOptions, RunServices } from './run/types.js';
export { type GatedChange, GatedScanHandler, type GatedScanReport } from './scan/handler.js';
export type { CiOptions } from './testing/ci/ci-tests.js';
export { pooledTests } from './testing/pool.js';
export {
  localTests,
  remoteTests,
  type TestJob,
  type TestRunner,
  type TestRunnerOptions,
} from './testing/runners.js';
