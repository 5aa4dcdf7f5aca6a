import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formsOfSecret } from '@jules-kit/core/internal';
import { SCRIPTED_AGENT_COMMAND, startScriptedModel, tempFolder } from '@jules-kit/e2e';
import { describe, expect, onTestFinished, test } from 'vitest';
import { decrypt, unzip } from '../src/actions/envelope.js';
import { readResult, writeResult } from '../src/actions/protocol.js';
import { onActions } from './actions-support.js';
import { confined, patchOf, repo, write } from './support.js';

const REPOSITORY_KEY = 'marker-repository-key';
const LOCAL_KEY = 'marker-local-key';

/** Asks its model, and writes all that it can see of its environment wherever it can. */
const AGENT = `
import { writeFileSync } from 'node:fs';
export default async ({ prompt, write, say, run }) => {
  await (await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST',
    headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
    body: JSON.stringify({ model: 'any', messages: [] }),
  })).text();
  const { output } = await run('env');
  console.error(prompt, output);
  writeFileSync(process.env.HOME + '/seen', output);
  write('seen.txt', prompt.split('\\n')[0] + '\\n' + output);
  say('marker-answer');
};`;

async function withModel() {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const command = `${SCRIPTED_AGENT_COMMAND} ${tempFolder({ 'agent.mjs': AGENT })}/agent.mjs`;
  const world = await onActions({
    files: { 'jules-kit.yaml': 'setup: env\ntest: env; echo marker-test-$((1 + 1))\n' },
    settings: {
      agent: { command, baseUrl: model.url, apiKey: LOCAL_KEY },
      sandbox: { sandbox: false },
    },
  });
  world.shop.secrets.JULES_AGENT_API_KEY = REPOSITORY_KEY;
  return { ...world, model };
}

describe.runIf(confined)('what a job publishes', () => {
  test('holds no key, even decrypted, and none of the session in the clear', async () => {
    const { create, settled, send, shop, model, actions, runs, emulator, log } = await withModel();
    shop.variables.JULES_AGENT_BASE_URL = model.url;
    const id = await create('marker-prompt', { title: 'marker-title' });
    await settled(id);
    await send(id, 'marker-message');
    const session = await settled(id);
    expect(session.usage.requests).toBe(2);
    expect(model.calls.map(({ headers }) => headers.authorization)).toEqual([
      `Bearer ${REPOSITORY_KEY}`,
      `Bearer ${REPOSITORY_KEY}`,
    ]);

    const published = actions.published(repo);
    expect(Object.keys(published).filter((place) => /log$|result\.bin$/.test(place))).toHaveLength(
      4,
    );
    for (const [place, text] of Object.entries(published)) {
      expect(text, place).not.toContain('marker-');
      if (place.endsWith('inputs')) continue;
      for (const { inputs } of runs()) expect(text, place).not.toContain(inputs.key);
    }

    const opened = runs().flatMap(({ inputs, artifacts }) =>
      [
        decrypt('request', Buffer.from(String(inputs.request), 'base64'), String(inputs.key)),
        decrypt('result', artifacts[0]!.files['result.bin']!, String(inputs.key)),
      ].flatMap(({ 'home.zip': home, ...files }) =>
        Object.values({ ...files, ...(home && unzip(home)) }),
      ),
    );
    const all = [...opened, patchOf(session).unidiffPatch, JSON.stringify(await log(id))].join();
    for (const word of ['marker-prompt', 'marker-answer', 'marker-test-2', 'OPENAI_API_KEY='])
      expect(all).toContain(word);
    for (const secret of [REPOSITORY_KEY, LOCAL_KEY, emulator.env.GITHUB_TOKEN])
      for (const form of formsOfSecret(secret)) expect(all).not.toContain(form);
    expect(all).not.toMatch(/ghs_|GITHUB_TOKEN|\[REDACTED\]marker/);
  });

  test("sends the repository's key to no address that a dispatch names", async () => {
    const { create, settled, told, model } = await withModel();
    const id = await create('Anything');
    await settled(id, 'FAILED');
    expect(await told(id)).toContain('Set the repository variable JULES_AGENT_BASE_URL');
    expect(model.calls).toEqual([]);
  });

  test('says which secret is missing, for the agent that a task names', async () => {
    const { call, settled, told } = await onActions();
    const { body } = await call('POST', 'sessions', {
      prompt: 'Anything',
      agent: 'codex',
      sourceContext: {
        source: `sources/github/${repo}`,
        githubRepoContext: { startingBranch: 'main' },
      },
    });
    await settled(body.id, 'FAILED');
    expect(await told(body.id)).toMatch(/OPENAI_API_KEY.*a secret of acme\/shop/);
  });
});

describe.runIf(confined)("a job's result", () => {
  test("is not pushed if it changes a workflow, which could read the repository's secrets", async () => {
    const { create, settled, send, told, pulls, shop } = await onActions();
    const path = '.github/workflows/ci.yml';
    const id = await create(`${write(path, 'mine')} ${write('tax.js', 'rate')}`);
    expect(patchOf(await settled(id, 'FAILED')).unidiffPatch).toContain('+mine');
    expect(await told(id)).toContain(`Nothing was pushed, because the work changes ${path}`);
    expect([...(await shop.branches()).keys()]).toEqual(['main']);
    await send(id, `[emulator: delete ${path}]`);
    await settled(id);

    // What people have put on the branch or the base is theirs.
    const branch = pulls()[0]!.headRef;
    await shop.commit({ [path]: 'theirs' }, { branch });
    await shop.commit({ '.github/workflows/other.yml': 'theirs' });
    await send(id, write('more.js', 'more'), { mergeBase: true });
    await settled(id);
    expect(await shop.read('more.js', branch)).toContain('more');
  });

  test('is a bundle that git takes, and is refused unless it fits the session', async () => {
    const { create, settled, send, emulator, runs, told, pulls, shop } = await onActions();
    const base = await shop.head();
    const changes = [
      (result) => (result.checkout.branch = 'main'),
      (result) => (result.work.pack = result.work.pack.subarray(0, -30)),
      (result) => (result.work.base = result.work.head),
      (result) => (result.checkout.baseTip = result.work.base = result.work.head),
      (result) => result.activities.push({ body: { originator: 'user' } }),
    ];
    emulator.onRequest(({ path }, phase) => {
      const change = phase === 'before' && path.endsWith('/artifacts') && changes.shift();
      if (!change) return;
      const { inputs, artifacts } = runs().at(-1)!;
      const result = readResult(artifacts[0]!.files['result.bin']!, String(inputs.key));
      change(result);
      artifacts[0]!.files['result.bin'] = writeResult(result, String(inputs.key));
    });
    const id = await create(write('tax.js', 'rate'));
    await settled(id, 'FAILED');
    expect([pulls(), [...(await shop.branches())]]).toEqual([[], [['main', base]]]);
    await send(id, 'Go on');
    await settled(id);
    expect((await told(id)).match(/(?<=was refused\. ).*/g)).toEqual([
      "It is for a branch that is not the session's.",
      'Its commits are cut short.',
      'It names the wrong commit as its base.',
      'It starts from a commit that is not on main.',
      expect.stringContaining('originator'),
    ]);

    const { inputs, artifacts } = runs().at(-1)!;
    const files = decrypt('result', artifacts[0]!.files['result.bin']!, String(inputs.key));
    const bundle = join(tempFolder(), 'work.bundle');
    writeFileSync(bundle, files['work.bundle']!);
    const heads = execFileSync('git', ['bundle', 'unbundle', bundle], { cwd: shop.path });
    expect(heads.toString()).toBe(`${pulls()[0]!.headSha} HEAD\n`);
  });
});
