// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { checkTarget } from './batch/preview.js';
export { summarize } from './batch/results.js';
export { BatchInputSchema, DispatchInputSchema } from './batch/schema.js';
export { Engine, type EngineTask, GRACE_POLLS, type Stages } from './engine/engine.js';
export { NO_RULES } from './engine/events.js';
export { EngineOptionsSchema, MillisecondsSchema } from './engine/options.js';
export { isTransient, Outages, throwIfFatal } from './engine/outages.js';
export {
  attemptOf,
  awaitsVerdict,
  holdsSlot,
  isEdited,
  isIn,
  isOver,
  TaskRecordSchema,
  withPhase,
} from './engine/record.js';
export { SESSION_CANCELLED, sessionEvent } from './engine/session-event.js';
export { CLAIMED_ELSEWHERE, step } from './engine/step.js';
export { isBatchName, isRunId } from './ledger/batches.js';
export { AutoPlanSchema } from './planner/auto.js';
export { PlannedSchema, PlanTasksInputSchema } from './planner/plan-tasks.js';
export { approveWaitingPlans } from './runs/approve.js';
export {
  CancelRunInputSchema,
  currentRecord,
  isSuperseded,
  recordPoll,
  RetryInputSchema,
} from './runs/control.js';
export { expandBatches, ListBatchesInputSchema } from './runs/history.js';
export { findTask, RecordedRun, type RecordedTask } from './runs/recorded-run.js';
export { RunNameSchema, RunReportInputSchema } from './runs/report-handler.js';
export { runReport } from './runs/report.js';
export { runTasksOf, storeRunTasks } from './runs/run-tasks.js';
export type { StartedRun } from './runs/started-run.js';
export { pullNumberOf, taskReport } from './runs/task-report.js';
export { countsText, effortText, runSections } from './runs/text.js';
export { WhyInputSchema } from './runs/why.js';
export { checkDependencies } from './tasks/dependencies.js';
export { fingerprintsOf, sessionTaskOf } from './tasks/identity.js';
export { taskFileJsonSchema } from './tasks/json-schema.js';
export { NO_SOURCE, TASK_LIMITS, TaskFormatSchema } from './tasks/schema.js';
