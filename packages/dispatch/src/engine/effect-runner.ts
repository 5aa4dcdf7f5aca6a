import { oneLine, toFailure } from '@jules-kit/core/internal';
import type { Engine, EngineParts, EngineTask } from './engine.js';
import type { TaskEffect, TaskEvent } from './events.js';
import { throwIfFatal } from './outages.js';
import type { PeopleRelay } from './people.js';
import { attemptOf } from './record.js';

/** A task cannot go on without these. If any other fails, that is only a warning. */
const ESSENTIAL: TaskEffect['type'][] = ['repair', 'review', 'restart'];

/**
 * Starts each effect once while the task's state requires it, and applies its result as an event.
 */
export class EffectRunner {
  readonly #begun = new Map<EngineTask, Map<string, AbortController | undefined>>();

  constructor(
    private readonly engine: Engine,
    private readonly relay: PeopleRelay,
    private readonly parts: Pick<EngineParts, 'stages' | 'warn'>,
  ) {}

  update(task: EngineTask, effects: TaskEffect[]): void {
    const { signal } = this.engine;
    const before = this.#begun.get(task) ?? new Map<string, AbortController | undefined>();
    const begun = new Map(effects.map(({ key }) => [key, before.get(key)]));
    this.#begun.set(task, begun);
    for (const [key, withdraw] of before) if (!begun.has(key)) withdraw?.abort();
    for (const effect of effects.filter(({ key }) => !before.has(key))) {
      // Only a question can be cancelled. Any other effect may be half done.
      const withdraw = effect.type === 'ask' ? new AbortController() : undefined;
      begun.set(effect.key, withdraw);
      this.#begin(task, effect, withdraw ? AbortSignal.any([signal, withdraw.signal]) : signal);
    }
  }

  #begin(task: EngineTask, effect: TaskEffect, signal: AbortSignal): void {
    const { engine } = this;
    const { stages, warn } = this.parts;
    const { key: attempt, session } = attemptOf(task.record);
    const work =
      'need' in effect || effect.type === 'announce_failure'
        ? this.relay.workFor(effect, engine.reportOf(task))
        : stages && (() => stages.perform(task, effect, signal));
    if (!work) return;
    engine.spawn(async () => {
      let event: TaskEvent | undefined;
      try {
        // The task may be cancelled while an outage is waited out.
        const unlessCancelled = async (): Promise<TaskEvent | undefined> =>
          this.#begun.get(task)?.has(effect.key) ? work(signal) : undefined;
        event = await engine.outages.waitOut(effect.key, unlessCancelled, signal);
      } catch (error) {
        if (signal.aborted) return;
        const failure = toFailure(error);
        const isEssential = ESSENTIAL.includes(effect.type);
        // Ctrl-C at a prompt reaches only the prompt.
        if (isEssential || failure.code === 'ABORTED') throwIfFatal(failure);
        warn?.(`${oneLine(task.id ?? task.title, 60)}: ${failure.message}`);
        if (isEssential) event = { type: 'effect_failed', why: failure.message };
      }
      // Its state lags after a write, and a person may have written too.
      if (session) engine.watcher.forget(session.id);
      if (event) engine.apply(task, { attempt, ...event });
    });
  }
}
