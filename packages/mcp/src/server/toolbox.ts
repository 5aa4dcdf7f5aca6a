import {
  clip,
  digest,
  type Failure,
  invalid,
  nearest,
  oneLine,
  redact,
  redactValues,
  toFailure,
  validate,
} from '@jules-kit/core/internal';
import { readArguments } from './arguments.js';
import { Jobs } from './jobs.js';
import { listingOf, type ToolListing } from './listing.js';
import { Replies } from './replies.js';
import { type Call, type Tool, WORK_BUDGET_MS } from './tool.js';

export interface ServerDefinition {
  name: string;
  version: string;
  instructions: string;
  tools: Tool[];
  /** For each tool that this server could have but does not: how the user turns it on. */
  absent?: Record<string, string>;
  /** Credentials to keep out of every reply. Read at each call, so the set may grow. */
  secrets?: Iterable<string>;
  /** How long a call may go without a reply. Default 53 s. */
  timeLimitMs?: number;
}

export interface ToolReply {
  /** The envelope as JSON. */
  text: string;
  isError: boolean;
}

const TIME_LIMIT_MS = WORK_BUDGET_MS + 8000;
// A read's result expires soon, before it is stale. A write's is kept, so it is not repeated.
const READ_KEPT_MS = 60_000;
const WRITE_KEPT_MS = 24 * 3_600_000;
const MAX_ERROR_CHARACTERS = 2000;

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
  readonly #jobs = new Jobs();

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

  close(): Promise<void> {
    return this.#jobs.close();
  }

  async #envelope(
    name: string,
    given: Record<string, unknown>,
    call: Call,
  ): Promise<{ success: boolean }> {
    const index = this.listings.findIndex((listing) => listing.name === name);
    const [tool, listing] = [this.definition.tools[index], this.listings[index]];
    if (!tool || !listing) {
      const { absent = {} } = this.definition;
      if (Object.hasOwn(absent, name))
        throw invalid(`${name} is not turned on here.`, absent[name]);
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

    const input = validate(tool.input, args);
    const { timeLimitMs = TIME_LIMIT_MS } = this.definition;
    const limitMs = timeLimitMs + Math.max(0, tool.extraMs?.(input) ?? 0);
    const result = await this.#jobs.run(digest(name, input), (job) => tool.run(input, job), call, {
      limitMs,
      keptMs: tool.keptMs ?? (tool.effect === 'reads' ? READ_KEPT_MS : WRITE_KEPT_MS),
      unfinished: tool.unfinished,
      outlivesCall: tool.outlivesCall,
    });
    return {
      success: result.success,
      ...(!result.success && { error: errorJson(result.error) }),
      ...(result.data && this.#replies.first(result.data)),
    };
  }
}
