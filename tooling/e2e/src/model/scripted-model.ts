import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { parseJson } from '@jules-kit/core/internal';
import { encodeReply, type ModelReply } from './apis.js';
import { callOf, type ModelStep } from './steps.js';

export interface ModelScript {
  /** Words of a prompt. The newest script whose words are anywhere in a conversation answers it. */
  when: string;
  /** A function makes its step from the request's body. */
  steps?: (ModelStep | ((body: string) => ModelStep))[];
  /** The text that ends the turn. */
  say: string;
}

export interface ModelCall {
  method: string;
  /** With its query. */
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface ModelFailure {
  status: number;
  /** JSON, or the text to send. */
  body?: object | string;
  headers?: Record<string, string>;
  /** How many requests fail. Without it, all do. */
  times?: number;
  only?(this: void, call: ModelCall): boolean;
}

export interface ScriptedModel {
  /** For `JULES_AGENT_BASE_URL`. */
  url: string;
  calls: ModelCall[];
  script(script: ModelScript): void;
  fail(failure: ModelFailure): void;
  close(): void;
}

function send(response: ServerResponse, { status, headers, body }: ModelFailure): void {
  const content = body ?? { error: { code: status, message: `Scripted error ${status}` } };
  response
    .writeHead(status, { 'content-type': 'application/json', ...headers })
    .end(typeof content === 'string' ? content : JSON.stringify(content));
}

/** Gemini CLI asks which model to use, and asks again until the answer is JSON. */
function sideAnswer(body: string): string {
  const choice = { complexity_reasoning: 'Scripted', complexity_score: 90 };
  return body.includes('"responseMimeType":"application/json"')
    ? JSON.stringify(choice)
    : 'A title';
}

/**
 * A model on loopback that follows scripts, in the Messages, Responses, Chat Completions and
 * Gemini APIs. It reads its place in a script from the conversation, so sessions can share it.
 * OpenCode drops the ids of calls in the Gemini API, so a script for that pair can have no steps.
 */
export async function startScriptedModel(): Promise<ScriptedModel> {
  const calls: ModelCall[] = [];
  const scripts: ModelScript[] = [];
  const failures: ModelFailure[] = [];
  const hung = new Set<string>();

  function nextReply(body: string, tools: string): ModelReply | undefined {
    const index = scripts.findLastIndex(({ when }) =>
      body.includes(JSON.stringify(when).slice(1, -1)),
    );
    const script = scripts[index];
    if (!script) return { text: 'No script matches this conversation.' };
    for (const [position, given] of (script.steps ?? []).entries()) {
      const id = `call_${index}_${position}_end`;
      if (body.includes(id) || hung.has(id)) continue;
      const step = typeof given === 'function' ? given(body) : given;
      if ('hang' in step) {
        hung.add(id);
        step.hang();
        return undefined;
      }
      const call = callOf(step, (tool) => tools.includes(`"name":"${tool}"`));
      if (call) return { id, ...call };
    }
    return { text: script.say };
  }

  function answer(call: ModelCall, response: ServerResponse): void {
    const failure = failures.find(({ times, only }) => times !== 0 && (only?.(call) ?? true));
    if (failure) {
      if (failure.times) failure.times -= 1;
      return send(response, failure);
    }
    const [path = ''] = call.path.split('?');
    const json = (parseJson(call.body) ?? {}) as {
      tools?: unknown[];
      input?: { tools?: unknown[] }[];
      stream?: boolean;
      text?: { format?: unknown };
    };
    const tools = json.tools ?? [json.input ?? []].flat().flatMap((item) => item.tools ?? []);
    // Agents also ask for titles and the like: without tools, or in a fixed format.
    const isSide = tools.length === 0 || json.text?.format;
    const reply = isSide
      ? { text: sideAnswer(call.body) }
      : nextReply(call.body, JSON.stringify(tools));
    if (!reply) return;
    const encoded = encodeReply(path, json.stream ?? path.includes(':stream'), reply);
    if (!encoded) return send(response, { status: 200, body: { data: [], input_tokens: 1 } });
    response.writeHead(200, { 'content-type': encoded.type }).end(encoded.body);
  }

  const server = createServer((request, response) => {
    const { method = '', url: path = '', headers } = request;
    readText(request).then(
      (body) => {
        const call = { method, path, headers, body };
        calls.push(call);
        answer(call, response);
      },
      () => response.destroy(),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    script: (script) => scripts.push(script),
    fail: (failure) => failures.push({ ...failure }),
    close: () => server.close().closeAllConnections(),
  };
}
