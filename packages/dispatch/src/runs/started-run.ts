/** The reply to a request to start a run in the background. */
export interface StartedRun {
  runId: string;
  /** False if a process was at work on the run already, and no other was added. */
  started: boolean;
  warnings: string[];
}
