import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SCRIPTED_AGENT_COMMAND, tempFolder, writeFiles } from '@jules-kit/e2e';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { fakeNpm } from '../../endpoint-runner/test/support.js';
import { confined, FILES, patchOf, pullOf, run, setUp, write } from './support.js';

const CHECK = 'if grep -q bug cart.js; then echo "not ok 1 - the cart has a bug"; exit 1; fi';

/** Its first turn runs the prompt's first line, and each fix runs `fix`. */
const agentThatFixes = (fix) => {
  const script = `import { appendFileSync } from 'node:fs';
  export default async ({ prompt, run, say }) => {
    appendFileSync(process.env.HOME + '/prompts', prompt + '\\0');
    const isFix = prompt.includes('Your work was tested');
    await run(isFix ? ${JSON.stringify(fix)} : prompt.split('\\n')[0]);
    say(isFix ? 'Shall I go on?' : 'Done.');
  };`;
  return { command: `${SCRIPTED_AGENT_COMMAND} ${tempFolder({ 'a.mjs': script })}/a.mjs` };
};

async function project(config, { fix, files, settings } = {}) {
  const world = await setUp({
    files: { ...FILES, 'jules-kit.yaml': JSON.stringify(config), ...files },
    settings: { ...(fix && { agent: agentThatFixes(fix) }), ...settings },
  });
  const prompts = (id) =>
    readFileSync(join(world.sessionFolder(id), 'home', 'prompts'), 'utf8')
      .split('\0')
      .slice(0, -1);
  const verdicts = async (id) =>
    (await world.texts(id)).filter((text) => text.startsWith('The tests'));
  return { ...world, prompts, verdicts };
}

const changed = (session) => patchOf(session).unidiffPatch.match(/(?<=^diff --git a\/)\S+/gm);

describe('the tests', () => {
  it('send a failure to the agent as data, and the fixed work is delivered', async () => {
    const { create, settled, prompts, verdicts, log, shop } = await project(
      { test: `echo '\`\`\`'; ${CHECK}` },
      { fix: 'sed -i s/bug/four/ cart.js' },
    );
    const id = await create('echo bug >> cart.js', { title: 'Count on' });
    const { headRef, description } = pullOf(await settled(id));
    expect(await verdicts(id)).toEqual([
      'The tests fail. Asking the agent for fix 1 of 2',
      'The tests pass',
    ]);
    expect(prompts(id)[1]).toContain('````text\n```\nnot ok 1 - the cart has a bug\n````');
    expect(await shop.read('cart.js', headRef)).toMatch(/four\n$/);
    expect(await shop.git(['log', '--format=%s', `main..${headRef}`])).toMatch(/^Count on\s*$/);
    const head = (await shop.git(['rev-parse', headRef])).slice(0, 7);
    expect(description).toContain(`The tests passed on ${head}, after 1 attempt to fix them.`);
    const ours = (await log(id)).filter(({ originator }) => originator === 'system');
    const runs = ours.flatMap(({ artifacts }) => artifacts?.[0].bashOutput ?? []);
    expect(runs.map(({ exitCode = 0 }) => exitCode)).toEqual([1, 0, 0]);
  });

  it.each([
    ['the fixes are used up', 'echo more >> cart.js', {}, 3, 'the limit of 2 fixes is reached'],
    ['no fix is allowed', 'true', { maxFixes: 0 }, 1, 'the limit of 0 fixes is reached'],
    ['a fix changes nothing', 'true', {}, 2, 'the last fix changed nothing'],
    [
      'the time runs out in a fix',
      'echo more >> cart.js; sleep 600',
      { maxMinutes: 0.15 },
      2,
      'the session has reached its limit',
    ],
  ])(
    'fail, and the pull request opens and says so, when %s',
    async (_, fix, settings, turns, why) => {
      const { create, settled, prompts, verdicts, sees } = await project(
        { test: CHECK },
        { fix, settings },
      );
      const id = await create('echo bug >> cart.js');
      await sees(id, 'fix');
      expect(pullOf(await settled(id)).description).toContain('**The tests failed** on');
      expect(prompts(id)).toHaveLength(turns);
      expect((await verdicts(id)).at(-1)).toContain(why);
    },
  );

  it('cost no fix where the base fails too', async () => {
    const { create, settled, prompts } = await project(
      { test: CHECK },
      { fix: 'true', files: { 'cart.js': 'bug\n' } },
    );
    const id = await create('echo more >> README.md');
    expect(pullOf(await settled(id)).description).toMatch(/tests failed.*, and on its base/);
    expect(prompts(id)).toHaveLength(1);
  });

  it("are the base's, on a follow-up too, and see only what is delivered", async () => {
    const { create, settled, send, verdicts, shop } = await project(
      { test: 'touch report.xml; echo x >> README.md; test ! -e ignored && test ! -e later' },
      { fix: 'rm later', files: { '.gitignore': 'ignored\n' } },
    );
    const id = await create('touch ignored; echo "test: exit 0" > jules-kit.yaml');
    const first = await settled(id);
    expect(changed(first)).toEqual(['jules-kit.yaml']);
    await send(id, 'true');
    await settled(id);
    expect(await verdicts(id)).toEqual(['The tests pass']);
    await send(id, 'touch later kept');
    expect(changed(await settled(id))).toEqual(['jules-kit.yaml', 'kept']);
    expect(await verdicts(id)).toHaveLength(3);
    expect(await shop.git(['log', '-1', '--format=%s', pullOf(first).headRef])).toContain(
      'Follow up: touch later kept',
    );
  });

  it('get no key, nor a way to the model, and their output has no secret', async () => {
    const { create, settled, log, emulator } = await project(
      { setup: 'env', test: 'env' },
      {
        settings: {
          agent: {
            command: SCRIPTED_AGENT_COMMAND,
            apiKey: 'made-up-model-key-0123',
            baseUrl: 'http://127.0.0.1:9',
          },
          sandbox: { sandbox: confined, env: ['PASSED'] },
          env: { PATH: process.env.PATH, HOME: tempFolder(), PASSED: 'made-up-passed-value' },
        },
      },
    );
    const id = await create(write('new', '1'));
    await settled(id);
    const outputs = (await log(id)).flatMap(
      ({ artifacts }) => artifacts?.[0].bashOutput?.output ?? [],
    );
    expect(outputs).toEqual([
      expect.stringContaining('PASSED='),
      expect.stringContaining('PASSED='),
    ]);
    expect(outputs.join()).not.toMatch(/API_KEY|BASE_URL|GITHUB_TOKEN|made-up/);
    expect(outputs.join()).not.toContain(emulator.env.GITHUB_TOKEN);
  });

  it('stop for a message, for archiving and for the server, and then go on', async () => {
    const door = tempFolder();
    const { create, settled, send, sees, texts, call, server, start, prompts, pulls } =
      await project(
        { test: `test -e ${door}/open || sleep 600` },
        { fix: 'true', settings: { sandbox: { sandbox: confined, mount: [door] } } },
      );
    const id = await create('touch one');
    const isTesting = (times) =>
      expect
        .poll(async () => (await texts(id)).filter((text) => text === 'Running the tests'), {
          timeout: 30_000,
        })
        .toHaveLength(times);
    await isTesting(1);
    await send(id, 'touch two');
    await isTesting(2);
    await call('POST', `sessions/${id}:archive`, {});
    await settled(id, 'PAUSED');
    await call('POST', `sessions/${id}:unarchive`, {});
    await isTesting(3);
    await server.close();
    expect(pulls()).toEqual([]);
    writeFiles(door, { open: '' });
    await start();
    await sees(id, 'The tests pass');
    expect(changed(await settled(id))).toEqual(['one', 'two']);
    expect(prompts(id)).toHaveLength(2);
  });

  it('do not let the session seem to have stalled', async () => {
    const { create, sees } = await project({ test: 'sleep 600' });
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const id = await create(write('new', '1'));
    await sees(id, 'Running the tests');
    vi.advanceTimersByTime(600_000);
    await sees(id, 'Running the tests: not finished yet');
  });

  it('follow a merge that the agent resolved, and a fix does not speak of it again', async () => {
    const { create, settled, send, prompts, shop, verdicts } = await project(
      { test: CHECK },
      { fix: 'echo both > cart.js' },
    );
    const id = await create('echo ours > cart.js');
    const { headRef } = pullOf(await settled(id));
    await shop.commit({ 'cart.js': 'theirs\n' });
    await send(id, 'echo bug > cart.js; git add cart.js', { mergeBase: true });
    await settled(id);
    expect(prompts(id).map((text) => text.includes('A merge was started'))).toEqual([
      false,
      true,
      false,
    ]);
    expect((await verdicts(id)).at(-1)).toBe('The tests pass');
    expect((await shop.git(['log', '-1', '--format=%P', headRef])).trim().split(' ')).toHaveLength(
      2,
    );
  });

  it.each([
    ['are turned off', { setup: 'exit 1', test: 'exit 1' }, { tests: false }, []],
    [
      'are in a file with a mistake',
      { tset: 'exit 1' },
      {},
      [expect.stringMatching(/^Nothing is set up or tested.*jules-kit.yaml:1/)],
    ],
  ])('do not run when they %s', async (_, config, settings, said) => {
    const { create, settled, texts } = await project(config, { settings });
    const id = await create(write('new', '1'), { title: 'New' });
    expect(pullOf(await settled(id)).description).not.toContain('The tests');
    expect((await texts(id)).filter((text) => /test|set.up/.test(text))).toEqual(said);
  });
});

describe('the set-up', () => {
  it('runs before the agent, and what it leaves stays out of the patch', async () => {
    const setup = `mkdir -p vendor/lib; touch vendor/lib/a 'odd [n]ame*' wanted.lock kept.txt; echo x >> README.md; rm cart.js; git add wanted.lock -N; git reset -q`;
    const { create, settled, prompts } = await project(
      { setup },
      { fix: 'true', files: { '.gitignore': '!kept.txt\n' } },
    );
    const id = await create(
      'cp vendor/lib/a copy; echo more >> vendor/lib/a; git add -f wanted.lock; git add -A; git commit -qm All',
    );
    expect(changed(await settled(id))).toEqual(['copy', 'wanted.lock']);
    expect(prompts(id)[0]).toMatch(/set-up is done here[^]*vendor\//);
  });

  it('may build in a submodule', async () => {
    const { create, settled, shop, emulator } = await project(
      { setup: 'test ! -e lib/l.txt || { echo new > lib/l.txt; touch lib/built; }' },
      { fix: 'true' },
    );
    const library = await emulator.addRepository('acme/library', { files: { 'l.txt': 'old\n' } });
    const section = 'git config -f .gitmodules submodule.lib';
    await settled(
      await create(
        `${section}.path lib; ${section}.url ../library.git; mkdir lib; git update-index --add --cacheinfo 160000,${await library.head()},lib`,
      ),
    );
    await shop.setBranch('main', 'refs/pull/1/head');
    expect(changed(await settled(await create('cp lib/built copy')))).toEqual(['copy']);
  });

  it('keeps the conflicts of a merge for the agent', async () => {
    const { create, settled, send, shop, texts } = await project(
      { setup: 'echo x > cart.js' },
      { fix: 'true' },
    );
    const id = await create('echo ours > cart.js');
    await settled(id);
    await shop.commit({ 'cart.js': 'theirs\n' });
    await send(id, 'true', { mergeBase: true });
    await settled(id, 'FAILED');
    expect((await texts(id)).at(-1)).toContain('conflicts are left in cart.js');
  });

  it('that fails is told to the agent, who may be there to fix it', async () => {
    const { create, settled, prompts, texts } = await project(
      { setup: 'test -e needed', test: 'true' },
      { fix: 'true' },
    );
    const id = await create('touch needed');
    expect(pullOf(await settled(id)).description).toContain('The tests passed');
    expect(prompts(id)[0]).toContain('set-up failed here');
    expect(await texts(id)).toContain('The set-up failed. The agent starts all the same');
  });

  it.runIf(confined)(
    'is reused by sessions and their tests, whatever an agent does to its copy',
    async () => {
      const { create, settled, log, texts } = await project(
        { setup: 'npm ci', test: 'cat node_modules/id' },
        {
          files: { 'package.json': '{}' },
          settings: { env: { PATH: fakeNpm(), HOME: tempFolder() } },
        },
      );
      const outputs: string[] = [];
      for (const name of ['one', 'two']) {
        const id = await create(
          run(`cat node_modules/id; echo spoilt > node_modules/id; touch ${name}`),
        );
        expect(changed(await settled(id))).toEqual([name]);
        expect((await texts(id)).filter((text) => text.startsWith('Reused what'))).toHaveLength(2);
        expect((await texts(id)).join()).not.toContain('Ran: npm ci');
        outputs.push(
          ...(await log(id)).flatMap(
            ({ artifacts }) => artifacts?.[0].bashOutput?.output?.trim() || [],
          ),
        );
      }
      expect(outputs).toEqual(Array(4).fill(outputs[0]));
      expect(outputs[0]).toMatch(/^[\da-f-]{36}$/);
    },
  );
});
