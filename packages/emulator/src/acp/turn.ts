import type { Conversation, Store } from './store.js';
import type { CommandResult, Tools } from './tools.js';

/** One prompt, and the means to answer it. */
export interface AgentTurn {
  prompt: string;
  /** The earlier prompts of this conversation, oldest first. */
  history: string[];
  cwd: string;
  /** The checkout cannot be written, or the agent is in its plan mode. */
  readOnly: boolean;
  conversation: Conversation;
  store: Store;
  tools: Tools;
  /** Aborts when the client cancels the turn. */
  signal: AbortSignal;
  say(this: void, text: string): void;
  showPlan(this: void, steps: string[]): void;
  /** Resolves to the answer, if one is given. Absent where the client takes no forms. */
  elicit?: ((question: string) => Promise<string | undefined>) | undefined;
}

/** What the default export of a script for `jules-emulator-agent` is called with. */
export interface ScriptedTurn
  extends Pick<AgentTurn, 'prompt' | 'history' | 'cwd' | 'readOnly' | 'say'> {
  run(this: void, command: string): Promise<CommandResult>;
  /** `null` deletes the file. */
  write(this: void, path: string, content: string | Uint8Array | null): void;
}

export type TurnHandler = (turn: AgentTurn) => Promise<void>;
