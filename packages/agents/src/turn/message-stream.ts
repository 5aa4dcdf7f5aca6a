import type { Readable } from 'node:stream';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import { formatBytes, parseJson } from '@jules-kit/core/internal';
import type { SandboxProcess } from '@jules-kit/sandbox';
import { textAt, valueAt } from '../fields.js';

const MAX_LINE_BYTES = 8 * 1024 * 1024;
const MAX_UNREAD_BYTES = 16 * 1024 * 1024;
const NEWLINE = 0x0a;

export interface StreamListeners {
  onUpdate(update: unknown): void;
  onOversizedUpdate(): void;
  /** The agent broke the protocol in a way that leaves nothing to wait for. */
  onViolation(what: string): void;
}

/** Of a line over the limit, only its start is given. */
async function* linesOf(stream: Readable): AsyncGenerator<{ text: string; whole: boolean }> {
  let parts: Buffer[] = [];
  let size = 0;
  for await (let chunk of stream as AsyncIterable<Buffer>) {
    while (chunk.length > 0) {
      const end = chunk.indexOf(NEWLINE);
      const part = end < 0 ? chunk : chunk.subarray(0, end);
      const wasWhole = size <= MAX_LINE_BYTES;
      size += part.length;
      if (wasWhole) parts.push(part);
      if (wasWhole && size > MAX_LINE_BYTES) {
        yield { text: Buffer.concat(parts.splice(0), 200).toString(), whole: false };
      }
      if (end < 0) break;
      const line = size <= MAX_LINE_BYTES ? Buffer.concat(parts).toString() : undefined;
      [parts, size, chunk] = [[], 0, chunk.subarray(end + 1)];
      if (line) yield { text: line, whole: true };
    }
  }
}

/**
 * The agent's stdio as a stream of messages. The SDK's own reads ahead without a bound and prints
 * what it cannot parse, so it gets only requests and awaited answers, one at a time.
 */
export function messageStream(
  { stdin, stdout }: SandboxProcess,
  listeners: StreamListeners,
): Stream {
  const awaited = new Set<unknown>();

  async function* messages(): AsyncGenerator<AnyMessage> {
    for await (const { text, whole } of linesOf(stdout)) {
      if (!whole) {
        if (text.includes('"session/update"')) listeners.onOversizedUpdate();
        else listeners.onViolation(`sent a message of over ${formatBytes(MAX_LINE_BYTES)}`);
        continue;
      }
      // Some agents also log to stdout, and not always in whole lines.
      const start = text.search(/\{\s*"/);
      const message = start < 0 ? undefined : parseJson(text.slice(start));
      const [method, id] = [textAt(message, 'method'), valueAt(message, 'id')];
      if (method === 'session/update') listeners.onUpdate(valueAt(message, 'params', 'update'));
      else if (method ? id !== undefined : awaited.delete(id)) yield message as AnyMessage;
    }
  }

  const incoming = messages();
  // An agent that has gone is noticed by its exit.
  stdin.on('error', () => {});
  return {
    readable: new ReadableStream(
      {
        pull: async (controller) => {
          const { done, value } = await incoming.next();
          if (done) controller.close();
          else controller.enqueue(value);
        },
      },
      { highWaterMark: 0 },
    ),
    writable: new WritableStream({
      write: (message) => {
        if ('method' in message && 'id' in message) awaited.add(message.id);
        if (stdin.writableLength > MAX_UNREAD_BYTES) listeners.onViolation('reads no answers');
        else if (stdin.writable) stdin.write(`${JSON.stringify(message)}\n`);
      },
    }),
  };
}
