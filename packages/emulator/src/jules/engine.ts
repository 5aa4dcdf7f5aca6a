import type { Pulls } from '../github/pulls.js';
import type { Context } from '../settings.js';
import { AgentRun } from './agent-run.js';
import { defaultScript } from './default-agent.js';
import { Schedule } from './schedule.js';
import type { Agent, Script } from './script.js';
import type { Session } from './session.js';
import { type NewSession, Sessions } from './sessions.js';
import { Workspace } from './workspace.js';

/** The sessions, and the agent that works on them. */
export class Engine {
  readonly sessions: Sessions;
  readonly schedule: Schedule<Session>;
  private readonly runs = new WeakMap<Session, AgentRun>();

  constructor(
    private readonly context: Context,
    private readonly pulls: Pulls,
    public agent?: Agent,
  ) {
    this.sessions = new Sessions(context);
    this.schedule = new Schedule(context.now);
  }

  start(spec: NewSession, script?: Script): Session {
    const session = this.sessions.add(spec);
    this.runOf(session, script).start();
    return session;
  }

  /** A seeded session gets its run, and so its script, only when something happens to it. */
  runOf(session: Session, script = session.givenScript): AgentRun {
    let run = this.runs.get(session);
    if (!run) {
      session.script = script ?? this.agent?.(session.task) ?? defaultScript(session.task);
      run = new AgentRun(
        this.context,
        this.schedule,
        session,
        new Workspace(this.context, session, this.pulls),
      );
      this.runs.set(session, run);
    }
    return run;
  }

  delete(session: Session): void {
    this.schedule.cancel(session);
    this.sessions.delete(session.id);
  }
}
