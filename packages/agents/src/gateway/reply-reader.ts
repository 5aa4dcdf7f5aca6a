import { parseJson } from '@jules-kit/core/internal';
import { createParser } from 'eventsource-parser';
import { numberAt, valueAt } from '../fields.js';
import type { Upstream } from '../providers.js';
import { type Problem, problemOfEvent } from './problems.js';

const MAX_EVENT_CHARACTERS = 4 * 1024 * 1024;

// The names of Messages, Responses, Chat Completions and Gemini. Only Messages counts its cache apart.
const INPUT_FIELDS = [
  'input_tokens',
  'cache_creation_input_tokens',
  'cache_read_input_tokens',
  'prompt_tokens',
  'promptTokenCount',
  'toolUsePromptTokenCount',
];
const OUTPUT_FIELDS = [
  'output_tokens',
  'completion_tokens',
  'candidatesTokenCount',
  'thoughtsTokenCount',
];

/** Reads the token counts and any error from a reply that is being relayed, streamed or whole. */
export class ReplyReader {
  problem: Problem | undefined;
  readonly #counts = new Map<string, number>();
  readonly #decoder = new TextDecoder();
  readonly #upstream: Upstream;
  readonly #streamed: boolean;
  #whole = '';
  #oversized = false;
  readonly #events = createParser({
    maxBufferSize: MAX_EVENT_CHARACTERS,
    onEvent: ({ data }) => this.#read(data),
    onError: ({ type }) => {
      this.#oversized ||= type === 'max-buffer-size-exceeded';
    },
  });

  constructor(contentType: string | null, upstream: Upstream) {
    this.#streamed = /event-stream/i.test(contentType ?? '');
    this.#upstream = upstream;
  }

  push(chunk: Uint8Array): void {
    const text = this.#decoder.decode(chunk, { stream: true });
    if (!this.#streamed) {
      if (this.#whole.length < MAX_EVENT_CHARACTERS) this.#whole += text;
      return;
    }
    if (this.#oversized) this.#events.reset();
    this.#oversized = false;
    this.#events.feed(text);
  }

  end(): { inputTokens: number; outputTokens: number } {
    if (this.#streamed) this.push(Buffer.from('\n\n'));
    else this.#read(this.#whole);
    const sum = (fields: string[]): number =>
      fields.reduce((total, field) => total + (this.#counts.get(field) ?? 0), 0);
    return { inputTokens: sum(INPUT_FIELDS), outputTokens: sum(OUTPUT_FIELDS) };
  }

  #read(json: string): void {
    // Most events are a few letters of text, and need no parsing.
    if (!/"(?:usage|error)/.test(json)) return;
    for (const event of [parseJson(json)].flat()) {
      this.problem ??= problemOfEvent(event, this.#upstream);
      const usage =
        valueAt(event, 'usage') ??
        valueAt(event, 'usageMetadata') ??
        valueAt(event, 'message', 'usage') ??
        valueAt(event, 'response', 'usage');
      // Each count is a total so far, not an addition.
      for (const field of [...INPUT_FIELDS, ...OUTPUT_FIELDS]) {
        const count = Math.max(numberAt(usage, field) ?? 0, this.#counts.get(field) ?? 0);
        if (Number.isSafeInteger(count)) this.#counts.set(field, count);
      }
    }
  }
}
