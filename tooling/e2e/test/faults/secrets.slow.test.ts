import { generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { canTestWith, connectHost, tempFolder } from '@jules-kit/e2e';
import { describe, expect, it } from 'vitest';
import { HELP } from '../docs-examples/examples.js';
import { projectFor } from '../docs-examples/project.js';
import { ARGV_RECORDER, credentialsIn, filesUnder, formsOf } from './markers.js';
import { expectOrderlyEnd, checkEach, listen, REPO, SESSION } from './world.js';

const app = generateKeyPairSync('rsa', { modulusLength: 2048 });
const appKey = app.privateKey.export({ type: 'pkcs1', format: 'pem' });

// None has the shape of a real token, so that no pattern can hide it by luck.
const SECRETS = {
  JULES_API_KEY: 'marker-jules-7f3a9c51e0',
  GITHUB_TOKEN: 'marker-github-b2d84c6a17',
  GH_TOKEN: 'marker-gh-5e90f1c3d2',
  LLM_API_KEY: 'marker-llm-0c47ab92e6',
  OPENAI_API_KEY: 'marker-openai-91d5e3f7a8',
  OPENROUTER_API_KEY: 'marker-openrouter-4b6c08d1f3',
  JULES_ENDPOINT_PASSWORD: 'marker-endpoint-e8a2175c9b',
};
const AS_APP = {
  GITHUB_APP_ID: '7',
  GITHUB_APP_INSTALLATION_ID: '8',
  GITHUB_APP_PRIVATE_KEY_BASE64: btoa(appKey),
};

// Saving the Jules key is what these commands are for.
const KEY_STORES = /(?:profiles\/\w+)?\.env$|key\.txt$/;

/** Stands for the planner and the runner. */
async function echoServerUrl() {
  const server = createServer(({ headers }, response) =>
    response.writeHead(400).end(`[ERROR] ${credentialsIn(headers)}\n`),
  );
  return `http://127.0.0.1:${await listen(server)}`;
}

/** A project full of markers. A request that `echoes` picks gets an error that quotes its credential. */
async function plantedProject(line, { echoes, variables } = {}) {
  const traces = tempFolder({ 'recorder.cjs': ARGV_RECORDER });
  const echoUrl = echoes && (await echoServerUrl());
  const project = await projectFor(line, {
    globalFlags: '--verbose',
    emulatorOptions: {
      apiKey: SECRETS.JULES_API_KEY,
      githubToken: SECRETS.GITHUB_TOKEN,
      githubApp: { appId: 7, installationId: 8, publicKey: app.publicKey },
    },
    variables: {
      ...SECRETS,
      ...variables,
      ...(echoUrl && { LLM_BASE_URL: echoUrl, RUNNER_URL: echoUrl }),
      NODE_OPTIONS: `--require ${join(traces, 'recorder.cjs')}`,
    },
  });
  const { emulator, user } = project;
  const fault = { ...echoes, status: 400, times: Infinity };
  if (echoes) emulator.faults.add(fault);
  emulator.onRequest(({ headers }) => {
    fault.message = credentialsIn(headers);
  });

  const leaksIn = (output) => {
    // An App's signature and its installation's token are made during the run.
    const issued = emulator.log
      .list({ service: 'github' })
      .flatMap(({ headers }) => headers.authorization?.split(' ')[1] ?? []);
    const secrets = new Set([...Object.values(SECRETS), appKey.split('\n')[5], ...issued]);
    const places = [['the output', output], ...filesUnder(user.home, user.cwd, traces)];
    return places.flatMap(([place, text]) =>
      [...secrets]
        .filter((secret) => !(secret === SECRETS.JULES_API_KEY && KEY_STORES.test(place)))
        .filter((secret) => formsOf(secret).some((form) => text.includes(form)))
        .map((secret) => `${secret.slice(0, 30)} in ${place}`),
    );
  };
  return { ...project, leaksIn };
}

async function expectNoLeak({ line, ...setting }) {
  const project = await plantedProject(line, setting);
  const run = await project.run(line);
  expectOrderlyEnd(run);
  const output = run.stdout + run.stderr;
  expect(project.leaksIn(output).join('\n'), output.slice(-600)).toBe('');
}

const LAND = `jules-merge land --repo ${REPO} --merge --test env`;
const RUN =
  'jules-dispatch run --merge --test env --interval 50 --patience 500 --quota-wait 0 --timeout 60000';
const USING_EVERYTHING = [
  `jules-merge check-conflicts --repo ${REPO} --session ${SESSION}`,
  `jules prs merge 1 --repo ${REPO}`,
  'jules-dispatch doctor',
  LAND,
  RUN,
];
const EVERY_COMMAND = [
  ...HELP.filter(({ isCommand }) => isCommand).map(({ examples }) => examples[0]),
  'jules-dispatch auto "Test every route" --yes',
  `jules sessions delete ${SESSION} --yes`,
  `jules endpoint run URL --repo ${REPO} --branch main env`,
  `${LAND} --runner URL`,
];

const cases = (lines, setting) => lines.map((line) => ({ name: line, line, ...setting }));

describe.runIf(['bash', 'bwrap'].every(canTestWith))(
  'no secret reaches output, a file or argv',
  () => {
    it('from any command', () => checkEach(cases([...EVERY_COMMAND, LAND, RUN]), expectNoLeak));

    it('from any command, when every server quotes it in an error', () =>
      checkEach(cases(EVERY_COMMAND, { echoes: {} }), expectNoLeak));

    it.each([
      ['GitHub', { service: 'github' }],
      ['git', { service: 'git' }],
      ['a write to Jules', { service: 'jules', method: 'POST' }],
      ['a merge', { service: 'github', method: 'PUT' }],
      ['only the runner', { path: '/nothing' }],
    ])('when %s quotes it', (_name, echoes) =>
      checkEach(
        cases([...USING_EVERYTHING, `${LAND} --runner URL --json`], { echoes }),
        expectNoLeak,
      ),
    );

    it.each([
      ['works', undefined],
      ['is refused', { service: 'github' }],
      ['has its token refused by git', { service: 'git' }],
    ])('when a GitHub App %s', (_name, echoes) =>
      checkEach(cases(USING_EVERYTHING, { echoes, variables: AS_APP }), expectNoLeak),
    );

    it.each(['jules', 'github', 'git'])('in MCP replies, when %s quotes it', async (service) => {
      const project = await plantedProject('', { echoes: { service } });
      const host = await connectHost(project.user, 'jules-merge');
      const reply = await host.call('check_conflicts', { sessionId: SESSION, repo: REPO });
      expect(reply.success).toBe(false);
      expect(project.leaksIn(JSON.stringify(reply))).toEqual([]);
    });

    it('and the search finds one that does', async () => {
      const project = await plantedProject('');
      await project.run(
        `node -e 'child_process.spawn("true", [btoa("a:" + process.env.GH_TOKEN)])'`,
      );
      expect(project.leaksIn('')).toEqual([expect.stringMatching(/^marker-gh-.*argv\.log$/)]);
    });
  },
);
