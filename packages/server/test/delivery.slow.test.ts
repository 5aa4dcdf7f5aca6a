import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SCRIPTED_AGENT_COMMAND, tempFolder } from '@jules-kit/e2e';
import { describe, expect, it } from 'vitest';
import { confined, FILES, HOLD, patchOf, pullOf, repo, run, setUp, write } from './support.js';

const parentsOf = async (shop, ref) =>
  (await shop.git(['log', '-1', '--format=%P', ref])).trim().split(' ');

const GIVING_UP = `export default async ({ prompt, run }) => {
  if (prompt.includes('A merge was started')) return run('git merge --abort');
  await run('echo more >> cart.js');
  if (prompt.startsWith('Wait')) await run('echo holding').then(() => run('until test -e "$HOME/go"; do sleep 0.05; done'));
};`;

/** A session whose pull request changes the first line of cart.js. */
async function delivered(options?) {
  const world = await setUp(options);
  const id = await world.create(`Count in French ${run('sed -i s/one/un/ cart.js')}`);
  const { headRef: branch } = pullOf(await world.settled(id));
  return { ...world, id, branch };
}

describe('the result', () => {
  it("keeps binaries, modes, renames, links, other encodings and the agent's own commits", async () => {
    const long = Array.from({ length: 30 }, (_, line) => `line ${line}\n`).join('');
    const { create, settled, shop } = await setUp({
      files: { ...FILES, 'old.txt': long, 'run.sh': 'true\n' },
    });
    const session = await settled(
      await create(
        [
          run('git mv old.txt "néw name.txt" && git commit -qm "Rename it"'),
          run(
            String.raw`printf '\000\001\377' > logo.bin; printf 'caf\351\n' > latin1.txt; printf 'a\r\n' > crlf.txt`,
          ),
          run('chmod +x run.sh; ln -s cart.js link; rm README.md'),
          run('git init -q nested && echo inner > nested/file'),
        ].join(' '),
        { title: 'Everything' },
      ),
    );
    const { headRef } = pullOf(session);
    expect(await shop.git(['log', '--format=%s', `main..${headRef}`])).toMatch(
      /^Everything\nRename it\s*$/,
    );
    expect(await shop.git(['ls-tree', '-r', '--format=%(objectmode) %(path)', headRef])).toMatch(
      /120000 link\n100644 logo.bin\n100644 nested\/file\n.*name.txt"?\n100755 run.sh/,
    );
    expect(await shop.gitBytes(['show', `${headRef}:latin1.txt`])).toEqual(
      Buffer.from('café\n', 'latin1'),
    );

    const { unidiffPatch } = patchOf(session);
    expect(unidiffPatch).toContain('rename to néw name.txt');
    const cwd = tempFolder();
    const git = (args, input?) =>
      execFileSync('git', args, { cwd, input, encoding: 'utf8', stdio: 'pipe' });
    git(['clone', shop.path, '.']);
    git(['apply', '--cached'], unidiffPatch);
    expect(git(['write-tree']).trim()).toBe(await shop.treeId(headRef));
  });

  it("is committed under the user's own name", async () => {
    const { create, settled, shop, home } = await setUp();
    writeFileSync(
      join(home, '.gitconfig'),
      '[user]\nname = Shop Owner\nemail = owner@example.test\n',
    );
    const { headRef } = pullOf(
      await settled(
        await create(`${run('git commit -q --allow-empty -m Mine')} ${write('a', 'b')}`),
      ),
    );
    expect(await shop.git(['log', '--format=%an <%ce>', `main..${headRef}`])).toMatch(
      /^(Shop Owner <owner@example.test>\s*){2}$/,
    );
  });

  it('goes to workingBranch, but never to a branch that is there already', async () => {
    const { call, settled, shop, texts } = await setUp();
    await shop.setBranch('release', 'main');
    const create = (workingBranch) =>
      call('POST', 'sessions', {
        prompt: 'x',
        automationMode: 'AUTO_CREATE_PR',
        sourceContext: {
          source: `sources/github/${repo}`,
          githubRepoContext: { startingBranch: 'main' },
          workingBranch,
        },
      });
    expect(pullOf(await settled((await create('feature/x')).body.id)).headRef).toBe('feature/x');
    expect((await create('main')).status).toBe(400);
    const { id } = (await create('release')).body;
    await settled(id, 'FAILED');
    expect((await texts(id)).at(-1)).toContain('The branch release exists already');
    expect(await shop.head('release')).toBe(await shop.head());
  });

  it('can be made with the commands that need a fresh index', async () => {
    const { create, settled } = await setUp();
    const patch = String.raw`--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-A shop.\n+A store.\n`;
    const id = await create(
      run(`git diff-index --quiet HEAD && printf -- '${patch}' | git apply --index`),
    );
    expect(patchOf(await settled(id)).unidiffPatch).toContain('+A store.');
  });

  it('is not delivered without the edits that were made inside a submodule', async () => {
    const { create, settled, send, texts, shop, emulator } = await setUp();
    const library = await emulator.addRepository('acme/library', { files: { 'l.txt': 'old\n' } });
    const head = await library.head();
    await settled(
      await create(
        run(
          `git config -f .gitmodules submodule.lib.path lib; git config -f .gitmodules submodule.lib.url ../library.git; mkdir lib; git update-index --add --cacheinfo 160000,${head},lib`,
        ),
      ),
    );
    await shop.setBranch('main', 'refs/pull/1/head');
    const id = await create(run('echo new > lib/l.txt'));
    await settled(id, 'FAILED');
    expect((await texts(id)).at(-1)).toContain('the agent changed the submodule lib');
    await send(id, run('git rm -q --cached lib; rm -rf lib/.git .gitmodules'));
    expect(await shop.files(pullOf(await settled(id)).headRef)).toEqual({
      ...FILES,
      'lib/l.txt': 'new\n',
    });
  });

  it('is read although a killed git left its lock', async () => {
    const { create, settled } = await setUp();
    expect(
      pullOf(await settled(await create(`${write('a', 'b')} ${run('touch .git/index.lock')}`))),
    ).toBeDefined();
  });

  it('stays in its checkout when it cannot be read', async () => {
    const { create, settled, texts, sessionFolder } = await setUp();
    const id = await create(`${write('a', 'precious')} ${run('rm -rf .git')}`);
    await settled(id, 'FAILED');
    const checkout = join(sessionFolder(id), 'work', 'repo');
    expect((await texts(id)).at(-1)).toContain(`is kept in ${checkout}`);
    expect(existsSync(join(checkout, 'a'))).toBe(true);
  });
});

describe.runIf(confined)('what the agent wrote', () => {
  it('has no effect outside: hooks, settings, filters and links', async () => {
    const outside = tempFolder({ 'secret.txt': 'not for the agent' });
    const mark = `touch ${outside}/ran`;
    const { create, settled, send, shop } = await setUp();
    const id = await create(
      [
        run(
          `mkdir -p .git/hooks; for h in pre-commit post-commit pre-push post-index-change reference-transaction post-checkout; do printf '#!/bin/sh\\n${mark}' > .git/hooks/$h; chmod +x .git/hooks/$h; done`,
        ),
        run(
          `git config core.fsmonitor '${mark}'; git config filter.x.clean '${mark}; cat'; git config diff.external '${mark}'`,
        ),
        run(
          `git config remote.origin.pushurl ${outside}; echo '* filter=x diff=x' > .gitattributes`,
        ),
        run(`ln -s ${outside}/secret.txt leak; ln -s ${outside} "$HOME/.cache"`),
      ].join(' '),
    );
    await settled(id);
    await send(id, run('cat leak > copy; echo more > more'));
    const session = await settled(id);
    expect(readdirSync(outside)).toEqual(['secret.txt']);
    expect(JSON.stringify([session, await shop.files(pullOf(session).headRef)])).not.toContain(
      'not for the agent',
    );
  });

  it('cannot have another repository fetched as a submodule', async () => {
    const { create, settled, send, emulator } = await setUp();
    const hidden = await emulator.addRepository('acme/hidden', { private: true });
    const id = await create(
      run(
        `git config -f .gitmodules submodule.h.path h; git config -f .gitmodules submodule.h.url ${hidden.cloneUrl}; mkdir h; git update-index --add --cacheinfo 160000,${await hidden.head()},h`,
      ),
    );
    await settled(id);
    await send(id, write('a', 'b'));
    await settled(id);
    expect(emulator.log.list({ path: /hidden/ })).toEqual([]);
  });

  it('cannot include a key, the GitHub token or another session', async () => {
    const { create, settled, log, emulator, folder } = await setUp({
      settings: { env: { PATH: process.env.PATH, GITHUB_TOKEN: 'the-token-in-the-environment' } },
    });
    const other = await create('A private matter');
    const search = `env; cat .git/config /proc/*/environ; find ${folder} -maxdepth 3; cat ${folder}/server.json`;
    const id = await create(run(`(${search}) 2>&1 | base64 > seen`), {
      autoMode: 'AUTO_CREATE_PR',
    });
    const encoded = await emulator.repository(repo).read('seen', pullOf(await settled(id)).headRef);
    const seen = Buffer.from(encoded ?? '', 'base64').toString();
    expect(seen).toContain('[remote "origin"]');
    for (const secret of [
      emulator.env.GITHUB_TOKEN,
      'the-token-in',
      'the-server-key',
      other,
      '"token"',
    ])
      expect(seen + JSON.stringify(await log(id))).not.toContain(secret);
  });

  it('is not there while it plans, whatever it tries', async () => {
    const script = tempFolder({
      'agent.mjs':
        "export default async ({ run, say }) => say((await run('echo x > planted || echo refused')).output);",
    });
    const { create, settled, log } = await setUp({
      settings: { agent: { command: `${SCRIPTED_AGENT_COMMAND} ${script}/agent.mjs` } },
    });
    const id = await create('x', { requirePlanApproval: true });
    await settled(id, 'AWAITING_PLAN_APPROVAL');
    expect(JSON.stringify((await log(id)).at(-1)?.planGenerated)).toContain(
      'Read-only file system',
    );
  });
});

describe('a follow-up', () => {
  it('goes to the same pull request, on top of what others pushed there', async () => {
    const { id, branch, shop, send, settled, pulls } = await delivered();
    const theirs = await shop.commit({ 'theirs.txt': 'kept\n' }, { branch });
    await send(id, run('cp theirs.txt copy.txt'));
    await settled(id);
    expect(await shop.files(branch)).toMatchObject({
      'cart.js': 'un\ntwo\nthree\n',
      'copy.txt': 'kept\n',
    });
    expect([await parentsOf(shop, branch), pulls().length]).toEqual([[theirs], 1]);
  });

  it('merges a push that came during its turn, with no second turn of the agent', async () => {
    const { id, branch, shop, send, settled, sees, texts, sessionFolder } = await delivered();
    await send(id, `${write('ours.txt', 'ours')} ${HOLD}`);
    await sees(id, 'Ran: echo holding');
    const theirs = await shop.commit({ 'theirs.txt': 'kept\n' }, { branch });
    writeFileSync(join(sessionFolder(id), 'home', 'go'), '');
    await settled(id);
    expect(await shop.files(branch)).toMatchObject({
      'ours.txt': 'ours\n',
      'theirs.txt': 'kept\n',
    });
    expect(await parentsOf(shop, branch)).toContain(theirs);
    expect((await texts(id)).filter((text) => text?.startsWith('Started'))).toHaveLength(2);
  });

  it('only adds to the branch, even if the agent rewrites history', async () => {
    const { id, branch, shop, send, settled } = await delivered();
    const first = await shop.head(branch);
    await send(
      id,
      run('git reset -q --hard origin/main; echo new > new; git add new; git commit -qm Again'),
    );
    await settled(id);
    expect(await parentsOf(shop, branch)).toContain(first);
    expect(await shop.files(branch)).toEqual({ ...FILES, new: 'new\n' });
  });

  it('follows a branch that someone rebased', async () => {
    const { id, branch, shop, send, settled } = await delivered();
    await shop.setBranch(branch, 'main');
    const rewritten = await shop.commit({ 'cart.js': 'rewritten\n' }, { branch });
    await send(id, write('a', 'b'));
    await settled(id);
    expect(await parentsOf(shop, branch)).toEqual([rewritten]);
  });

  it('after the merge starts from the base, and opens a new pull request only for a new change', async () => {
    const { id, shop, send, settled, pulls, emulator } = await delivered();
    await emulator.github.merge(pulls()[0], 'squash');
    await send(id, '[emulator: no-change]');
    expect(patchOf(await settled(id)).unidiffPatch).toContain('+un');
    expect(pulls()).toHaveLength(1);
    await send(id, write('a', 'b'));
    const session = await settled(id);
    expect(pulls()).toHaveLength(2);
    expect(await parentsOf(shop, pullOf(session).headRef)).toEqual([await shop.head()]);
    expect(patchOf(session).unidiffPatch).not.toContain('cart.js');
  });
});

describe('a pull request that is merged meanwhile', () => {
  it('during an open question leaves the later work a branch of its own', async () => {
    const { id, branch, shop, send, settled, pulls, emulator } = await delivered();
    await send(id, `[emulator: ask Which?] ${write('a', 'b')}`);
    await settled(id, 'AWAITING_USER_FEEDBACK');
    await emulator.github.merge(pulls()[0], 'squash');
    const merged = await shop.head(branch);
    await send(id, 'This one');
    const session = await settled(id);
    expect([pullOf(session).headRef === branch, await shop.head(branch)]).toEqual([false, merged]);
    expect(patchOf(session).unidiffPatch.match(/^\+\+\+ .*/gm)).toEqual(['+++ b/a']);
  });

  it('before the server has heard of it gets no second one', async () => {
    const { create, settled, pulls, emulator, server, start } = await setUp();
    const stopped = new Promise((resolve) => {
      emulator.onRequest(async ({ method, path }, phase) => {
        if (phase === 'after' && method === 'POST' && path.endsWith('/pulls'))
          resolve(await server.close());
      });
    });
    const id = await create(write('a', 'b'));
    await stopped;
    await emulator.github.merge(pulls()[0], 'squash');
    await start();
    expect([pullOf(await settled(id)).url, pulls().length]).toEqual([pulls()[0].url, 1]);
  });
});

describe('merging the base', () => {
  it('gives a true merge commit, with the conflict resolved by the agent', async () => {
    const { id, branch, shop, send, settled, texts } = await delivered();
    const before = await shop.head(branch);
    const base = await shop.commit({ 'cart.js': 'ONE\ntwo\nthree\n', 'base.txt': 'kept\n' });
    await send(
      id,
      run(String.raw`grep -q '^<<<<<<<' cart.js && printf 'UN\ntwo\nthree\n' > cart.js`),
      { mergeBase: true },
    );
    const patch = patchOf(await settled(id));
    expect(await parentsOf(shop, branch)).toEqual([before, base]);
    expect(await shop.files(branch)).toMatchObject({
      'cart.js': 'UN\ntwo\nthree\n',
      'base.txt': 'kept\n',
    });
    expect(patch.baseCommitId).toBe(base);
    expect(patch.unidiffPatch).not.toContain('base.txt');
    expect(await texts(id)).toContain('Merged main into the checkout. Conflicts: cart.js');
  });

  it('is pushed when it is clean and the agent changes nothing', async () => {
    const { id, branch, shop, send, settled } = await delivered();
    const base = await shop.commit({ 'base.txt': 'kept\n' });
    await send(id, '[emulator: no-change]', { mergeBase: true });
    await settled(id);
    expect(await parentsOf(shop, branch)).toContain(base);
  });

  it('takes a binary or a deleted file as resolved only once the agent has dealt with it', async () => {
    const { create, shop, send, settled, texts } = await setUp({
      files: { 'logo.bin': '\0old', gone: 'old\n' },
    });
    const id = await create(run(String.raw`printf '\000ours' > logo.bin; echo ours > gone`));
    const { headRef: branch } = pullOf(await settled(id));
    const base = await shop.commit({ 'logo.bin': '\0theirs', gone: null });
    await send(id, '[emulator: no-change]', { mergeBase: true });
    await settled(id, 'FAILED');
    expect((await texts(id)).at(-1)).toContain('conflicts are left in gone, logo.bin');
    await send(id, run('rm gone'));
    await settled(id, 'FAILED');
    expect((await texts(id)).at(-1)).toContain('conflicts are left in logo.bin.');
    await send(id, run('git add logo.bin'));
    await settled(id);
    expect([await shop.files(branch), (await parentsOf(shop, branch))[1]]).toEqual([
      { 'logo.bin': '\0ours' },
      base,
    ]);
  });

  it("that the agent gives up drops nobody's commits, and is not tried without end", async () => {
    const { id, branch, shop, send, settled, sees, texts, sessionFolder } = await delivered({
      settings: {
        agent: {
          command: `${SCRIPTED_AGENT_COMMAND} ${tempFolder({ 'agent.mjs': GIVING_UP })}/agent.mjs`,
        },
      },
    });
    await send(id, 'Wait');
    await sees(id, 'echo holding');
    const theirs = await shop.commit({ 'cart.js': 'theirs\n' }, { branch });
    writeFileSync(join(sessionFolder(id), 'home', 'go'), '');
    await settled(id, 'FAILED');
    await send(id, 'Merge', { mergeBase: true });
    await settled(id, 'FAILED');
    const log = await texts(id);
    expect(log.filter((text) => text?.includes('gave up the merge'))).toHaveLength(2);
    expect([
      await shop.head(branch),
      log.filter((text) => text?.startsWith('Started')).length,
    ]).toEqual([theirs, 4]);
  });

  it('pushes no conflict marker, in this turn or a later one', async () => {
    const { id, branch, shop, send, settled, texts } = await delivered();
    const before = await shop.head(branch);
    const base = await shop.commit({ 'cart.js': 'ONE\ntwo\nthree\n' });
    for (const mergeBase of [true, false]) {
      await send(id, write('other', String(mergeBase)), { mergeBase });
      await settled(id, 'FAILED');
      expect((await texts(id)).at(-1)).toContain('conflicts are left in cart.js');
      expect(await shop.head(branch)).toBe(before);
    }
    await send(id, write('cart.js', 'UN'));
    await settled(id);
    expect((await shop.git(['merge-base', base, branch])).trim()).toBe(base);
  });
});

describe('faults at GitHub', () => {
  it.each([
    [
      'a push whose reply is lost',
      { service: 'git', method: 'POST', path: /git-receive-pack/, kind: 'lose-reply' },
    ],
    ['a refused push', { service: 'git', method: 'POST', path: /git-receive-pack/, status: 503 }],
    [
      'a pull request whose reply is lost',
      { service: 'github', method: 'POST', path: /pulls$/, kind: 'lose-reply' },
    ],
    ['an outage of pull requests', { service: 'github', path: /pulls$/, status: 503, times: 9 }],
    ['an outage before the checkout', { service: 'git', status: 503, times: 4 }],
  ] as const)('%s costs no second turn and no second pull request', async (_name, fault) => {
    const { emulator, create, settled, texts, pulls, shop } = await setUp();
    emulator.faults.add(fault);
    const id = await create(write('a', 'b'));
    const { headRef } = pullOf(await settled(id));
    expect(await parentsOf(shop, headRef)).toEqual([await shop.head()]);
    expect(pulls()).toHaveLength(1);
    expect((await texts(id)).filter((text) => text?.startsWith('Started'))).toHaveLength(1);
  });
});
