import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toFailure } from '@jules-kit/core/internal';
import { REPOSITORY_ROOT, tempFolder } from '@jules-kit/e2e';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hideKey } from '../../../../packages/agents/src/gateway/hide-key.js';
import { ReplyReader } from '../../../../packages/agents/src/gateway/reply-reader.js';
import { encrypt } from '../../../../packages/server/src/actions/envelope.js';
import { readRequest, readResult } from '../../../../packages/server/src/actions/protocol.js';
import { ActivityLog } from '../../../../packages/server/src/store/activity-log.js';
import { SessionStore } from '../../../../packages/server/src/store/session-store.js';
import { damaged, mutated, RUNS } from './mutations.js';

const FIXTURES = join(REPOSITORY_ROOT, 'packages/server/test/fixtures/format-1/sessions');
const [ID] = readdirSync(FIXTURES).sort();
const SESSION = JSON.parse(readFileSync(join(FIXTURES, ID, 'session.json'), 'utf8'));

function split(bytes, cuts) {
  const ends = [...cuts.map((cut) => cut % (bytes.length + 1)), bytes.length].sort((a, b) => a - b);
  return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
}
const cuts = fc.array(fc.nat());

describe('the gateway', () => {
  const upstream = { provider: 'openai', baseUrl: 'http://127.0.0.1:1', keyVariables: [] } as const;
  function usageOf(type, chunks) {
    const reader = new ReplyReader(type, upstream);
    for (const chunk of chunks) reader.push(chunk);
    return reader.end();
  }
  const EVENTS = {
    messages: (input, output) => [
      { message: { usage: { input_tokens: input, output_tokens: 0 } } },
      { usage: { output_tokens: output } },
    ],
    responses: (input, output) => [
      { response: { usage: { input_tokens: input, output_tokens: output } } },
    ],
    chat: (input, output) => [{ usage: { prompt_tokens: input, completion_tokens: output } }],
    gemini: (input, output) => [
      { usageMetadata: { promptTokenCount: input } },
      { usageMetadata: { promptTokenCount: input, candidatesTokenCount: output } },
    ],
  };
  const api = fc.constantFrom(...Object.values(EVENTS));

  it('reads the same usage from a stream however it is split, whatever the model writes', () => {
    const words = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constant('\n\ndata: {"usage":{"prompt_tokens":99999999999}}\n\n'),
    );
    const lineEnd = fc.constantFrom('\n', '\r\n', '\r');
    const property = fc.property(
      fc.record({ api, input: fc.nat(), output: fc.nat(), words, lineEnd, cuts }),
      (given) => {
        const events = [{ text: given.words }, ...given.api(given.input, given.output)];
        const stream = events.map((event) => `data: ${JSON.stringify(event)}`);
        const bytes = Buffer.from(stream.join(given.lineEnd.repeat(2)));
        expect(usageOf('text/event-stream', split(bytes, given.cuts))).toEqual({
          inputTokens: given.input,
          outputTokens: given.output,
        });
      },
    );
    fc.assert(property, RUNS);
  });

  it('reads counts that a session can store from any reply', () => {
    const huge = { usage: { input_tokens: 1e308, prompt_tokens: 1e308, error: { code: 1 } } };
    const reply = fc.oneof(
      api.chain((events) => mutated(events(5, 7))),
      mutated(huge),
    );
    const property = fc.property(reply, fc.boolean(), (value, isStream) => {
      const text = JSON.stringify(value) ?? '';
      const counts = isStream
        ? usageOf('text/event-stream', [Buffer.from(`data: ${text}`)])
        : usageOf('application/json', [Buffer.from(text)]);
      for (const count of Object.values(counts))
        expect([Number.isFinite(count * 1e6), count >= 0]).toEqual([true, true]);
    });
    fc.assert(property, RUNS);
  });

  it('takes out the key and nothing else, however a reply is split', () => {
    const key = 'made-up-model-key-made';
    const parts = fc.array(fc.oneof(fc.constantFrom(key, 'made-up-', 'é'), fc.string()));
    const property = fc.asyncProperty(parts, cuts, async (words, at) => {
      const text = words.join(' ');
      const chunks = (async function* () {
        yield* split(Buffer.from(text), at);
      })();
      const passed: Buffer[] = [];
      for await (const chunk of hideKey(chunks, key)) passed.push(chunk);
      expect(Buffer.concat(passed).toString()).toBe(text.replaceAll(key, '[REDACTED]'));
    });
    return fc.assert(property, RUNS);
  });
});

describe("a job's messages", () => {
  const key = 'a1'.repeat(32);
  const bundle = Buffer.from(`# v2 git bundle\n-${'a'.repeat(40)}\n${'b'.repeat(40)} HEAD\n\nPACK`);
  const MESSAGES = {
    request: {
      format: 1,
      session: SESSION,
      prompt: 'Go',
      interrupted: false,
      identity: { name: 'Test', email: 'test@example.test' },
      agent: { agent: 'claude' },
      needsBaseUrl: false,
    },
    result: {
      format: 1,
      ending: { type: 'plan', planId: 'p', steps: [{ title: 'Do it' }], text: '' },
      activities: [{ body: { originator: 'agent', agentMessaged: { agentMessage: 'Hello' } } }],
      usage: SESSION.usage,
      test: { ending: { type: 'tests_passed' }, activities: [] },
    },
  };
  const READERS = { request: readRequest, result: readResult };
  const seal = (kind, message, more = {}) =>
    encrypt(kind, { 'turn.json': Buffer.from(JSON.stringify(message) ?? ''), ...more }, key);
  function outcomeOf(kind, envelope) {
    try {
      READERS[kind](envelope, key);
      return 'read';
    } catch (error) {
      return toFailure(error).code;
    }
  }

  it.each(['request', 'result'])('a %s is read, or refused as invalid', (kind) => {
    const work = fc.option(damaged(bundle), { nil: undefined, freq: 2 });
    const seen = new Set();
    const property = fc.property(mutated(MESSAGES[kind]), work, (message, bytes) => {
      const outcome = outcomeOf(kind, seal(kind, message, { 'work.bundle': bytes }));
      expect(['read', 'VALIDATION', 'BAD_BUNDLE']).toContain(outcome);
      seen.add(outcome);
    });
    fc.assert(property, RUNS);
    expect(seen.size).toBe(3);
  });

  it('any damage on the way is seen', () => {
    const whole = seal('result', MESSAGES.result);
    const property = fc.property(damaged(whole), (bytes) => {
      expect(outcomeOf('result', bytes)).toBe(bytes.equals(whole) ? 'read' : 'VALIDATION');
    });
    fc.assert(property, RUNS);
  });
});

describe('a stored session', () => {
  it('opens or is named as damaged, and costs no other session', () => {
    const folder = tempFolder();
    cpSync(FIXTURES, join(folder, 'sessions'), { recursive: true });
    const others = readdirSync(FIXTURES).filter((id) => id !== ID);
    const path = join(folder, 'sessions', ID, 'session.json');
    const content = fc.oneof(
      mutated(SESSION)
        .filter((value) => !(Number(value?.format) > 1))
        .map((value) => Buffer.from(JSON.stringify(value) ?? '')),
      damaged(readFileSync(path)).filter((bytes) => !/"format":(?!1,)/.test(bytes.toString())),
    );
    const property = fc.property(content, (bytes) => {
      writeFileSync(path, bytes);
      const store = new SessionStore(folder);
      expect(others.map((id) => store.get(id)?.state.id)).toEqual(others);
      expect(store.damaged.length + Number(store.get(ID) !== undefined)).toBe(1);
      expect(readFileSync(path).equals(bytes)).toBe(true);
    });
    fc.assert(property, RUNS);
  });

  it('keeps every whole activity, whatever lies between them', () => {
    const path = join(tempFolder(), 'activities.jsonl');
    const lineOf = (time) => ({ time, revision: 1, body: { originator: 'system' } });
    const debris = fc.oneof(
      fc.uint8Array().map((bytes) => Buffer.from(bytes)),
      fc.json().map((text) => Buffer.from(text)),
      fc
        .constantFrom('{"time":1}', '{"time":null,"revision":1,"body":{}}')
        .map((text) => Buffer.from(text)),
    );
    const property = fc.property(fc.array(fc.option(debris, { freq: 2 })), (parts) => {
      const lines = parts.map((part, time) => part ?? Buffer.from(JSON.stringify(lineOf(time))));
      writeFileSync(path, Buffer.concat(lines.flatMap((line) => [line, Buffer.from('\n')])));
      const log = new ActivityLog(path, 1);
      log.append([{ body: { originator: 'system' } }], { time: 1000, revision: 1 });
      const times = parts.flatMap((part, time) => (part ? [] : time));
      expect(log.read([...log.times.keys()])).toEqual([...times, 1000].map(lineOf));
    });
    fc.assert(property, RUNS);
  });
});
