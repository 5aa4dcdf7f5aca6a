import { join } from 'node:path';
import { type Clock, toFailure } from '@jules-kit/core/internal';
import { CheckoutMaker } from '@jules-kit/git';
import { ActionsRunner } from '../actions/runner.js';
import { type NewActivity, progress } from '../session/activities.js';
import type {
  DeliveryEnding,
  Effect,
  Obstacle,
  SessionEvent,
  TestEnding,
  TurnEnding,
} from '../session/events.js';
import { type Binding, type NewSession, newSession } from '../session/state.js';
import { isBusy, step } from '../session/step.js';
import type { Setup } from '../setup/setup.js';
import type { Setups } from '../setup/setups.js';
import type { SessionStore } from '../store/session-store.js';
import type { StoredSession } from '../store/stored-session.js';
import { deliver } from '../turn/deliver.js';
import { type Job, obstacleOf, reasonOf, withoutSecrets } from '../turn/job.js';
import { testWork } from '../turn/test-work.js';
import { runLocalTurn, type TurnResult } from '../turn/turn.js';
import { CleanUp } from './clean-up.js';
import { Scheduler } from './scheduler.js';

export interface EngineOptions {
  store: SessionStore;
  setups: Setups;
  cacheFolder: string;
  clock: Clock;
  onError: (error: unknown) => void;
}

/** A session's turn, and the tests and the delivery after it. */
interface Running {
  stop: AbortController;
  abandon: AbortController;
  done: Promise<void>;
}

const WRITE_RETRY_MS = 5000;

/** Takes each session through its states: stores every step, and performs its effects. */
export class Engine {
  readonly scheduler: Scheduler;
  readonly #actions = new ActionsRunner();
  readonly #cleanUp: CleanUp;
  readonly #checkouts: CheckoutMaker;
  readonly #running = new Map<StoredSession, Running>();

  constructor(private readonly options: EngineOptions) {
    const { store, clock, cacheFolder, onError } = options;
    this.#cleanUp = new CleanUp(store, onError);
    this.#checkouts = new CheckoutMaker(join(cacheFolder, 'server', 'mirrors'));
    this.scheduler = new Scheduler(clock, (stored, release) => this.#start(stored, release));
  }

  get isIdle(): boolean {
    return this.#running.size === 0 && this.scheduler.isIdle;
  }

  /** Takes up what an earlier server left unfinished. */
  async resume(): Promise<void> {
    const all = this.options.store.all();
    await this.#cleanUp.afterRestart(all.filter(({ state }) => isBusy(state)));
    for (const stored of all) {
      if (isBusy(stored.state)) this.apply(stored, { type: 'server_restarted' });
      else this.scheduler.update(stored);
    }
  }

  create(fields: Omit<NewSession, 'createdAt'>, prompt: string): StoredSession {
    const { store } = this.options;
    const createdAt = Math.max(this.#micros(), store.newest + 1);
    const stored = store.create(newSession({ ...fields, createdAt }), prompt);
    this.scheduler.update(stored);
    return stored;
  }

  apply(stored: StoredSession, event: SessionEvent): Effect[] {
    const { session, activities, effects } = step(stored.state, event, this.options.clock.now());
    if (session !== stored.state)
      stored.write(session, this.#safe(stored, activities), this.#micros());
    if (effects.includes('stop')) this.#running.get(stored)?.stop.abort();
    if (event.type === 'archived' && !this.#running.has(stored)) this.#cancelJob(stored);
    this.scheduler.update(stored);
    if (effects.includes('remove_checkout')) this.#cleanUp.checkoutOf(stored);
    return effects;
  }

  /** Resolves when the session has no process left. */
  async settled(stored: StoredSession): Promise<void> {
    await this.#running.get(stored)?.done;
  }

  async remove(stored: StoredSession): Promise<void> {
    const { store } = this.options;
    // Archived and out of reach, it is not started again while its turn winds down.
    this.apply(stored, { type: 'archived' });
    store.forget(stored);
    await this.#abandon(stored);
    this.#cleanUp.remove(store.discard(stored));
  }

  /** A command is about to give work with these settings. Its limit on agents now holds. */
  adopt(setup: Setup): Binding {
    const isNews = !setup.hasGivenWork;
    setup.hasGivenWork = true;
    this.scheduler.concurrency.max = setup.settings.maxSessions;
    if (isNews) this.scheduler.retryParked();
    return setup.binding;
  }

  /** Stops every agent. Their turns go on when a server next starts. */
  async close(): Promise<void> {
    this.scheduler.close();
    await Promise.all([...this.#running.keys()].map((stored) => this.#abandon(stored)));
    await this.#cleanUp.settled();
  }

  async #abandon(stored: StoredSession): Promise<void> {
    const running = this.#running.get(stored);
    running?.stop.abort();
    running?.abandon.abort();
    await running?.done;
  }

  /** A job can be at work while its session is queued: after a restart, or in an outage. */
  #cancelJob(stored: StoredSession): void {
    if (!stored.state.dispatched) return;
    this.scheduler.hold(stored);
    this.#track(stored, async ({ stop, abandon }) => {
      const setup = await this.#setupFor(stored);
      const job = setup && this.#jobOf(stored, setup, stop.signal, abandon.signal);
      if (job) await this.#actions.turnOf(job).cancel();
    });
  }

  #start(stored: StoredSession, release: () => void): void {
    this.#track(stored, (controllers) => this.#run(stored, controllers, release), release);
  }

  #track(
    stored: StoredSession,
    work: (controllers: Omit<Running, 'done'>) => Promise<void>,
    release?: () => void,
  ): void {
    const [stop, abandon] = [new AbortController(), new AbortController()];
    const done = work({ stop, abandon })
      .catch(this.options.onError)
      .finally(() => {
        this.#running.delete(stored);
        release?.();
        this.scheduler.finished(stored);
      });
    this.#running.set(stored, { stop, abandon, done });
  }

  async #run(
    stored: StoredSession,
    { stop, abandon }: Omit<Running, 'done'>,
    release: () => void,
  ): Promise<void> {
    const setup = await this.#setupFor(stored);
    if (!setup || stop.signal.aborted) return;
    const job = this.#jobOf(stored, setup, stop.signal, abandon.signal);
    if (stored.state.archived) return this.#actions.turnOf(job).cancel();
    const interrupted = stored.state.taken > 0;
    await this.#applySurely(job, { type: 'turn_started' });
    const isRemote = setup.usesActions || stored.state.dispatched;
    const turn = isRemote
      ? this.#actions.turnOf(job).run(interrupted)
      : runLocalTurn(job, interrupted);
    const { tested, ...result } = await turn.catch(
      (error: unknown): TurnResult => ({
        ending: obstacleOf(error, stop.signal),
        unsaved: stored.state.checkout !== undefined,
      }),
    );
    const ended = { ...result, ending: this.#withAnotherKey(result.ending, job) };
    let effects = await this.#applySurely(job, { type: 'turn_ended', ...ended });
    if (effects.includes('test')) {
      job.record(...(tested?.activities ?? []));
      const test =
        tested?.ending ??
        (await testWork(job).catch((error: unknown) => obstacleOf(error, stop.signal)));
      const ending = this.#withAnotherKey(test, job);
      effects = await this.#applySurely(job, { type: 'test_ended', ending });
    }
    // A delivery runs no agent, and may wait its turn at GitHub.
    release();
    if (!effects.includes('deliver')) return;
    const delivery = await deliver(job).catch((error: unknown) => obstacleOf(error, stop.signal));
    const ending = this.#withAnotherKey(delivery, job);
    await this.#applySurely(job, { type: 'delivery_ended', ending });
  }

  async #setupFor(stored: StoredSession): Promise<Setup | undefined> {
    const { setup: binding, autoPr, choice } = stored.state;
    try {
      const setup = await this.options.setups.usable(binding, autoPr, choice);
      if (setup.id !== binding.id) this.apply(stored, { type: 'setup_changed', id: setup.id });
      return setup;
    } catch (error) {
      if (this.scheduler.park(stored)) {
        const why = `Waiting for a command whose settings can run it. ${reasonOf(toFailure(error))}`;
        stored.record([progress(why)], this.#micros());
      }
      return undefined;
    }
  }

  /** A refused key is no failure while another command has brought one that may work. */
  #withAnotherKey<Ending extends TurnEnding | TestEnding | DeliveryEnding>(
    ending: Ending,
    { stored, setup }: Job,
  ): Ending | Obstacle {
    const blame = ending.type === 'failed' ? ending.blame : undefined;
    const other =
      blame &&
      blame !== 'prompt' &&
      this.options.setups.replacing(setup, blame, stored.state.choice);
    if (!other) return ending;
    this.apply(stored, { type: 'setup_changed', id: other.id });
    return { type: 'interrupted' };
  }

  /**
   * Retries until the event is stored, as on a full disk. Otherwise the session stays in progress.
   */
  async #applySurely({ stored, abandoned }: Job, event: SessionEvent): Promise<Effect[]> {
    for (;;) {
      const { revision } = stored.state;
      try {
        return this.apply(stored, event);
      } catch (error) {
        this.options.onError(error);
        if (stored.state.revision !== revision) return [];
        await this.options.clock.sleep(WRITE_RETRY_MS, abandoned);
      }
    }
  }

  #jobOf(stored: StoredSession, setup: Setup, signal: AbortSignal, abandoned: AbortSignal): Job {
    const { clock, cacheFolder } = this.options;
    return {
      stored,
      setup,
      clock,
      cacheFolder,
      signal,
      abandoned,
      checkouts: this.#checkouts,
      emit: (event) => void this.apply(stored, event),
      record: (...activities) => stored.record(this.#safe(stored, activities), this.#micros()),
      removeCheckout: () => this.#cleanUp.checkoutOf(stored),
      onRateLimit: () => this.scheduler.rateLimited(),
    };
  }

  #safe({ state }: StoredSession, activities: NewActivity[]): NewActivity[] {
    const secrets = this.options.setups.get(state.setup.id)?.secrets;
    // A client finds its own message again by its exact text.
    const isOwn = activities.some(({ body }) => body.userMessaged);
    return secrets && !isOwn ? withoutSecrets(activities, secrets) : activities;
  }

  #micros(): number {
    return Math.round(this.options.clock.now()) * 1000;
  }
}
