export { fail, ok } from '@jules-kit/core';
export {
  type CheckConflictsData,
  CheckConflictsHandler,
  type Connections,
} from './check/handler.js';
export { judge, type Judgement } from './conflicts/judge.js';
export type {
  CommitSummary,
  Conflict,
  ConflictDetail,
  ConflictKind,
  ConflictPath,
  ContentState,
  Hunk,
  HunkSide,
  Sides,
} from './conflicts/types.js';
export {
  GitCheckErrorCode,
  type GitCheckFailure,
  type GitCheckInput,
  type GitCheckResult,
  type GitCheckSpec,
  type GitCheckSuccess,
  InitErrorCode,
  type InitFailure,
  type InitInput,
  type InitResult,
  type InitSpec,
  type InitSuccess,
  SessionCheckErrorCode,
  type SessionCheckFailure,
  type SessionCheckInput,
  type SessionCheckResult,
  type SessionCheckSpec,
  type SessionCheckSuccess,
} from './contracts.js';
export {
  type AffectedFile,
  type GitCheckData,
  GitCheckHandler,
  GitCheckInputSchema,
  type GitCheckOptions,
} from './git-check/handler.js';
export { type InitData, InitHandler, InitInputSchema } from './init/handler.js';
export { buildWorkflowYaml, type WorkflowTemplateOptions } from './init/workflow.js';
export { type ReportData, ReportHandler, type ReportOptions } from './report/handler.js';
export { type ScanConnections, ScanHandler, type ScanOptions } from './scan/handler.js';
export { scanMarkdown } from './scan/markdown.js';
export { type MergedSequence, mergeInOrder } from './scan/merge-in-order.js';
export { type OrderOptions, scanChanges } from './scan/scan-changes.js';
export type { SurveyOptions } from './scan/survey.js';
export type {
  Change,
  ChangeIdentity,
  ChangeStatus,
  HeldChange,
  MergeStep,
  PairClash,
  ScanConflict,
  ScannedChange,
  ScanReport,
  UndoneCommit,
} from './scan/types.js';
export {
  type SessionCheckData,
  SessionCheckHandler,
  SessionCheckInputSchema,
} from './session-check/handler.js';
export { type ChangeSource, fetchChanges } from './sources/changes.js';
export {
  type HostedPull,
  HostedRepository,
  type HostOptions,
} from './sources/hosted-repository.js';
export type { JulesSdkClient } from './sources/sdk-client.js';
export {
  getSessionChangedFiles,
  type SessionClient,
  type SessionFileInfo,
} from './sources/session-work.js';
