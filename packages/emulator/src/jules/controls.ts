import type { Repositories } from '../git/repositories.js';
import type { Pull } from '../github/pulls.js';
import type { Context } from '../settings.js';
import type { Engine } from './engine.js';
import { generateHistory } from './history.js';
import type { Activity, ActivitySeed, SessionOutput, SessionState } from './resources.js';
import type { Agent, FollowUp, Script } from './script.js';
import type { Session } from './session.js';
import type { NewSession } from './sessions.js';
import { seededTime, toMillis } from './time.js';

export interface TaskSeed {
  id?: string;
  prompt?: string;
  title?: string;
  /** `owner/name`. Without it the session has no repository. */
  repo?: string;
  branch?: string;
  requirePlanApproval?: boolean;
  autoPr?: boolean;
  /** Takes the place of what the agent would choose. */
  script?: Script;
}

export interface SessionSeed extends TaskSeed {
  /** Default `COMPLETED`. */
  state?: SessionState;
  archived?: boolean;
  /** RFC 3339, or milliseconds since 1970. */
  createTime?: string | number;
  patch?: string;
  baseCommitId?: string;
  /** A pull request for the outputs to name. */
  pull?: Pull;
  /** Replaces the outputs that follow from `patch` and `pull`. */
  outputs?: SessionOutput[];
  /** The log, or how many activities to generate. Default: a few that fit the state. */
  activities?: ActivitySeed[] | number;
  /** The time between generated activities, when their number is given. Default 20,000. */
  activityGapMs?: number;
}

type SessionRef = Session | string;

/** Shortens the span, so that no generated activity is in the future. */
function timingOf(start: number, span: number, now: number): { start: number; end: number } {
  return { start, end: Math.max(start, Math.min(start + span, now)) };
}

/** Seeds, inspects and changes the simulated Jules. */
export class JulesControls {
  constructor(
    private readonly context: Context,
    private readonly engine: Engine,
    private readonly repositories: Repositories,
  ) {}

  setAgent(agent: Agent | undefined): void {
    this.engine.agent = agent;
  }

  /** Every session, archived ones too, oldest first. */
  sessions(): Session[] {
    return this.engine.sessions.newestFirst().toReversed();
  }

  session(ref: SessionRef): Session {
    if (typeof ref !== 'string') return ref;
    const session = this.engine.sessions.find(ref.replace('sessions/', ''));
    if (!session) throw new Error(`The emulator has no session ${ref}.`);
    return session;
  }

  /** A session that stays as given until it gets a message or an approval. Runs no git. */
  addSession(seed: SessionSeed = {}): Session {
    const { state = 'COMPLETED', activities, activityGapMs = 20_000 } = seed;
    const count = typeof activities === 'number' ? activities : undefined;
    const span = (count ?? 0) * activityGapMs;
    const createTime = seed.createTime ?? (span ? this.context.now() - span : undefined);
    const created = createTime === undefined ? undefined : seededTime(createTime);
    const repo = seed.repo ?? seed.pull?.repository.fullName;
    const branch = seed.branch ?? seed.pull?.baseRef;
    const session = this.engine.sessions.add({
      ...this.specOf({ ...seed, repo, branch }),
      created,
    });
    session.seeded = true;
    session.state = state;
    session.archived = seed.archived ?? false;
    session.patch = seed.patch;
    session.delivered = state === 'COMPLETED';
    session.baseCommitId = seed.baseCommitId ?? seed.pull?.baseSha;
    session.pull = seed.pull;
    session.givenOutputs = seed.outputs;
    session.givenScript = seed.script;
    const { id, changeSet } = session;
    const timing =
      span && created ? timingOf(toMillis(created), span, this.context.now()) : undefined;
    session.history = () =>
      Array.isArray(activities)
        ? activities
        : generateHistory({ id, state, changeSet, count, timing });
    return session;
  }

  /** Starts a session that follows the clock, as one made through the API does. */
  startSession(seed: TaskSeed = {}): Session {
    return this.engine.start(this.specOf(seed), seed.script);
  }

  /** Starts a session and runs it at once, with real commits, to its end or its first wait. */
  runSession(seed: TaskSeed = {}): Promise<Session> {
    const session = this.startSession(seed);
    session.seeded = true;
    return this.finish(session);
  }

  /** Runs the work under way to its end or its next wait, whatever the clock says. */
  async finish(ref: SessionRef): Promise<Session> {
    const session = this.session(ref);
    await this.engine.runOf(session).finish();
    return session;
  }

  /** Makes the agent take a turn now, unasked. */
  act(ref: SessionRef, turn: FollowUp): Promise<Session> {
    this.engine.runOf(this.session(ref)).startTurn(turn);
    return this.finish(ref);
  }

  addActivity(ref: SessionRef, activity: ActivitySeed): Activity {
    return this.session(ref).append(activity);
  }

  /** Adds no activity, and drops the work that was under way. */
  setState(ref: SessionRef, state: SessionState): void {
    const session = this.session(ref);
    this.engine.runOf(session).force(state);
    if (state === 'COMPLETED') session.delivered = true;
  }

  setOutputs(ref: SessionRef, outputs: SessionOutput[] | undefined): void {
    this.session(ref).givenOutputs = outputs;
  }

  private specOf(seed: TaskSeed): NewSession {
    const repository = seed.repo === undefined ? undefined : this.repositories.get(seed.repo);
    return {
      id: seed.id,
      prompt: seed.prompt ?? seed.title ?? 'Improve the code',
      title: seed.title,
      repository,
      sourceContext: repository && {
        source: repository.source,
        githubRepoContext: { startingBranch: seed.branch ?? repository.defaultBranch },
      },
      requirePlanApproval: seed.requirePlanApproval ?? false,
      autoPr: seed.autoPr ?? false,
    };
  }
}
