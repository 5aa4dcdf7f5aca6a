import {
  codeForStatus,
  type Clock,
  Deadline,
  headerSecret,
  httpFetch,
  KitError,
  messageOf,
  oneLine,
  redact,
  serviceUrl,
  systemCodeOf,
} from '@jules-kit/core/internal';
import pRetry from 'p-retry';
import * as z from 'zod';

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface Usage {
  promptTokens?: number;
  completionTokens?: number;
  totalTokens?: number;
}

export interface ChatOptions {
  baseUrl: string;
  apiKey?: string | undefined;
  model: string;
  headers?: Record<string, string> | undefined;
  timeoutMs: number;
  clock: Clock;
}

const count = z.number().optional().catch(undefined);
const ReplySchema = z.object({
  choices: z
    .array(
      z.object({
        finish_reason: z.string().nullish(),
        message: z.object({
          content: z
            .union([z.string(), z.array(z.object({ text: z.string().optional() }))])
            .nullish(),
          refusal: z.string().nullish(),
        }),
      }),
    )
    .min(1),
  usage: z
    .object({ prompt_tokens: count, completion_tokens: count, total_tokens: count })
    .nullish(),
});

const MAX_REPLY_BYTES = 8 * 1024 * 1024;
const RETRIES = 2;
const FIRST_DELAY_MS = 1000;
const REFUSABLE = {
  response_format: /response.?format|json.?(?:mode|object)/i,
  temperature: /temperature/i,
};

/** A conversation's requests to an OpenAI-compatible endpoint, and the tokens that they used. */
export class Chat {
  readonly usage: Usage = {};
  readonly #url: URL;
  readonly #tuning = new Map<string, unknown>([
    ['temperature', 0.2],
    ['response_format', { type: 'json_object' }],
  ]);

  constructor(private readonly options: ChatOptions) {
    this.#url = new URL(`${serviceUrl(options.baseUrl, "The planner's address")}/chat/completions`);
  }

  async ask(messages: ChatMessage[], signal?: AbortSignal): Promise<string> {
    const text = await pRetry(() => this.#post(messages, signal), {
      retries: RETRIES,
      minTimeout: 0,
      shouldRetry: async ({ error, attemptNumber }) => {
        const isTransient = error instanceof KitError && error.recoverable && error.status;
        if (isTransient) await this.options.clock.sleep(FIRST_DELAY_MS * attemptNumber, signal);
        return Boolean(isTransient);
      },
    });
    const { choices, usage } = this.#parse(text);
    for (const [name, used] of [
      ['promptTokens', usage?.prompt_tokens],
      ['completionTokens', usage?.completion_tokens],
      ['totalTokens', usage?.total_tokens],
    ] as const) {
      if (used !== undefined) this.usage[name] = (this.usage[name] ?? 0) + used;
    }
    const { content, refusal } = choices[0]?.message ?? {};
    if (refusal) throw new KitError('PLANNER_FAILED', `The model declined: ${oneLine(refusal)}`);
    if (choices[0]?.finish_reason === 'length') {
      throw new KitError('PLANNER_FAILED', "The plan was cut off at the model's output limit.", {
        suggestion: 'Ask for fewer tasks, or use a model with a higher limit.',
      });
    }
    return Array.isArray(content) ? content.map((part) => part.text).join('') : (content ?? '');
  }

  #parse(text: string): z.infer<typeof ReplySchema> {
    try {
      return ReplySchema.parse(JSON.parse(text));
    } catch {
      const message = `${this.#url.host} did not answer with a chat completion: ${this.#quote(text)}`;
      throw new KitError('PLANNER_FAILED', message, {
        suggestion: 'Check LLM_BASE_URL; it usually ends in /v1.',
      });
    }
  }

  async #post(messages: ChatMessage[], signal: AbortSignal | undefined): Promise<string> {
    const body = { model: this.options.model, messages, ...Object.fromEntries(this.#tuning) };
    const { status, text } = await this.#exchange(body, signal);
    if (status < 300) return text;
    if (status === 400 || status === 422) {
      const named = Object.entries(REFUSABLE).filter(([, words]) => words.test(text));
      const dropped = named.filter(([field]) => this.#tuning.delete(field));
      if (dropped.length > 0) return this.#post(messages, signal);
    }
    const code = codeForStatus(status);
    const keyAdvice = this.options.apiKey
      ? "Check the planner's key."
      : 'No key was sent, because none is set for this address. Set LLM_API_KEY with LLM_BASE_URL.';
    const message = `The planner at ${this.#url.host} answered ${status}: ${this.#quote(text)}`;
    throw new KitError(code, message, {
      status,
      recoverable: code === 'RATE_LIMITED' || code === 'SERVER_ERROR',
      suggestion:
        code === 'AUTH_FAILED' ? keyAdvice : 'Check LLM_MODEL and LLM_BASE_URL, or try later.',
    });
  }

  async #exchange(
    body: object,
    signal: AbortSignal | undefined,
  ): Promise<{ status: number; text: string }> {
    const { apiKey, headers, timeoutMs } = this.options;
    const authorization = apiKey && `Bearer ${headerSecret(apiKey, "The planner's key")}`;
    const timeout = new Deadline(timeoutMs, signal);
    try {
      const response = await httpFetch(this.#url.href, {
        method: 'POST',
        headers: {
          ...headers,
          'content-type': 'application/json',
          ...(authorization && { authorization }),
        },
        body: JSON.stringify(body),
        size: MAX_REPLY_BYTES,
        signal: timeout.signal,
      });
      return { status: response.status, text: await response.text() };
    } catch (error) {
      signal?.throwIfAborted();
      const why = timeout.passed ? 'timed out' : (systemCodeOf(error) ?? messageOf(error));
      const message = `No answer from the planner at ${this.#url.host}: ${why}.`;
      throw new KitError(timeout.passed ? 'TIMEOUT' : 'NETWORK_ERROR', message, {
        recoverable: true,
        suggestion: 'Check LLM_BASE_URL and the network. For a slow model, raise LLM_TIMEOUT_MS.',
      });
    } finally {
      timeout.clear();
    }
  }

  #quote(text: string): string {
    return oneLine(redact(text.slice(0, 10_000), [this.options.apiKey]), 400);
  }
}
