import { createServer } from 'node:http';
import { expect, it } from 'vitest';
import { combinations, EXHAUSTIVE, TIME_LIMIT_MS } from './faults.js';
import { agentCommand, newServer } from './server.js';
import { checkEach, listen } from './world.js';

/** Like several real agents, it ends its turn as a success whatever its model does. */
const AGENT = `
export default async ({ prompt, write, say }) => {
  write('begun', 'yes');
  for (const step of ['first', 'second']) {
    const text = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
      method: 'POST',
      signal: prompt.includes('Impatient') ? AbortSignal.timeout(4000) : undefined,
      headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
      body: JSON.stringify({ model: 'any', stream: true, tools: [{}], messages: [] }),
    }).then((reply) => reply.text()).catch(String);
    if (!text.includes('[DONE]')) return say('Something went wrong.');
  }
  write('finished', 'yes');
};`;

const STREAM = { 'content-type': 'text/event-stream' };
const HTML = { 'content-type': 'text/html; charset=utf-8' };
const PAGE = '<!doctype html><title>Sign in to the network</title>';
const HALF = 'data: {"choices":[{"delta":{"content":"Hel"}}]}\n\n';
const error = (code) => JSON.stringify({ error: { code, message: 'Try later' } });

const FAULTS = [
  { name: 'a web page', play: (to) => to.writeHead(200, HTML).end(PAGE), cause: /web page/ },
  {
    name: 'a cut-off body',
    play: (to) => to.writeHead(200, STREAM).write(HALF, () => to.destroy()),
    cause: /is unavailable/,
  },
  { name: 'a hang', play: () => {}, cause: /JULES_MAX_SILENT_MINUTES/, silent: true },
  { name: '429', play: (to) => to.writeHead(429).end(error(429)), cause: /limiting the rate/ },
  { name: '500', play: (to) => to.writeHead(500).end(error(500)), cause: /500 Try later/ },
  { name: 'a dropped connection', play: (to) => to.destroy(), cause: /is unavailable/ },
  { name: 'a 502 page', play: (to) => to.writeHead(502, HTML).end(PAGE), cause: /502/ },
  {
    name: 'an error inside a stream',
    play: (to) => to.writeHead(200, STREAM).end(`${HALF}data: ${error(503)}\n\n`),
    cause: /Try later/,
  },
  {
    name: 'a body that stalls',
    play: (to) => to.writeHead(200, STREAM).write(HALF),
    cause: /JULES_MAX_SILENT_MINUTES/,
    silent: true,
  },
  { name: 'a hang that the agent ends', play: () => {}, cause: /agent gave up/, task: 'Impatient' },
];

const FIRST = { name: 'the first model request', skip: 0 };
const SECOND = { name: 'the second model request', skip: 1 };

async function expectSoundOutcome({ play, place, lasting, silent, cause, task = 'Finish' }) {
  let [requests, isOver] = [0, false];
  const provider = createServer((request, response) => {
    const position = requests++ - place.skip;
    request.resume();
    if (!isOver && (lasting ? position >= 0 : position === 0)) play(response);
    else response.writeHead(200, STREAM).end(`${HALF}data: [DONE]\n\n`);
  });
  const agent = {
    command: agentCommand(AGENT),
    baseUrl: `http://127.0.0.1:${await listen(provider)}`,
    apiKey: 'made-up-model-key-0123',
  };
  const { create, settled, goOn, pulls, expectDelivered } = await newServer({
    settings: { agent, maxRequests: 8, ...(silent && { maxSilentMinutes: 0.03 }) },
  });
  const id = await create(task);
  const session = await settled(id, { skipsWaits: lasting });
  if (!lasting) {
    // Once part of a reply has reached the agent, only a new process can ask again.
    expect(session.turns, session.story).toBeLessThanOrEqual(2);
    return expectDelivered(session, 'finished');
  }
  expect([session.state, pulls()], session.story).toEqual(['FAILED', []]);
  expect(session.last).toMatch(cause);
  expect(session.patch).toContain('b/begun');
  isOver = true;
  await expectDelivered(await goOn(id), 'finished');
}

it(
  "a session survives a transient fault of its model's provider, and keeps its work in an outage",
  () => {
    const places = EXHAUSTIVE ? [FIRST, SECOND] : [FIRST, SECOND, SECOND];
    return checkEach(combinations(places, FAULTS), expectSoundOutcome);
  },
  TIME_LIMIT_MS,
);

/** On the server's fast clock, four seconds are more than a minute. */
it.each([
  ['asks again after its own time limit', 'await ask(AbortSignal.timeout(4000)); await ask();'],
  [
    'ends its turn with a request still open',
    'void ask(); await pause(4000); await ask(); void ask(); await pause(4000);',
  ],
])('an agent that %s is delivered from one process', async (_name, steps) => {
  let requests = 0;
  const provider = createServer((request, response) => {
    request.resume();
    if (++requests === 2) response.writeHead(200, STREAM).end(`${HALF}data: [DONE]\n\n`);
  });
  const command = agentCommand(`
    import { setTimeout as pause } from 'node:timers/promises';
    const ask = (signal) => fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
      method: 'POST',
      signal,
      headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
      body: JSON.stringify({ model: 'any', stream: true, tools: [{}], messages: [] }),
    }).then((reply) => reply.text()).catch(String);
    export default async ({ write }) => { ${steps} write('finished', 'yes'); };`);
  const baseUrl = `http://127.0.0.1:${await listen(provider)}`;
  const { create, settled, expectDelivered } = await newServer({
    settings: { agent: { command, baseUrl, apiKey: 'made-up-model-key-0123' } },
  });
  const session = await settled(await create('Finish'));
  expect(session.turns, session.story).toBe(1);
  await expectDelivered(session, 'finished');
});
