import {
  attempt,
  clip,
  type Failure,
  invalid,
  MAX_TIMER_MS,
  nearest,
  oneLine,
  redact,
  redactValues,
  toFailure,
  validate,
} from '@jules-kit/core';
import { readArguments } from './arguments.js';
import { listingOf, type ToolListing } from './listing.js';
import { Replies } from './replies.js';
import { type Call, type Tool, type ToolResult, WORK_BUDGET_MS } from './tool.js';

export interface ServerDefinition {
  name: string;
  version: string;
  instructions: string;
  tools: Tool[];
  /** Credentials to keep out of every reply. Read at each call, so the set may grow. */
  secrets?: Iterable<string>;
}

export interface ToolReply {
  /** The envelope as JSON. */
  text: string;
  isError: boolean;
}

const TIME_LIMIT_MS = WORK_BUDGET_MS + 8000;
const MAX_ERROR_CHARACTERS = 2000;

const OUT_OF_TIME: Failure = {
  code: 'TIMEOUT',
  message: 'The call was stopped before a host would drop it.',
  recoverable: true,
  suggestion: 'Call again: what has been read or started so far is remembered.',
};

function errorJson(failure: Failure): object {
  const fallback =
    failure.code === 'VALIDATION'
      ? "Correct the arguments to match the tool's schema, and call again."
      : failure.recoverable
        ? 'Try again shortly.'
        : 'Repeating the call will not help. Tell the user what happened.';
  const message = redact(clip(failure.message, MAX_ERROR_CHARACTERS));
  return { ...failure, message, name: failure.code, recovery_hint: failure.suggestion ?? fallback };
}

/** Lists and calls tools, knowing nothing of the protocol. Every outcome is an envelope. */
export class Toolbox {
  readonly listings: ToolListing[];
  readonly #replies = new Replies();

  constructor(private readonly definition: ServerDefinition) {
    this.listings = definition.tools.map(listingOf);
  }

  async call(name: string, given: Record<string, unknown>, call: Call): Promise<ToolReply> {
    const envelope = await this.#envelope(name, given, call).catch((error: unknown) => ({
      success: false,
      error: errorJson(toFailure(error)),
    }));
    const text = redactValues(JSON.stringify(envelope), this.definition.secrets ?? []);
    return { text, isError: !envelope.success };
  }

  async #envelope(
    name: string,
    given: Record<string, unknown>,
    call: Call,
  ): Promise<{ success: boolean }> {
    const index = this.listings.findIndex((listing) => listing.name === name);
    const [tool, listing] = [this.definition.tools[index], this.listings[index]];
    if (!tool || !listing) {
      const similar = nearest(
        name,
        this.listings.map((known) => known.name),
      );
      throw invalid(
        `There is no tool "${oneLine(name, 60)}".`,
        similar ? `Did you mean ${similar}?` : 'See tools/list.',
      );
    }
    const { cursor, ...args } = readArguments(given, listing.inputSchema);
    if (cursor !== undefined) return { success: true, ...this.#replies.next(cursor) };

    const result = await runInTime(tool, validate(tool.input, args), call);
    return {
      success: result.success,
      ...(!result.success && { error: errorJson(result.error) }),
      ...(result.data && this.#replies.first(result.data)),
    };
  }
}

async function runInTime(
  tool: Tool,
  args: Record<string, unknown>,
  call: Call,
): Promise<ToolResult> {
  const limit = new AbortController();
  const limitMs = Math.min(MAX_TIMER_MS, TIME_LIMIT_MS + Math.max(0, tool.extraMs?.(args) ?? 0));
  const timer = setTimeout(() => limit.abort(), limitMs);
  const signal = AbortSignal.any([call.signal, limit.signal]);
  const outcome = await attempt(() => tool.run(args, { ...call, signal }));
  clearTimeout(timer);
  const result = outcome.success ? outcome.data : outcome;
  const ranOut = !result.success && limit.signal.aborted && result.error.code === 'ABORTED';
  return ranOut ? { success: false, error: OUT_OF_TIME } : result;
}
