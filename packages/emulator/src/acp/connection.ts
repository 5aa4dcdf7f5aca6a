import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { messageOf } from '../errors.js';

export const ERROR_CODES = {
  parse: -32700,
  noSuchMethod: -32601,
  badParams: -32602,
  internal: -32603,
  notFound: -32002,
} as const;

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** Handlers by method name. Each declares the parameters that it reads. */
export type Methods = Record<string, (params: never) => unknown>;

interface Message {
  id?: string | number | null;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string };
}

/** JSON-RPC, a message a line. It uses no ACP library, so that it can catch a client's mistakes. */
export class Connection {
  private readonly waiting = new Map<Message['id'], (reply: Message) => void>();
  private requests = 0;

  constructor(private readonly output: Writable) {}

  /** Resolves when the input ends. */
  async serve(input: Readable, methods: Methods): Promise<void> {
    for await (const line of createInterface({ input })) {
      if (line.trim()) void this.receive(line, methods);
    }
  }

  notify(method: string, params: object): void {
    this.send({ method, params });
  }

  request(method: string, params: object): Promise<unknown> {
    const id = ++this.requests;
    this.send({ id, method, params });
    return new Promise((resolve, reject) => {
      this.waiting.set(id, ({ result, error }) =>
        error ? reject(new RpcError(error.code, error.message)) : resolve(result),
      );
    });
  }

  private async receive(line: string, methods: Methods): Promise<void> {
    let message: Message;
    try {
      message = { ...(JSON.parse(line) as Message) };
    } catch {
      return this.send({ id: null, error: { code: ERROR_CODES.parse, message: 'Parse error' } });
    }
    const { id, method, params = {} } = message;
    if (method === undefined) {
      this.waiting.get(id)?.(message);
      return void this.waiting.delete(id);
    }
    try {
      const handler = Object.hasOwn(methods, method) ? methods[method] : undefined;
      if (!handler) throw new RpcError(ERROR_CODES.noSuchMethod, `Method not found: ${method}`);
      const result = (await handler(params as never)) ?? {};
      if (id !== undefined) this.send({ id, result });
    } catch (error) {
      const code = error instanceof RpcError ? error.code : ERROR_CODES.internal;
      if (id !== undefined) this.send({ id, error: { code, message: messageOf(error) } });
    }
  }

  private send(message: Message): void {
    this.output.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}
