export type { RequestTrace } from '@jules-kit/core';
export { type ActivityBrief, describeActivity } from './activities/describe.js';
export type { ActivityLog } from './activities/log.js';
export type { ActivityLogs, LogOptions, RecentOptions, SessionRef } from './activities/logs.js';
export type { Locate, ServerLocation } from './api/address.js';
export { SERVER_FEATURES, type ServerFeature } from './api/features.js';
export type {
  ActivityListOptions,
  CallOptions,
  PageOptions,
  ReadOptions,
  SessionListOptions,
} from './api/jules-api.js';
export { FIELDS } from './api/masks.js';
export type { ActivityPage, SessionPage, SourcePage } from './api/pages.js';
export type {
  Activity,
  Plan,
  PullRequestOutput,
  Session,
  SessionOutput,
  SessionRequest,
  Source,
} from './api/resources.js';
export { sessionUrl } from './api/session-id.js';
export type { ClientHandler, SessionInput } from './client-handler.js';
export {
  type CreateOptions,
  JulesClient,
  type JulesClientOptions,
  type MessageOptions,
  type RecoverOptions,
  type WriteOptions,
} from './client.js';
export { ApprovePlanHandler } from './control/approve-plan.js';
export { CancelSessionHandler } from './control/cancel-session.js';
export { SendMessageHandler } from './control/send-message.js';
export { type InteractData, InteractHandler } from './inspect/interact.js';
export { GetPlanHandler } from './inspect/plan.js';
export { ActivityPageHandler, GetSessionHandler, SessionPageHandler } from './inspect/resources.js';
export type { ClaimOptions } from './once/created-sessions.js';
export type { SessionTask } from './once/session-task.js';
export { findPatch, type SessionPatch } from './patch/find-patch.js';
export type { SessionPullRequest } from './patch/outputs.js';
export { type FileChange, summarizePatch } from './patch/summarize.js';
export {
  ListActivitiesHandler,
  type ShownSession,
  ShowSessionHandler,
} from './sessions/activities.js';
export { type CreatedSession, CreateSessionHandler } from './sessions/create.js';
export { type FollowedSession, FollowSessionHandler } from './sessions/follow.js';
export {
  type ArchivedSessions,
  ArchiveSessionsHandler,
  DeleteSessionHandler,
  SetArchivedHandler,
} from './sessions/lifecycle.js';
export { ListSessionsHandler } from './sessions/list.js';
export { GetOutputsHandler, type SessionOutputs } from './sessions/outputs.js';
export {
  type BranchEntry,
  type BranchPlan,
  type MergedFilter,
  PlanPruneHandler,
  type PruneEntry,
  type PruneLookups,
  type PrunePlan,
} from './sessions/prune.js';
export { ListSourcesHandler } from './sources/list-sources.js';
export type { Evidence, Outcome, SessionStatus, Status } from './status/derive-status.js';
export type { SessionRow } from './status/session-row.js';
export type { Usage } from './status/usage.js';
export {
  type MonitorData,
  type MonitorEvent,
  MonitorHandler,
  RecentStatusHandler,
} from './watch/monitor.js';
export { type TailData, type TailEvent, TailHandler } from './watch/tail.js';
export type { WaitSummary } from './watch/wait.js';
export { type SessionView, SessionWatcher, type WatcherOptions } from './watch/watcher.js';
