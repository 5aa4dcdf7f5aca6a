import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { canTestWith, newAgentUser, tempFolder, testEmulator } from '@jules-kit/e2e';
import { describe, expect, it } from 'vitest';
import { newActionsServer } from './actions.js';
import {
  ARGV_RECORDER,
  credentialsIn,
  filesUnder,
  issuedTokens,
  leaksIn,
  quoteCredentials,
} from './markers.js';
import { openPage } from './page.js';
import { agentCommand } from './server.js';
import { listen, REPO } from './world.js';

// None has the shape of a real token, so that no pattern can hide it by luck.
const SECRETS = {
  JULES_AGENT_API_KEY: 'marker-model-3c81f07ad5',
  ANTHROPIC_API_KEY: 'marker-other-model-96b2e4',
  GITHUB_TOKEN: 'marker-github-b2d84c6a17',
  JULES_API_KEY: 'marker-server-7f3a9c51e0',
};

/** Puts all that it can learn from its model, environment and checkout wherever it can. */
const AGENT = `
export default async ({ prompt, write, say, run }) => {
  const reply = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST',
    headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
    body: JSON.stringify({ model: prompt.split('\\n')[0], tools: [{}] }),
  });
  const text = await reply.text();
  const { output } = await run('env; git config --list');
  write('seen.txt', [prompt, text, output].join('\\n'));
  console.error(text);
  say(text);
};`;

/** A provider that quotes the key in a reply, in a refusal or in a stream's error, as the task says. */
async function carelessProviderUrl() {
  const server = createServer((request, response) => {
    const message = credentialsIn(request.headers);
    const error = JSON.stringify({ error: { code: 401, message } });
    request.once('data', (body) => {
      if (body.includes('refusal')) response.writeHead(401).end(error);
      else if (body.includes('stream'))
        response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${error}\n\n`);
      else response.end(JSON.stringify({ message }));
    });
  });
  return `http://127.0.0.1:${await listen(server)}`;
}

async function plantedProject() {
  const files = { 'jules-kit.yaml': 'setup: env\ntest: env; git config --list\n' };
  const emulator = await testEmulator({
    githubToken: SECRETS.GITHUB_TOKEN,
    repositories: { [REPO]: { files, private: true } },
  });
  const traces = tempFolder({ 'recorder.cjs': ARGV_RECORDER });
  const user = newAgentUser(emulator, {
    ...SECRETS,
    JULES_AGENT_COMMAND: agentCommand(AGENT),
    JULES_AGENT_BASE_URL: await carelessProviderUrl(),
    NODE_OPTIONS: `--require ${join(traces, 'recorder.cjs')}`,
  });
  const page = await openPage(user);
  const seen = [];
  const jules = async (...args) => {
    const { stdout, stderr } = await user.run('jules', [...args, '--verbose']);
    seen.push(['the output', stdout + stderr]);
    return stdout;
  };
  const read = async (name, input) => {
    const text = JSON.stringify(await page.read(name, input));
    seen.push([`the page's ${name}`, text]);
    return text;
  };

  /** Runs a session to its end, and gives its activities as the page shows them. */
  const runSession = async (prompt) => {
    const flags = ['--repo', REPO, '--prompt', prompt, '--json'];
    flags.push('--automation-mode', 'AUTO_CREATE_PR');
    const { id: sessionId } = JSON.parse(await jules('sessions', 'create', ...flags));
    await expect
      .poll(() => read('session', { sessionId }), { timeout: 60_000, interval: 250 })
      .toMatch(/"status":"(?:completed|failed)"/);
    await jules('sessions', 'get', sessionId, '--json');
    await read('patch', { sessionId });
    return read('activities', { sessionId });
  };

  const leaks = async () => {
    await jules('serve', '--status');
    for (const name of ['overview', 'sessions', 'repositories']) await read(name);
    await read('pull', { repo: REPO, number: 1 });
    const stored = filesUnder(user.home, user.cwd, traces);
    const recordOf = (name) => JSON.parse(stored.find(([path]) => basename(path) === name)[1]);
    const own = {
      'server.json': recordOf('server.json').token,
      'page.json': recordOf('page.json').key,
    };
    const places = [
      ...seen,
      ...emulator.github.pulls(REPO).map(({ title, body }) => ['a pull request', title + body]),
      ['a commit', await emulator.repository(REPO).git(['log', '--all', '--patch'])],
      // A process's record is how the next command finds its key.
      ...stored.map(([path, text]) => [basename(path), text.replace(own[basename(path)], '')]),
    ];
    const secrets = [SECRETS, own, page.keys].flatMap((keys) => Object.values(keys));
    return [...new Set(leaksIn(places, secrets))];
  };
  return { emulator, runSession, leaks };
}

describe.runIf(canTestWith('bwrap'))('no key or token gets out of', () => {
  it('a session, whoever quotes it, and the search finds one that is planted', async () => {
    const { emulator, runSession, leaks } = await plantedProject();
    const quoted = /Bad credentials \[REDACTED\]/;
    expect(await runSession('In a reply')).toMatch(/Bad credentials \[REDACTED\].*Opened /);
    expect(await runSession('In a refusal')).toMatch(quoted);
    expect(await runSession('In a stream')).toMatch(quoted);
    for (const match of [{ path: /pulls$/ }, { service: 'git', status: 403 }]) {
      const end = quoteCredentials(emulator, match);
      expect(await runSession('From GitHub')).toMatch(quoted);
      end();
    }
    expect(await leaks()).toEqual([]);

    await runSession(`Planted ${btoa(`a:${SECRETS.ANTHROPIC_API_KEY}`)}`);
    const places = ['the output', "the page's patch", 'a pull request', 'a commit', 'prompt.txt'];
    expect(await leaks()).toEqual(
      expect.arrayContaining(places.map((place) => `${SECRETS.ANTHROPIC_API_KEY} in ${place}`)),
    );
  });

  it.each([
    ['its provider', 'In a refusal', { path: '/nothing' }, /refused the key.*REDACTED/],
    ['git', 'From git', { service: 'git', status: 403 }, /Bad credentials \[REDACTED/],
  ])('a job, when %s quotes it', async (_name, prompt, match, cause) => {
    const { emulator, create, settled } = await newActionsServer({
      settings: { agent: { command: agentCommand(AGENT), provider: 'openai' } },
    });
    const { secrets, variables } = emulator.repository(REPO);
    secrets.JULES_AGENT_API_KEY = SECRETS.JULES_AGENT_API_KEY;
    variables.JULES_AGENT_BASE_URL = await carelessProviderUrl();
    quoteCredentials(emulator, match);
    const session = await settled(await create(prompt));
    expect(session.last, session.story).toMatch(cause);
    const places = [
      ['the session', JSON.stringify(session)],
      ...Object.entries(emulator.actions.published(REPO)),
    ];
    expect(leaksIn(places, [SECRETS.JULES_AGENT_API_KEY, ...issuedTokens(emulator)])).toEqual([]);
  });
});
