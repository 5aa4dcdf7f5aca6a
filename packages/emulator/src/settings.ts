/** Switches that `emulator.configure()` can change at any time. `Infinity` means never. */
export interface Settings {
  /** Real delay before each Jules or GitHub API request is handled. */
  latencyMs: number;
  /** Real delay before each git request is handled. */
  gitLatencyMs: number;
  /** Compress API replies for clients that accept gzip. */
  gzip: boolean;
  /** How long a new session stays `QUEUED`. */
  queuedMs: number;
  /** How long a turn of work takes, unless its script says otherwise. */
  workMs: number;
  /** How long the old state still shows after a message or an approval. */
  stateLagMs: number;
  /** How long after creation a session's activities answer 404. */
  activityLagMs: number;
  /** How long a plan waits for approval before the session turns `COMPLETED`. */
  planLapseMs: number;
  /** Let an approval restart a session whose plan has lapsed. Otherwise it does nothing. */
  approveLapsedPlans: boolean;
  /** How long a question waits for an answer before the session turns `COMPLETED`. */
  questionLapseMs: number;
  /** How long after `COMPLETED` the pull request appears in the outputs. */
  pullRequestLagMs: number;
  /** How long a new session is missing from the list. */
  listLagMs: number;
  /** Unfinished, unarchived sessions at which creating is refused. */
  concurrentLimit: number;
  /** Sessions created in the last 24 hours at which creating is refused. */
  dailyLimit: number;
  /** Answer 400 to any `fields=` mask. */
  refuseMasks: boolean;
  /** Answer 400 to any activity filter. */
  refuseTimeFilter: boolean;
  /** Only the first change set of a turn holds the patch; later ones are empty. */
  patchless: boolean;
  /** Leave the change set out of the outputs, so that only activities hold the patch. */
  emptyOutputs: boolean;
  /** Offer `merge-base`. Without it no session ever pushes a merge commit, as Jules never did. */
  mergeBase: boolean;
  /** Offer `request-id`: a create or message with a known `Idempotency-Key` is not done again. */
  requestIds: boolean;
  /** Offer `usage`, with made-up figures for each turn. */
  usage: boolean;
  /** Reads of a pull request that give `mergeable: null` after its head or base moves. */
  mergeableNullReads: number;
  /** How many of the next merges are refused with "Base branch was modified". */
  baseModifiedMerges: number;
  /** Reads of an asynchronous merge that give `pending`. */
  asyncMergePendingReads: number;
  /** GitHub requests allowed in an hour. */
  githubRateLimit: number;
  /** Run workflows, whose shell steps are not confined. Off, dispatched jobs stay queued. */
  runWorkflows: boolean;
  /** Actions jobs that run at once. */
  jobLimit: number;
  /** How long a new workflow run is missing from lists. */
  runListLagMs: number;
}

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  latencyMs: 0,
  gitLatencyMs: 0,
  gzip: true,
  queuedMs: 20,
  workMs: 100,
  stateLagMs: 30,
  activityLagMs: 30,
  planLapseMs: 3_600_000,
  approveLapsedPlans: false,
  questionLapseMs: Infinity,
  pullRequestLagMs: 0,
  listLagMs: 0,
  concurrentLimit: Infinity,
  dailyLimit: Infinity,
  refuseMasks: false,
  refuseTimeFilter: false,
  patchless: false,
  emptyOutputs: false,
  mergeBase: true,
  requestIds: false,
  usage: false,
  mergeableNullReads: 1,
  baseModifiedMerges: 0,
  asyncMergePendingReads: 1,
  githubRateLimit: 5000,
  runWorkflows: false,
  jobLimit: 20,
  runListLagMs: 0,
};

/** What every part of one emulator shares. */
export interface Context {
  settings: Settings;
  now: () => number;
  /** The server's origin. */
  url: string;
}

export function applySettings(settings: Settings, changes: Partial<Settings>): void {
  for (const [name, value] of Object.entries(changes)) {
    if (!(name in DEFAULT_SETTINGS)) throw new Error(`The emulator has no setting "${name}".`);
    if (value !== undefined) Object.assign(settings, { [name]: value });
  }
}
