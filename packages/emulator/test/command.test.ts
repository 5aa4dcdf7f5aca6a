import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { caller, SHOP, scratch } from './support.js';

const BINARY = fileURLToPath(new URL('../dist/main.js', import.meta.url));

function run(args: string[], cwd = scratch().folder) {
  const env = { TMPDIR: cwd, TEMP: cwd };
  const child = execa(process.execPath, [BINARY, ...args], { cwd, env, reject: false });
  onTestFinished(async () => {
    child.kill();
    await child;
  });
  return child;
}

async function serve(args: string[], cwd?: string) {
  const [line] = await once(run(['--json', ...args], cwd).stdout, 'data');
  const env = JSON.parse(String(line));
  return caller(env.JULES_BASE_URL, { 'x-goog-api-key': env.JULES_API_KEY });
}

test('says that it is a simulation, prints exports and cleans up when interrupted', async () => {
  const { folder } = scratch();
  const child = run([], folder);
  await once(child.stdout, 'data');
  expect(readdirSync(folder)).toHaveLength(1);
  child.kill('SIGINT');
  const { exitCode, stdout, stderr } = await child;
  expect(exitCode).toBe(0);
  expect(stderr).toContain('SIMULATION');
  expect(stdout).toMatch(/^export JULES_BASE_URL=http:\/\/127\.0\.0\.1:\d+\/v1alpha$/m);
  expect(readdirSync(folder)).toEqual([]);
});

test('runs a command against itself and exits with its code', async () => {
  const script = `fetch(process.env.GITHUB_API_URL + '/repos/me/app')
    .then((reply) => process.exit(reply.ok ? 7 : 1))`;
  expect((await run(['--repo', 'me/app', '--', process.execPath, '-e', script])).exitCode).toBe(7);
});

test('flags set quotas, masks, gzip and faults', async () => {
  const fault = 'path: /sour*, status: 429, retryAfter: 2';
  const jules = await serve([
    '--daily-limit',
    '0',
    '--refuse-masks',
    '--no-gzip',
    '--fault',
    fault,
  ]);
  expect((await jules('GET /sources')).headers.get('retry-after')).toBe('2');
  expect((await jules('GET /sources')).headers.get('content-encoding')).toBeNull();
  expect((await jules('GET /sources?fields=sources')).status).toBe(400);
  expect((await jules('POST /sessions', { prompt: 'x' })).text).toContain('FAILED_PRECONDITION');
});

test('a scenario file with a BOM and CRLF scripts the agent', async () => {
  const { folder } = scratch();
  const lines = [
    '\uFEFFrepositories: { acme/shop: { files: { a.txt: old } } }',
    'scripts:',
    '  - match: rename',
    '    edits: { a.txt: new }',
    'settings: { workMs: .inf }',
  ];
  writeFileSync(join(folder, 'scenario.yaml'), lines.join('\r\n'));
  const jules = await serve(['--scenario', 'scenario.yaml', '--work-ms', '0'], folder);
  const { name } = (await jules('POST /sessions', { prompt: 'A rename', sourceContext: SHOP }))
    .body;
  const finished = async () => expect((await jules(`GET /${name}`)).text).toMatch(/-old.*\+new/);
  await vi.waitFor(finished, 60_000);
});

test.each([
  [['--latency'], '--latency'],
  [['--work-ms', 'soon'], 'whole number'],
  [['--fault', 'knid: drop'], 'knid'],
  [['--repo', 'shop'], 'owner/name'],
  [['--scenario', 'missing.yaml'], 'missing.yaml'],
  [['--', 'no-such-program'], 'Could not start'],
])('refuses %j', async (args, cause) => {
  expect(await run(args)).toMatchObject({ exitCode: 3, stderr: expect.stringContaining(cause) });
});
