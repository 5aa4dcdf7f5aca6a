import { hexId } from '../ids.js';
import type { Settings, Context } from '../settings.js';
import { completionEvent, planEvent, progressEvent } from './events.js';
import type { ChangeSet, SessionState } from './resources.js';
import type { Schedule } from './schedule.js';
import type { FollowUp } from './script.js';
import type { Session } from './session.js';
import type { Workspace } from './workspace.js';

type Delay = Extract<keyof Settings, `${string}Ms`>;

/** The agent at work on one session. */
export class AgentRun {
  /** What it waits for. This outlasts the state, which may lapse to `COMPLETED`. */
  private waiting?: { for: 'approval' | 'answer'; turn: FollowUp };
  private busy = false;
  private readonly queuedTurns: FollowUp[] = [];
  private followUps = 0;
  private resume?: () => void;

  constructor(
    private readonly context: Context,
    private readonly schedule: Schedule<Session>,
    private readonly session: Session,
    private readonly workspace: Workspace,
  ) {
    this.deriveWaiting();
  }

  start(): void {
    this.busy = true;
    this.after('queuedMs', this.context.now(), async (at) => {
      if (!(await this.workspace.clone())) {
        return this.fail('Jules encountered an error when cloning the repo.', at);
      }
      this.plan(at);
      const { script, spec } = this.session;
      if (spec.requirePlanApproval) return this.wait('approval', script, at);
      this.recordApproval(at);
      this.work(script, at);
    });
  }

  /** Sets a state from outside, and drops whatever was under way. */
  force(state: SessionState): void {
    this.schedule.cancel(this.session);
    this.resume = undefined;
    this.session.setState(state);
    this.busy = false;
    this.queuedTurns.length = 0;
    this.deriveWaiting();
  }

  /** Runs what is under way to its end or to its next wait, whatever the clock says. */
  finish(): Promise<void> {
    return this.schedule.runNow(this.session, () => this.busy);
  }

  approve(): void {
    if (this.waiting?.for !== 'approval') return;
    if (this.session.state === 'COMPLETED' && !this.context.settings.approveLapsedPlans) return;
    this.recordApproval(this.context.now());
    this.startTurn(this.waiting.turn);
  }

  message(text: string, mergeBase = false): void {
    const { session, waiting } = this;
    session.messages.push(text);
    session.append({ userMessaged: { userMessage: text } });
    this.workspace.mergeRequested ||= mergeBase;
    if (waiting?.for === 'answer') return this.startTurn(waiting.turn);
    if (waiting) {
      return this.after('stateLagMs', this.context.now(), (at) => {
        this.plan(at);
        this.wait('approval', waiting.turn, at);
      });
    }
    const { onMessage } = session.script;
    const count = ++this.followUps;
    this.startTurn((typeof onMessage === 'function' ? onMessage(text, count) : onMessage) ?? {});
  }

  /** Starts a turn, after the one that is under way. */
  startTurn(turn: FollowUp): void {
    if (turn.ignore) return;
    if (this.busy) return void this.queuedTurns.push(turn);
    this.busy = true;
    this.waiting = undefined;
    this.after('stateLagMs', this.context.now(), (at) => {
      if (turn !== this.session.script && this.session.messages.length > 0) {
        this.session.append({ agentMessaged: { agentMessage: 'Understood. I am on it.' } }, at);
      }
      this.work(turn, at);
    });
  }

  archive(): void {
    const { session } = this;
    if (session.archived) return;
    const { state, holdsSlot } = session;
    const restart = this.schedule.suspend(session);
    this.resume = () => {
      if (session.state === 'PAUSED') session.setState(state);
      restart();
    };
    if (holdsSlot) session.setState('PAUSED');
    session.archived = true;
  }

  unarchive(): void {
    this.session.archived = false;
    this.resume?.();
    this.resume = undefined;
  }

  private deriveWaiting(): void {
    const { state, script, activities } = this.session;
    const unapproved =
      activities.some((activity) => activity.planGenerated) &&
      activities.every((activity) => !activity.planApproved && !activity.sessionCompleted);
    this.waiting = undefined;
    if (state === 'AWAITING_PLAN_APPROVAL' || (state === 'COMPLETED' && unapproved)) {
      this.waiting = { for: 'approval', turn: script };
    } else if (state === 'AWAITING_USER_FEEDBACK') {
      this.waiting = { for: 'answer', turn: { ...script, question: undefined } };
    }
  }

  private after(
    delay: Delay | (() => number),
    since: number,
    step: (at: number) => void | Promise<void>,
  ): void {
    const length = typeof delay === 'function' ? delay : () => this.context.settings[delay];
    // A message can restart an archived session; what was paused is then out of date.
    this.resume = undefined;
    this.schedule.set(this.session, since, length, async (at) => {
      try {
        await step(at);
      } catch (error) {
        this.fail(`The emulator's script failed: ${String(error)}`, at);
      }
    });
  }

  private plan(at: number): void {
    const id = hexId(`plan ${this.session.id}/${this.session.timeline.length}`, 32);
    this.session.append(planEvent(id, this.session.script.plan), at);
  }

  private recordApproval(at: number): void {
    const latest = this.session.activities.findLast((activity) => activity.planGenerated);
    this.session.append({ planApproved: { planId: latest?.planGenerated?.plan?.id } }, at);
  }

  private wait(need: 'approval' | 'answer', turn: FollowUp, at: number): void {
    const forPlan = need === 'approval';
    this.busy = false;
    this.waiting = { for: need, turn };
    this.session.setState(forPlan ? 'AWAITING_PLAN_APPROVAL' : 'AWAITING_USER_FEEDBACK', at);
    this.after(forPlan ? 'planLapseMs' : 'questionLapseMs', at, (lapsed) =>
      this.session.setState('COMPLETED', lapsed),
    );
  }

  private work(turn: FollowUp, at: number): void {
    const { session } = this;
    if (turn.question) {
      session.append({ agentMessaged: { agentMessage: turn.question } }, at);
      return this.wait('answer', { ...turn, question: undefined }, at);
    }
    session.setState('IN_PROGRESS', at);
    session.append(progressEvent('Reading the code'), at);
    const length = (): number => turn.takesMs ?? this.context.settings.workMs;
    this.after(length, at, (end) => this.endTurn(turn, end));
  }

  private async endTurn(turn: FollowUp, at: number): Promise<void> {
    const { session } = this;
    session.turns++;
    await this.workspace.edit(turn);
    const { changeSet } = session;
    const repeated = (patchless: ChangeSet): ChangeSet | undefined =>
      changeSet && this.context.settings.patchless ? patchless : changeSet;
    if (changeSet) {
      session.append(progressEvent('Edited the files', changeSet), at);
      session.append(
        progressEvent(undefined, repeated({ source: changeSet.source, gitPatch: {} })),
        at,
      );
    }
    if (turn.fail) return this.fail(turn.fail, at);
    if (turn.stall) return this.startNextTurn(at);

    await this.workspace.publish(at);
    const summary = turn.summary ?? (changeSet ? 'The change is ready.' : 'No change was needed.');
    session.append(
      progressEvent(summary, repeated({ source: changeSet?.source, gitPatch: {} })),
      at,
    );
    const gitPatch = { suggestedCommitMessage: session.title };
    session.append(completionEvent(repeated({ gitPatch })), at);
    session.delivered = true;
    session.setState('COMPLETED', at);
    this.startNextTurn(at);
  }

  private fail(reason: string | true, at: number): void {
    if (reason !== true) this.session.append({ sessionFailed: { reason } }, at);
    this.session.setState('FAILED', at);
    this.startNextTurn(at);
  }

  private startNextTurn(at: number): void {
    const next = this.queuedTurns.shift();
    this.busy = next !== undefined;
    if (next) this.work(next, at);
  }
}
