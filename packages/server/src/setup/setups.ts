import { isDeepStrictEqual } from 'node:util';
import { type AgentChoice, attempt, invalid, isKitError, KitError } from '@jules-kit/core/internal';
import type { Binding } from '../session/state.js';
import type { CheckedSettings } from './settings.js';
import { likeness, Setup } from './setup.js';
import { missingLogin } from './sources.js';

/**
 * The settings of each command that has connected. A session runs with those of the command that
 * gave it work, so reading it from another terminal changes neither its agent nor its limits.
 */
export class Setups {
  /** The one that connected last comes last. */
  readonly #byId = new Map<string, Setup>();

  constructor(private readonly cacheFolder: string) {}

  add(settings: CheckedSettings): Setup {
    const made = new Setup(settings, this.cacheFolder);
    const setup = this.#byId.get(made.id) ?? made;
    this.#byId.delete(setup.id);
    this.#byId.set(setup.id, setup);
    return setup;
  }

  get(id: string): Setup | undefined {
    return (
      this.#byId.get(id) ??
      this.#newestFirst()
        .map(({ chosen }) => chosen.get(id))
        .find(Boolean)
    );
  }

  /** The same agent and sandbox, with another key in place of the one that was refused. */
  replacing(setup: Setup, refused: 'key' | 'login', choice?: AgentChoice): Setup | undefined {
    const secretOf = ({ settings }: Setup): unknown =>
      refused === 'key' ? settings.agent.apiKey : settings.github.credentials;
    const others = this.#newestFirst(choice).filter((other) => likeness(other.id, setup.id) > 0);
    for (const other of others)
      if (isDeepStrictEqual(secretOf(other), secretOf(setup))) other.refused.add(refused);
    return others.find((other) => secretOf(other) && other.refused.size === 0);
  }

  /**
   * After a restart a session's own settings may be gone. Those of any command with the same agent
   * and sandbox stand in. Others do only once they have been given work, and never to unconfine it.
   */
  async usable(
    { id, confined }: Binding,
    needsLogin: boolean,
    choice?: AgentChoice,
  ): Promise<Setup> {
    const mayStandIn = (setup: Setup): boolean =>
      likeness(setup.id, id) > 0 || (setup.hasGivenWork && (setup.binding.confined || !confined));
    const rank = (setup: Setup): number =>
      2 * likeness(setup.id, id) + Number(setup.settings.agent.apiKey !== undefined);
    const candidates = this.#newestFirst(choice)
      .filter(mayStandIn)
      .sort((a, b) => rank(b) - rank(a));
    const problems: KitError[] = [];
    for (const setup of candidates) {
      const ready = await attempt(() => setup.check());
      if (!ready.success) problems.push(KitError.from(ready.error));
      else if (needsLogin && !setup.github.hasCredentials) problems.push(missingLogin());
      else return setup;
    }
    throw (
      problems[0] ??
      invalid(
        'It was started with another agent, model or sandbox.',
        'Send it a message to go on with yours.',
      )
    );
  }

  /** Those that can run the choice, each as it would run it. */
  #newestFirst(choice?: AgentChoice): Setup[] {
    return [...this.#byId.values()].reverse().flatMap((setup) => {
      try {
        return [setup.choosing(choice)];
      } catch (error) {
        if (isKitError(error)) return [];
        throw error;
      }
    });
  }
}
