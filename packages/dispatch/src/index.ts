export { type DispatchData, DispatchHandler } from './batch/dispatch.js';
export { type PreviewData, PreviewHandler, type PreviewResult } from './batch/preview.js';
export type { DispatchEvent, DispatchResult, DispatchSummary } from './batch/results.js';
export type { DispatchInput } from './batch/schema.js';
export type {
  HoldPolicy,
  LandingEffect,
  PeopleEffect,
  Rules,
  TaskEffect,
  TaskEvent,
  TaskHold,
} from './engine/events.js';
export type { Problem } from './engine/outages.js';
export type { Answer, Notice, People, PersonRequest } from './engine/people.js';
export type { Need, Phase, TaskRecord } from './engine/record.js';
export type { Batch, Batches, BatchRequest } from './ledger/batches.js';
export { type Changes, Journal, type JournalOptions } from './ledger/journal.js';
export { Ledger } from './ledger/ledger.js';
export type { Effect, Once, Performed, Receipt } from './ledger/once.js';
export { type AutoData, type AutoEvent, AutoHandler, type AutoOptions } from './planner/auto.js';
export {
  type Planned,
  type PlannerOptions,
  PlanTasksHandler,
  type PlanTasksInput,
  type Provider,
} from './planner/plan-tasks.js';
export {
  type CancelRunData,
  CancelRunHandler,
  CancelTasksHandler,
  type RetryData,
  type Dequeuer,
  RetryHandler,
  type RetryInput,
} from './runs/control.js';
export { type BatchRow, ListBatchesHandler } from './runs/history.js';
export type { RecordedReport } from './runs/recorded-run.js';
export { RunReportHandler } from './runs/report-handler.js';
export type { RunReport } from './runs/report.js';
export { Run, type SavedCall, type TimedEntry } from './runs/run.js';
export type { TaskName, TaskReport, TaskState } from './runs/task-report.js';
export { type AnyReport, runMarkdown, runSummary } from './runs/text.js';
export { type TimelineEntry, type WhyData, WhyHandler } from './runs/why.js';
export type { RulesReader } from './start/prompt-rules.js';
export { QuotaGate, type QuotaOptions } from './start/quota-gate.js';
export { type StartOptions, type StartOutcome, TaskStarter } from './start/starter.js';
export type { TaskDefaults } from './tasks/identity.js';
export {
  formatTasks,
  type LoadOptions,
  loadTasks,
  type ParseOptions,
  parseTasks,
  visibleText,
} from './tasks/load.js';
export { type LoadedTask, type Task, type TaskFormat, TaskSchema } from './tasks/schema.js';
