import { createHash, generateKeyPairSync } from 'node:crypto';
import { tempFolder } from '@jules-kit/e2e';
import { inspectChanges, ProjectConfigSchema } from '@jules-kit/land/internal';
import { HostedRepository } from '@jules-kit/merge-conflict';
import { expect, test } from 'vitest';
import { project, verdicts } from './gate-support.js';
import { githubFor } from './support.js';

const madeUp = (length: number) =>
  createHash('sha512').update('made up').digest('base64').replace(/\W/g, '').slice(0, length);
const TOKEN = ['ghp', madeUp(36)].join('_');
const [OPEN, MIDDLE, CLOSE] = ['<', '=', '>'].map((sign) => sign.repeat(7));
const CONFLICT = `${OPEN} HEAD\nmine\n${MIDDLE}\ntheirs\n${CLOSE} main\n`;
const WORKFLOW = '.github/workflows/ci.yml';
const numbered = (count: number) =>
  Array.from({ length: count }, (_, at) => `line ${at}\n`).join('');

test('what is sent back', async () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' })
    .privateKey.export({ type: 'pkcs8', format: 'pem' })
    .toString();
  const old = `old = "${['glpat', madeUp(24)].join('-')}"\n`;
  const { actual, expected } = await verdicts(
    { 'CHANGELOG.md': '# Changes\n', 'sample.txt': CONFLICT, 'old.py': old },
    {
      conflict_markers: {
        changelog: { 'CHANGELOG.md': `# Changes\n${CONFLICT}` },
        'half resolved': { 'a.js': `a\r\n${CLOSE} main\r\n` },
        lockfile: { 'yarn.lock': CONFLICT },
      },
      scratch_file: Object.fromEntries(
        [
          'src/a.js.orig',
          'a.rej',
          'fix.diff',
          'src/a.js~',
          'server.log',
          'fix_tests.py',
          'test_output.txt',
          'verify_fix.py',
          'temp_test2.js',
          'tests/server.log',
          'node_modules/a/b.js',
        ].map((path) => [path, { [path]: 'x\n' }]),
      ),
      credential: {
        token: { 'test/a.js': `const token = '${TOKEN}';\n` },
        key: { 'deploy.pem': key },
        'key in JSON': { 'account.json': JSON.stringify({ key }) },
        named: { '.env': `DB_PASSWORD=${madeUp(30)}\n` },
        'key of a wallet': { 'a.js': `privateKey: '0x${createHash('sha256').digest('hex')}'` },
        address: { 'db.py': `url = "postgres://app:${madeUp(20)}@db.internal/app"\n` },
      },
      passes: {
        underline: { 'a.rst': `Changes\n${MIDDLE}\n` },
        example: { 'a.md': `\`\`\`\n${CONFLICT}\`\`\`\n` },
        'had them': { 'sample.txt': `top\n${CONFLICT}` },
        fixtures: {
          'testdata/a.txt': CONFLICT,
          'test/fixtures/a.diff': 'x',
          'patches/a.patch': 'x',
        },
        modules: { 'debug.js': 'x', 'src/fix_names.py': 'x', 'template.js': 'x' },
        'modules at the top': {
          'verify_signature.py': 'x',
          'temp_sensor.py': 'x',
          'debug_utils.py': 'x',
          'reproduce_results.py': 'x',
        },
        'input of a test': { 'tests/logs/sample.log': 'x', 'tests/logs/nginx.log': 'x' },
        'public address': { 'a.js': 'token: "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"' },
        placeholders: {
          'a.js': `ghp_${'x'.repeat(36)} ${['AKIA', 'IOSFODNN7EXAMPLE'].join('')} sk-spinner-double-bounce-child\ntoken = process_environment_variable\n`,
        },
        moved: { 'old.py': null, 'new.py': old },
        allowed: { 'keys/a.pem': key, 'keys/a.log': CONFLICT },
      },
    },
    { gate: { allow: ['keys/'] } },
  );
  expect(actual).toEqual(expected);
});

test('what waits for a person', async () => {
  const { actual, expected } = await verdicts(
    {
      [WORKFLOW]: 'steps:\n  - uses: actions/checkout@v4\n  - run: npm test\n',
      'big.txt': numbered(50),
    },
    {
      ci_changed: {
        emptied: { [WORKFLOW]: '' },
        deleted: { [WORKFLOW]: null },
        'other action': [WORKFLOW, 'actions/checkout@v4', 'other/checkout@v4'],
        'commit id': [WORKFLOW, '@v4', `@${'1'.repeat(40)}`],
        'Go program': { 'ci/main.go': 'package main\n' },
        action: { 'tools/setup/action.yml': 'runs:\n' },
      },
      gate_changed: {
        config: { 'jules-kit.yaml': 'test: "true"\n' },
        owners: { '.github/CODEOWNERS': '*\n' },
      },
      protected_path: { folder: { 'db/migrations/.1.sql': 'x' }, name: { 'a/b/c.tf': 'x' } },
      too_large: { lines: { 'a.txt': numbered(31) }, files: { a: 'a', b: 'b', c: 'c', d: 'd' } },
      passes: {
        'Go package': { 'ci/interval.go': 'package ci\n' },
        bump: [WORKFLOW, '@v4', '@v5'],
        lockfile: { 'package-lock.json': numbered(500) },
        moved: { 'big.txt': null, 'docs/big.txt': numbered(51) },
      },
    },
    { gate: { protect: ['db/migrations', '*.tf'], maxFiles: 3, maxLines: 30 } },
  );
  expect(actual).toEqual(expected);
});

test('settings that could not be read are sent back with the error', async () => {
  const { commit, inspect } = await project({ 'jules-kit.yaml': 'test: npm test\n' });
  const changes = [
    { 'jules-kit.yaml': 'test: npm test\nmethd: squash\n' },
    { 'jules-kit.yaml': 'test: [\n' },
    { 'jules-kit.yaml': 'test: a\0b: [\n' },
    { 'jules-kit.yaml': null, 'jules-kit.yml': 'test: npm test\n' },
    { 'jules-kit.yaml': null, 'jules-kit.yaml/a': 'test: npm test\n' },
    { 'jules-kit.yaml': 'test: make\n' },
    { 'jules-kit.yaml': null },
  ];
  const heads = [];
  for (const edits of changes) heads.push(await commit(edits));
  const sentBack = (await inspect(heads)).map(({ findings }) =>
    findings
      .filter(({ action }) => action === 'send_back')
      .map(({ rule, message }) => `${rule} ${message}`),
  );
  expect(sentBack).toEqual([
    [
      expect.stringMatching(
        /^invalid_config .*yaml:2: unknown field "methd". Did you mean "method"/,
      ),
    ],
    [expect.stringMatching(/^invalid_config .*yaml:\d/)],
    [expect.stringMatching(/^invalid_config /)],
    [expect.stringContaining('jules-kit.yml is not read')],
    [expect.stringContaining('is a link or a folder')],
    [],
    [],
  ]);
});

test('a credential is never quoted, and is found in an earlier commit or a message', async () => {
  const { commit, inspect, start } = await project({ 'a.js': '' });
  const first = await commit({ 'a.js': TOKEN });
  const found = await inspect([
    await commit({ [WORKFLOW]: `env:\n  KEY: ${TOKEN}\n` }),
    await commit({ 'a.js': 'gone' }, [first]),
    await commit({ 'a.js': 'x' }, [start], `Use ${TOKEN}`),
  ]);
  expect(JSON.stringify(found)).not.toContain(TOKEN.slice(4, 16));
  expect(found.map(({ findings }) => findings[0]?.message)).toEqual([
    `adds what looks like a GitHub token to ${WORKFLOW}, on line 2`,
    expect.stringContaining(`in a.js of commit ${first.slice(0, 7)}`),
    expect.stringContaining('in the message of commit'),
  ]);
  expect(found[0]?.findings[1]?.lines).toEqual(['+env:', '+  KEY: [REDACTED]']);
});

test('digests survive a merge of the base and a rebase, but no edit', async () => {
  const text = numbered(20);
  const mine = (from: string, after = 'line 15\n') => ({
    [WORKFLOW]: from.replace(after, `${after}if: false\n`),
  });
  const { commit, inspect } = await project({ [WORKFLOW]: text });
  const moved = `top\n${text}`;
  const base = await commit({ [WORKFLOW]: moved, 'other.log': 'x' });
  const head = await commit(mine(text));
  const [seen, merged, rebased, elsewhere, more] = await inspect(
    [
      head,
      await commit({ ...mine(moved), 'other.log': 'x' }, [head, base]),
      await commit(mine(moved), [base]),
      await commit(mine(text, 'line 9\n')),
      await commit({ 'a.js': 'x' }, [head]),
    ],
    base,
  );
  expect(seen?.findings).toMatchObject([{ action: 'person', lines: ['+if: false'] }]);
  expect([merged, rebased]).toEqual([seen, seen]);
  expect(elsewhere?.findings[0]?.key).not.toBe(seen?.findings[0]?.key);
  expect(more?.fingerprint).not.toBe(seen?.fingerprint);
});

test('findings and their lines are bounded', async () => {
  const { commit, inspect } = await project({ 'a.js': '' }, { gate: { protect: ['*'] } });
  const files = Array.from({ length: 30 }, (_, at) => [
    `f${at}`,
    `${'x '.repeat(500)}\n${numbered(99)}`,
  ]);
  const [{ findings }] = await inspect([await commit(Object.fromEntries(files))]);
  expect([findings.length, findings[0].lines?.length, findings[0].lines?.[0].length]).toEqual([
    21, 41, 200,
  ]);
});

test('on a blobless clone, more changes take no more requests', async () => {
  const { emulator, repository, start, commit } = await project({
    'package.json': '{}',
    'a.txt': 'a\n',
  });
  const changes = [];
  for (const id of 'abcdef') {
    changes.push({ id, head: await commit({ 'a.txt': id, [`${id}.orig`]: `${id}\n` }) });
    await repository.setBranch(id, changes.at(-1).head);
  }
  const requestsFor = async (some) => {
    const host = new HostedRepository(githubFor(emulator), 'acme/shop', { cacheDir: tempFolder() });
    return host.withClone(async (git) => {
      await git.fetchCommits(Object.fromEntries(some.map(({ id, head }) => [id, head])));
      emulator.log.reset();
      const config = ProjectConfigSchema.parse({});
      const found = await inspectChanges(git, { base: start, changes: some, config });
      expect([...found.values()].map(({ findings }) => findings[0].path)).toEqual(
        some.map(({ id }) => `${id}.orig`),
      );
      return emulator.log.list({ service: 'git' }).length;
    });
  };
  expect(await requestsFor(changes)).toBe(await requestsFor(changes.slice(0, 1)));
});
