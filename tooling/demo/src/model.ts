import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import type { Emulator } from '@jules-kit/emulator';
import { CONFLICTING } from './shop.js';

export interface Model {
  url: string;
  /** Every prompt that an agent was given. */
  prompts: string[];
  close(): void;
}

/** A fake model. It only delays replies, so that conflicting tasks always finish in the same order. */
export async function startModel(emulator: Emulator): Promise<Model> {
  const prompts: string[] = [];
  const conflicting = Object.keys(CONFLICTING);
  const mayContinue = (prompt: string): boolean => {
    const place = conflicting.findIndex((words) => prompt.startsWith(words));
    if (place < 0) return true;
    const allStarted = conflicting.every((words) => prompts.some((each) => each.startsWith(words)));
    return allStarted && emulator.github.pulls('acme/shop').length >= place;
  };
  const answer = async (request: IncomingMessage): Promise<string> => {
    const { messages } = (await json(request)) as { messages: [{ content: string }] };
    const [{ content }] = messages;
    prompts.push(content);
    while (server.listening && !mayContinue(content)) await setTimeout(20);
    return JSON.stringify({ choices: [{ message: { content: 'Go on.' } }] });
  };
  const server = createServer((request, response) => {
    answer(request).then(
      (body) => response.setHeader('content-type', 'application/json').end(body),
      () => response.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    prompts,
    close: () => server.close().closeAllConnections(),
  };
}
