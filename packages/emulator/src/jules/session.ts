import type { Repository } from '../git/repository.js';
import type { Pull } from '../github/pulls.js';
import { hexId } from '../ids.js';
import type { Context } from '../settings.js';
import type {
  Activity,
  ActivitySeed,
  ChangeSet,
  SessionOutput,
  SessionState,
  SourceContext,
} from './resources.js';
import type { Script, Task } from './script.js';
import { formatTime, nextTime, seededTime, toMillis } from './time.js';

export interface SessionSpec {
  id: string;
  created: bigint;
  prompt: string;
  title: string;
  repository?: Repository;
  sourceContext?: SourceContext;
  requirePlanApproval: boolean;
  autoPr: boolean;
}

export interface TimedActivity {
  time: bigint;
  activity: Activity;
}

/** The live record of a session. */
export class Session {
  state: SessionState = 'QUEUED';
  archived = false;
  /** Seeded sessions are there at once; the others lag as the settings say. */
  seeded = false;
  script: Script = {};
  /** Takes the place of what the agent would choose. */
  givenScript?: Script;
  baseCommitId?: string;
  /** The cumulative patch. */
  patch?: string;
  /** Whether the outputs show the patch, which they do once a turn has completed. */
  delivered = false;
  pull?: Pull;
  /** When the pull request was opened, unless it was seeded. */
  pullOpenedAt?: number;
  /** Replaces the outputs that follow from `patch` and `pull`. */
  givenOutputs?: SessionOutput[];
  /** How many turns of work have ended. */
  turns = 0;
  /** What the user has sent, oldest first. */
  readonly messages: string[] = [];
  /** Makes the seeded activities when they are first needed. */
  history?: () => ActivitySeed[];
  private updated: bigint;
  private readonly log: TimedActivity[] = [];

  constructor(
    private readonly context: Context,
    readonly spec: SessionSpec,
  ) {
    this.updated = spec.created;
  }

  get id(): string {
    return this.spec.id;
  }

  get name(): string {
    return `sessions/${this.id}`;
  }

  get url(): string {
    return `https://jules.google.com/session/${this.id}`;
  }

  get prompt(): string {
    return this.spec.prompt;
  }

  get title(): string {
    return this.spec.title;
  }

  get task(): Task {
    const { id, prompt, title, repository, sourceContext } = this.spec;
    const branch = sourceContext?.githubRepoContext?.startingBranch;
    return { id, prompt, title, repo: repository?.fullName, source: sourceContext?.source, branch };
  }

  /** Waiting for a person counts; being paused, ended or archived does not. */
  get holdsSlot(): boolean {
    return !this.archived && !['COMPLETED', 'FAILED', 'PAUSED'].includes(this.state);
  }

  get timeline(): TimedActivity[] {
    const { history } = this;
    this.history = undefined;
    for (const seed of history?.() ?? []) this.append(seed, toMillis(this.spec.created));
    return this.log;
  }

  get activities(): Activity[] {
    return this.timeline.map((entry) => entry.activity);
  }

  get changeSet(): ChangeSet | undefined {
    if (!this.patch) return undefined;
    const gitPatch = { unidiffPatch: this.patch, baseCommitId: this.baseCommitId };
    return { source: this.spec.sourceContext?.source, gitPatch };
  }

  get outputs(): SessionOutput[] {
    return this.givenOutputs ?? [...this.changeOutput(), ...this.pullOutput()];
  }

  isYoungerThan(ms: number): boolean {
    return !this.seeded && this.context.now() < toMillis(this.spec.created) + ms;
  }

  setState(state: SessionState, at = this.context.now()): void {
    this.state = state;
    this.updated = nextTime(at, this.updated, 'micro');
  }

  append(seed: ActivitySeed, at = this.context.now()): Activity {
    const log = this.timeline;
    const byUser = Boolean(seed.userMessaged ?? seed.planApproved);
    const last = log.at(-1)?.time ?? this.spec.created;
    const time =
      seed.createTime === undefined
        ? nextTime(at, last, seed.userMessaged ? 'nano' : 'micro')
        : seededTime(seed.createTime);
    const hex = hexId(`${this.id}/${log.length}`, 32);
    const step = Number.parseInt(hex.slice(0, 12), 16);
    const id = seed.id ?? (byUser ? `task-${this.id}-activity-step-${step}` : hex);
    const activity: Activity = {
      name: `${this.name}/activities/${id}`,
      originator: byUser ? 'user' : 'agent',
      ...seed,
      createTime: typeof seed.createTime === 'string' ? seed.createTime : formatTime(time),
      id,
    };
    log.splice(log.findLastIndex((entry) => entry.time <= time) + 1, 0, { time, activity });
    return activity;
  }

  /** The session as the API gives it. Undefined fields are those that proto3 JSON omits. */
  toResource(): Record<string, unknown> {
    const { outputs } = this;
    return {
      name: this.name,
      title: this.title || undefined,
      createTime: formatTime(this.spec.created),
      updateTime: formatTime(this.updated),
      state: this.state === 'STATE_UNSPECIFIED' ? undefined : this.state,
      sourceContext: this.spec.sourceContext,
      prompt: this.prompt,
      url: this.url,
      outputs: outputs.length > 0 ? outputs : undefined,
      archived: this.archived || undefined,
      usage: this.usage(),
      id: this.id,
    };
  }

  private usage(): object | undefined {
    const { turns } = this;
    if (!this.context.settings.usage || turns === 0) return undefined;
    return {
      requests: turns,
      inputTokens: turns * 12_000,
      outputTokens: turns * 500,
      costUsd: turns / 20,
    };
  }

  private changeOutput(): SessionOutput[] {
    const { changeSet } = this;
    if (!changeSet || !this.delivered || this.context.settings.emptyOutputs) return [];
    const gitPatch = { ...changeSet.gitPatch, suggestedCommitMessage: this.title || undefined };
    return [{ changeSet: { ...changeSet, gitPatch } }];
  }

  private pullOutput(): SessionOutput[] {
    const { pull, pullOpenedAt = -Infinity } = this;
    if (!pull || this.context.now() < pullOpenedAt + this.context.settings.pullRequestLagMs)
      return [];
    const { url, title, body, baseRef, headRef } = pull;
    return [{ pullRequest: { url, title, description: body || undefined, baseRef, headRef } }];
  }
}
