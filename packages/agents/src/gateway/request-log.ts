import { clip, parseJson } from '@jules-kit/core/internal';
import { listAt, textAt } from '../fields.js';
import type { TurnOutcome } from '../types.js';
import type { Route } from './routes.js';

/** What distinguishes the turn's conversation from a side request, such as one for a title. */
export interface Purpose {
  model: string;
  /** It offers the model tools, and does not ask for an answer in a fixed form. */
  agentic: boolean;
}

// Both count failures in a row.
const MAX_FAILURES = 3;
/** An agent may drop one feature after another until a server accepts its request. */
const MAX_REFUSALS = 10;
const MAX_MODEL_LENGTH = 200;

export function purposeOf(route: Route, body: Buffer): Purpose {
  const json = parseJson(body.toString());
  const tools = [
    ...listAt(json, 'tools'),
    // Codex gives its newer models their tools as an item of the input.
    ...listAt(json, 'input').flatMap((item) => listAt(item, 'tools')),
  ];
  return {
    model: clip(route.model ?? textAt(json, 'model') ?? '', MAX_MODEL_LENGTH),
    agentic: tools.length > 0 && textAt(json, 'text', 'format', 'type') !== 'json_schema',
  };
}

/** Decides which failed requests fail the turn. Those of side requests do not. */
export class RequestLog {
  /** Set while the conversation's last request has failed. */
  failure: TurnOutcome | undefined;
  readonly #workingModels = new Set<string>();
  #failures = 0;
  #sawAgentic = false;

  began({ agentic }: Purpose): void {
    if (!agentic || this.#sawAgentic) return;
    this.#sawAgentic = true;
    this.#clear();
  }

  succeeded({ agentic, model }: Purpose): void {
    if (agentic) this.#workingModels.add(model);
    if (agentic || !this.#sawAgentic) this.#clear();
  }

  /** Whether the turn should end now. `final` says that a retry by the agent cannot help. */
  failed({ agentic, model }: Purpose, outcome: TurnOutcome, final: boolean): boolean {
    if (!agentic && this.#sawAgentic) return false;
    this.failure = outcome;
    this.#failures += 1;
    // Until an agent has offered tools, any request may yet turn out to be a side request.
    if (!agentic) return this.#failures >= MAX_FAILURES;
    // Only a subagent may be using a new model, and the conversation can go on without it.
    const isMain = this.#workingModels.size === 0 || this.#workingModels.has(model);
    if (final && isMain) return true;
    return this.#failures >= (outcome.type === 'unavailable' ? MAX_FAILURES : MAX_REFUSALS);
  }

  #clear(): void {
    this.failure = undefined;
    this.#failures = 0;
  }
}
