import type { Clock, Environment } from '@jules-kit/core';
import type { RunFolders, Sandbox } from '@jules-kit/sandbox';
import type { AgentSettings } from './settings/schema.js';

/** An agent that is ready to run, from `prepareAgent`. Its settings hold the real key. */
export interface Agent {
  /** For people: `claude 0.117.1`, or the program of a custom command. */
  name: string;
  argv: string[];
  /** What its program must be able to read. */
  mounts: string[];
  settings: AgentSettings;
  /** Set when it runs unconfined on the user's own login: the variables that lead there. */
  loginEnv?: Environment;
}

/** What one turn has spent. */
export interface Usage {
  /** Model requests that the gateway passed on and that were answered with success. */
  requests: number;
  /** Cached input included. */
  inputTokens: number;
  outputTokens: number;
  /** Where the agent reports it. */
  costUsd?: number;
}

export interface TurnLimits {
  timeMs: number;
  requests: number;
  /** Input and output together. */
  tokens?: number;
}

export interface TurnRequest {
  prompt: string;
  /** In `plan` mode the checkout is read-only. */
  mode: 'plan' | 'work';
  /** The same paths for every turn of a session: agents keep their conversations by path. */
  folders: RunFolders;
  /** The conversation to go on with, from an earlier turn's `conversation` event. */
  conversationId?: string;
  /** Goes before the prompt when that conversation cannot be loaded, or none is given. */
  recap?: string;
  /**
   * The sum of `costUsd` over the earlier turns. Agents report the cost of a whole conversation,
   * so without this a turn that goes on with one has no cost.
   */
  earlierCostUsd?: number;
  /** Added to the agent's environment. */
  env?: Record<string, string>;
  limits: TurnLimits;
}

export interface PlanStep {
  title: string;
  description?: string;
}

export type TurnEvent =
  /** The agent's process has been started. */
  | { type: 'started' }
  /** Sent before the prompt is, so that a killed turn can go on. */
  | { type: 'conversation'; id: string }
  /** A whole message. The turn's last one is in its outcome instead. */
  | { type: 'message'; text: string }
  | { type: 'command'; command: string; output: string; exitCode?: number }
  /** Paths are relative to the checkout. */
  | { type: 'edit'; paths: string[] }
  /** Any other use of a tool, such as a read or a search. */
  | { type: 'tool'; title: string }
  /** The agent's checklist, while it works. */
  | { type: 'plan'; steps: PlanStep[] }
  /** Our own words: a refused host, a conversation that could not be loaded, a quoted warning. */
  | { type: 'notice'; text: string }
  /** The totals of this turn so far. */
  | { type: 'usage'; usage: Usage }
  /** The provider refused a request for its rate. The turn may still get through. */
  | { type: 'rate_limited'; retryAfterMs?: number };

/** Why a turn ended. No process of it is left by then. */
export type TurnOutcome =
  /** `text` is the agent's last message. */
  | { type: 'done'; text: string }
  /** How every successful turn in `plan` mode ends, unless the agent asks by elicitation. */
  | { type: 'plan'; text: string; steps: PlanStep[] }
  /** The answer is the next turn's prompt. */
  | { type: 'question'; text: string }
  /** The provider is limiting the rate, or is down. The same turn can go on later. */
  | { type: 'unavailable'; reason: string; rateLimited: boolean; retryAfterMs?: number }
  /** The agent's process died. The same turn can go on. */
  | { type: 'crashed'; reason: string }
  | { type: 'limit'; limit: keyof TurnLimits }
  /**
   * Trying again will not help: a bad key, an unknown model, a refusal. It names the remedy.
   * `blame` says whether another key, or another prompt, might.
   */
  | { type: 'failed'; reason: string; blame?: 'key' | 'prompt' }
  | { type: 'cancelled' };

export interface TurnResult {
  outcome: TurnOutcome;
  usage: Usage;
}

export interface TurnDependencies {
  agent: Agent;
  sandbox: Sandbox;
  /** For waits between requests. Deadlines run on real time. */
  clock?: Clock;
  /** How long the agent may take until it is ready for the prompt. */
  startMs?: number;
  /** How long the model's provider may send nothing. By default, ten minutes. */
  silenceMs?: number | undefined;
}

export interface TurnOptions {
  signal?: AbortSignal;
  onEvent?(this: void, event: TurnEvent): void;
}
