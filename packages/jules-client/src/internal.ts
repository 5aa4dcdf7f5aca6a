// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { activityText } from './activities/describe.js';
export { DEFAULT_JULES_BASE_URL } from './api/address.js';
export { FEATURES_HEADER, REQUEST_ID_HEADER } from './api/features.js';
export { withoutPatches } from './api/masks.js';
export {
  ActivitySchema,
  type ChangeSet,
  SESSION_STATES,
  SessionSchema,
  SourceSchema,
} from './api/resources.js';
export { parseSessionId, SessionIdSchema } from './api/session-id.js';
export { millisOf, nanosOf } from './api/timestamps.js';
export { SessionInputSchema } from './client-handler.js';
export { SendMessageInputSchema } from './control/send-message.js';
export { InteractInputSchema } from './inspect/interact.js';
export { latestPlan } from './inspect/plan.js';
export {
  ActivityPageInputSchema,
  GetSessionInputSchema,
  SessionPageInputSchema,
} from './inspect/resources.js';
export {
  findReference,
  findReferenceComment,
  referenceComment,
  referenceText,
  type TaskReference,
  withoutReferences,
} from './once/reference.js';
export {
  AutoModeSchema,
  buildSessionRequest,
  PromptSchema,
  SessionTaskSchema,
  type Target,
} from './once/session-task.js';
export { pullRequestOf, pullRequestsOf } from './patch/outputs.js';
export { ListActivitiesInputSchema, ShowSessionInputSchema } from './sessions/activities.js';
export { ListSessionsInputSchema } from './sessions/list.js';
export { requirePatch } from './sessions/outputs.js';
export { PruneInputSchema } from './sessions/prune.js';
export { inRepository, sessionRepository } from './sessions/select.js';
export { ListSourcesInputSchema } from './sources/list-sources.js';
export { branchesOf, sourceNameOf, startingBranchOf } from './sources/resolver.js';
export { claimedStatus, isFinished, needsPerson } from './status/derive-status.js';
export { totalUsage, usageOf, usageText } from './status/usage.js';
export { IntervalSchema, MonitorInputSchema, RecentStatusInputSchema } from './watch/monitor.js';
export { TailInputSchema } from './watch/tail.js';
export { waitForSessions } from './watch/wait.js';
