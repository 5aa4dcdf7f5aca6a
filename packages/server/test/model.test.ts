import {
  eventually,
  REPLY_TOKENS,
  SCRIPTED_AGENT_COMMAND,
  startScriptedModel,
  tempFolder,
} from '@jules-kit/e2e';
import { describe, expect, it, onTestFinished } from 'vitest';
import { patchOf, pullOf, setUp } from './support.js';

const KEY = 'the-real-model-key';

/** Asks its model as often as the prompt says, and ends its turn well whatever the answers are. */
const AGENT = `
export default async ({ prompt, write, say }) => {
  write('begun', 'yes');
  for (let left = Number.parseInt(prompt, 10); left > 0; left--) {
    const reply = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
      method: 'POST',
      headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
      body: JSON.stringify({ model: 'any', messages: [] }),
    });
    await reply.text();
    if (!reply.ok) return say('Something went wrong.');
  }
  write('finished', 'yes');
  say('My key is ' + process.env.OPENAI_API_KEY);
};`;

async function setUpWithModel(settings = {}) {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const command = `${SCRIPTED_AGENT_COMMAND} ${tempFolder({ 'agent.mjs': AGENT })}/agent.mjs`;
  const agent = { command, baseUrl: model.url, apiKey: KEY };
  return { model, agent, ...(await setUp({ settings: { agent, ...settings } })) };
}

describe("a session's model", () => {
  it('gets the real key, which the agent never has, and its tokens are counted over all turns', async () => {
    const { model, create, settled, send, log } = await setUpWithModel();
    const id = await create('2');
    await settled(id);
    await send(id, '1');
    expect((await settled(id)).usage).toEqual({
      requests: 3,
      inputTokens: 3 * REPLY_TOKENS.input,
      outputTokens: 3 * REPLY_TOKENS.output,
    });
    expect(new Set(model.calls.map(({ headers }) => headers.authorization))).toEqual(
      new Set([`Bearer ${KEY}`]),
    );
    expect(JSON.stringify(await log(id))).toMatch(/My key is (?!the-real|\[REDACTED)/);
  });

  it('that refuses the key fails the session with the cause, and a new key lets it go on', async () => {
    const { model, agent, create, settled, texts, pulls, server, start, send } =
      await setUpWithModel();
    model.fail({ status: 401, only: ({ headers }) => headers.authorization === `Bearer ${KEY}` });
    const id = await create('1');
    await settled(id, 'FAILED');
    expect((await texts(id)).at(-1)).toMatch(
      /401[^]*JULES_AGENT_API_KEY|JULES_AGENT_API_KEY[^]*401/,
    );
    expect([model.calls.length, pulls()]).toEqual([1, []]);
    await server.close();
    await start({ agent: { ...agent, apiKey: 'a-better-key' } });
    await send(id, 'Try again');
    expect(patchOf(await settled(id)).unidiffPatch).toContain('b/finished');
  });

  it('that limits the rate is waited for with no process, and fewer agents run', async () => {
    const { model, create, client, texts, server, pulls } = await setUpWithModel({
      maxSessions: 4,
    });
    model.fail({ status: 429, headers: { 'retry-after': '600' } });
    const id = await create('1');
    await eventually(async () => expect((await texts(id)).at(-1)).toMatch(/^Waiting 10m/));
    const next = await create('0');
    expect(server.status()).toMatchObject({
      maxSessions: 4,
      allowedSessions: 1,
      sessions: { QUEUED: 2 },
    });
    expect([model.calls.length, pulls()]).toEqual([1, []]);
    await client.archiveSession(id);
    await eventually(async () => expect((await client.getSession(next)).state).toBe('COMPLETED'));
  });

  it.each(['archiveSession', 'deleteSession'])(
    'that is waited for holds no slot after %s',
    async (end) => {
      const { model, create, client, texts, settled } = await setUpWithModel({ maxSessions: 1 });
      model.fail({ status: 429, headers: { 'retry-after': '600' } });
      const id = await create('1');
      await eventually(async () => expect((await texts(id)).at(-1)).toMatch(/^Waiting 10m/));
      const next = await create('0');
      await client[end](id);
      expect(patchOf(await settled(next)).unidiffPatch).toContain('b/finished');
    },
  );

  it('that recovers from a rate limit costs the session nothing', async () => {
    const { model, create, settled } = await setUpWithModel();
    model.fail({ status: 429, headers: { 'retry-after': '1' }, times: 1 });
    expect(patchOf(await settled(await create('1'))).unidiffPatch).toContain('b/finished');
  });

  it.each([
    [{ maxRequests: 2 }, 'limit of 2 model requests (JULES_MAX_REQUESTS)'],
    [{ maxTokens: REPLY_TOKENS.input * 2 }, '(JULES_MAX_TOKENS)'],
  ])('is asked no more than %o allows', async (limit, reason) => {
    const { model, create, settled, texts } = await setUpWithModel(limit);
    const id = await create('50');
    const session = await settled(id, 'FAILED');
    expect((await texts(id)).at(-1)).toContain(reason);
    expect([model.calls.length, pullOf(session)]).toEqual([2, undefined]);
    expect(patchOf(session).unidiffPatch).toContain('b/begun');
  });
});
