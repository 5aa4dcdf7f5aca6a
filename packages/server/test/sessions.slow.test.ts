import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, processesUnder, SCRIPTED_AGENT_COMMAND, tempFolder } from '@jules-kit/e2e';
import { findPatch, SessionWatcher } from '@jules-kit/jules-client';
import { describe, expect, it } from 'vitest';
import { confined, HOLD, patchOf, pullOf, run, setUp, write } from './support.js';

const release = (world, id) => writeFileSync(join(world.sessionFolder(id), 'home', 'go'), '');

describe('a session', () => {
  it('ends with its activities, its patch and one pull request, and no checkout', async () => {
    const { create, settled, log, pulls, shop, hasCheckout } = await setUp();
    const prompt = `Add a price\n\nFixes #7. ${write('price.js', '5')} ${run('echo checked; exit 3')} [emulator: say Added \`price\`, as @ann asked in #9. <img src=x>]`;
    const id = await create(prompt);
    const session = await settled(id);

    expect(id).toMatch(/^\d{20}$/);
    expect(session).toMatchObject({ title: 'Add a price', prompt });
    expect(patchOf(session)).toMatchObject({
      baseCommitId: await shop.head(),
      unidiffPatch: expect.stringContaining('+++ b/price.js\n@@ -0,0 +1 @@\n+5'),
    });
    expect(pulls()).toHaveLength(1);
    const pull = pullOf(session);
    expect(pull).toMatchObject({
      title: 'Add a price',
      baseRef: 'main',
      headRef: `add-a-price-${id}`,
    });
    expect(pull.description).toContain(
      'Added `price`, as @&#8203;ann asked in \\#&#8203;9. \\<img src=x\\>',
    );
    expect(pull.description).toMatch(/^Fixes #7$/m);
    expect(await shop.read('price.js', pull.headRef)).toBe('5\n');

    const activities = await log(id);
    expect(activities.flatMap(({ artifacts }) => artifacts?.[0].bashOutput ?? [])).toEqual([
      { command: 'echo checked; exit 3', output: 'checked\n', exitCode: 3 },
    ]);
    expect(activities.map(({ progressUpdated }) => progressUpdated?.title)).toContain(
      'Edited price.js',
    );
    expect(activities.at(-1)).toMatchObject({
      sessionCompleted: {},
      artifacts: [{ changeSet: { gitPatch: patchOf(session) } }],
    });
    expect(hasCheckout(id)).toBe(false);
  });

  it('pushes nothing unless a pull request was asked for', async () => {
    const { create, settled, pulls, shop } = await setUp();
    const session = await settled(await create(write('a', 'b'), { autoMode: 'NONE' }));
    expect(patchOf(session).unidiffPatch).toContain('+b');
    expect([pulls(), [...(await shop.branches()).keys()]]).toEqual([[], ['main']]);
  });

  it('works without a repository, also after a follow-up', async () => {
    const { create, settled, send } = await setUp();
    const id = await create(
      `${write('a.txt', 'first')} ${run('mkdir node_modules; touch node_modules/x')}`,
      { source: undefined },
    );
    await settled(id);
    await send(id, run('cat a.txt > b.txt'));
    const patch = patchOf(await settled(id));
    expect(patch.unidiffPatch.match(/^\+.*/gm)).toEqual([
      '+++ b/a.txt',
      '+first',
      '+++ b/b.txt',
      '+first',
    ]);
    expect(patch.baseCommitId).toBeUndefined();
  });

  it('completes with no outputs when nothing needed changing', async () => {
    const { create, settled, pulls } = await setUp();
    expect((await settled(await create('[emulator: no-change]'))).outputs).toBeUndefined();
    expect(pulls()).toEqual([]);
  });

  it('fails on a branch that does not exist, before any agent runs', async () => {
    const { create, settled, texts } = await setUp();
    const id = await create('x', { branch: 'nope' });
    await settled(id, 'FAILED');
    expect(await texts(id)).toEqual([
      'Preparing the checkout',
      expect.stringContaining('no branch, tag or commit "nope"'),
    ]);
  });

  it("fails with the agent's error, keeps the patch so far, and goes on after a message", async () => {
    const { create, settled, texts, send, pulls } = await setUp();
    const id = await create(`${write('half', 'done')} [emulator: fail It broke]`);
    expect(patchOf(await settled(id, 'FAILED')).unidiffPatch).toContain('+done');
    expect((await texts(id)).at(-1)).toContain('It broke');
    expect(pulls()).toEqual([]);
    await send(id, write('whole', 'done'));
    expect(patchOf(await settled(id)).unidiffPatch).toMatch(/b\/half[^]*b\/whole/);
  });

  it('has no patch once a follow-up has taken the change back', async () => {
    const { create, settled, send, client } = await setUp();
    const id = await create(write('a', 'b'), { autoMode: 'NONE' });
    await settled(id);
    await send(id, '[emulator: delete a]');
    const session = await settled(id);
    expect(await findPatch(client, id)).toBeUndefined();
    expect((await new SessionWatcher(client).observe(session)).row.outcome).toBe('no_changes');
  });

  it('keeps the values that the agent was given out of its activities and its pull request', async () => {
    const { create, settled, log } = await setUp({
      settings: {
        sandbox: { sandbox: confined, env: ['NPM_TOKEN'] },
        env: { PATH: process.env.PATH, NPM_TOKEN: 'passed-secret' },
      },
    });
    const id = await create(
      `${write('a', 'b')} ${run('echo $NPM_TOKEN')} [emulator: say It is passed-secret.]`,
    );
    const { description } = pullOf(await settled(id));
    expect(description).toMatch(/^It is \\\[REDACTED/);
    expect(JSON.stringify(await log(id))).not.toContain('passed-secret');
  });
});

describe('a plan', () => {
  it('waits with no process, is made again after a message, and is approved once', async () => {
    const { create, settled, client, log, send, call, folder, pulls } = await setUp();
    const id = await create(`[emulator: plan Look; Write] ${write('a', 'b')}`, {
      requirePlanApproval: true,
    });
    expect((await settled(id, 'AWAITING_PLAN_APPROVAL')).outputs).toBeUndefined();
    expect(processesUnder(folder)).toEqual([]);
    await send(id, '[emulator: plan Think again]');
    await settled(id, 'AWAITING_PLAN_APPROVAL');
    const plans = (await log(id)).flatMap(({ planGenerated }) => planGenerated?.plan ?? []);
    expect(plans.map(({ steps }) => steps?.map(({ title }) => title))).toEqual([
      ['Look', 'Write'],
      ['Think again'],
    ]);

    await Promise.all([client.approvePlan(id), client.approvePlan(id)]);
    await settled(id);
    expect((await call('POST', `sessions/${id}:approvePlan`, {})).status).toBe(200);
    const approvals = (await log(id)).filter(
      ({ planApproved, originator }) => planApproved && originator === 'user',
    );
    expect(approvals).toMatchObject([{ planApproved: { planId: plans[1].id } }]);
    expect(pulls()).toHaveLength(1);
  });

  it('cannot be approved where there is none', async () => {
    const { create, settled, call } = await setUp();
    const id = await create('x');
    await settled(id);
    expect((await call('POST', `sessions/${id}:approvePlan`, {})).body.error.status).toBe(
      'FAILED_PRECONDITION',
    );
  });
});

describe('a question', () => {
  it.each(['ask', 'elicit'])('by %s waits with no process until it is answered', async (how) => {
    const { create, settled, texts, send, folder } = await setUp();
    const id = await create(`[emulator: ${how} Which colour?] ${write('colour', 'red')}`);
    await settled(id, 'AWAITING_USER_FEEDBACK');
    expect((await texts(id)).at(-1)).toContain('Which colour?');
    expect(processesUnder(folder)).toEqual([]);
    await send(id, 'Red');
    expect(patchOf(await settled(id)).unidiffPatch).toContain('+red');
  });

  it('in a turn that changed nothing waits, although an earlier turn changed something', async () => {
    const world = await setUp();
    const id = await world.create(`${write('a', '1')} ${HOLD} [emulator: say Wrote a.]`);
    await world.sees(id, 'echo holding');
    await world.send(id, '[emulator: no-change] [emulator: say Which database?]');
    release(world, id);
    await world.settled(id, 'AWAITING_USER_FEEDBACK');
    expect(world.pulls()).toEqual([]);
    await world.client.archiveSession(id);
    expect(world.hasCheckout(id)).toBe(false);
    await world.send(id, `${write('b', '2')} [emulator: say Wrote b.]`);
    expect(pullOf(await world.settled(id)).description).toMatch(/^Wrote a.\n\nWrote b.\n/);
  });

  it.each([
    ['Which database?\\n1. SQLite\\n2. Postgres', 'AWAITING_USER_FEEDBACK'],
    ['My plan:\\n1. Add it\\n\\nShall I go on?', 'AWAITING_PLAN_APPROVAL'],
  ])('while planning: %s is %s', async (text, state) => {
    const script = tempFolder({ 'agent.mjs': `export default ({ say }) => say('${text}');` });
    const command = `${SCRIPTED_AGENT_COMMAND} ${script}/agent.mjs`;
    const { create, settled } = await setUp({ settings: { agent: { command } } });
    expect(
      (await settled(await create('x', { requirePlanApproval: true }), state)).outputs,
    ).toBeUndefined();
  });

  it('after a change is no reason to hold the change back', async () => {
    const { create, settled } = await setUp();
    expect(
      pullOf(await settled(await create(`${write('a', 'b')} [emulator: say Anything else?]`))),
    ).toBeDefined();
  });
});

describe('a follow-up', () => {
  it.each([
    ['loads its conversation', ''],
    ['cannot load one', ' --no-load'],
  ])('reaches an agent that %s, with what came before', async (_name, flag) => {
    const { create, settled, send, texts } = await setUp({
      settings: { agent: { command: SCRIPTED_AGENT_COMMAND + flag } },
    });
    const id = await create('Remember the number 4711');
    await settled(id);
    await send(id, flag ? 'Write it down' : '[emulator: history]');
    const session = await settled(id);
    const seen = flag
      ? patchOf(session).unidiffPatch.match(/4711/g)
      : (await texts(id)).join().match(/Earlier prompts:\nRemember the number 4711/g);
    expect(seen).toHaveLength(flag ? 2 : 1);
  });

  it('during a turn gets a turn of its own, before anything is delivered', async () => {
    const world = await setUp();
    const id = await world.create(`${write('a', '1')} ${HOLD}`);
    await world.sees(id, 'echo holding');
    await world.send(id, write('b', '2'));
    release(world, id);
    const { headRef } = pullOf(await world.settled(id));
    expect(await world.shop.files(headRef)).toMatchObject({ a: '1\n', b: '2\n' });
    expect(
      (await world.texts(id)).filter((text) => /^(Completed|Opened|Pushed)/.test(text ?? '')),
    ).toHaveLength(2);
  });
});

describe('the queue', () => {
  it('runs as many as the limit allows, oldest first', async () => {
    const world = await setUp({ settings: { maxSessions: 2 } });
    const ids: string[] = [];
    for (let count = 0; count < 4; count++) ids.push(await world.create(HOLD));
    const states = () =>
      Promise.all(ids.map(async (id) => (await world.client.getSession(id)).state));
    await Promise.all(ids.slice(0, 2).map((id) => world.sees(id, 'echo holding')));
    expect(await states()).toEqual(['IN_PROGRESS', 'IN_PROGRESS', 'QUEUED', 'QUEUED']);
    release(world, ids[1]);
    await eventually(async () =>
      expect(await states()).toEqual(['IN_PROGRESS', 'COMPLETED', 'IN_PROGRESS', 'QUEUED']),
    );
  });
});

describe('stopping', () => {
  it('archiving ends the agent before it answers and keeps the patch, and unarchiving goes on', async () => {
    const world = await setUp();
    const { client, folder } = world;
    const id = await world.create(`${write('a', 'early')} ${HOLD} ${write('b', 'late')}`);
    await world.sees(id, 'echo holding');
    expect(processesUnder(folder)).not.toEqual([]);
    const archived = await client.archiveSession(id);
    expect(processesUnder(folder)).toEqual([]);
    expect(archived).toMatchObject({ state: 'PAUSED', archived: true });
    expect(patchOf(archived).unidiffPatch).toContain('+early');
    expect([world.hasCheckout(id), world.pulls()]).toEqual([false, []]);

    release(world, id);
    await client.unarchiveSession(id);
    const { headRef } = pullOf(await world.settled(id));
    expect(await world.shop.files(headRef)).toMatchObject({ a: 'early\n', b: 'late\n' });
  });

  it('deleting ends the agent and leaves no file of the session', async () => {
    const { create, sees, client, folder, call, sessionFolder, server } = await setUp();
    const id = await create(HOLD);
    await sees(id, 'echo holding');
    await client.deleteSession(id);
    expect(processesUnder(folder)).toEqual([]);
    expect((await call('GET', `sessions/${id}`)).status).toBe(404);
    await server.close();
    expect(() => readFileSync(join(sessionFolder(id), 'prompt.txt'))).toThrow('ENOENT');
  });

  it('a message that races a delete is refused, and the place is freed', async () => {
    const { create, sees, call, send, settled } = await setUp({ settings: { maxSessions: 1 } });
    const id = await create(HOLD);
    await sees(id, 'echo holding');
    const deleting = call('DELETE', `sessions/${id}`);
    await eventually(async () => expect((await send(id, 'More')).status).toBe(404));
    expect((await deleting).status).toBe(200);
    await settled(await create('x'));
  });

  it('the time limit fails the session with its patch so far, and a message gives it more', async () => {
    const world = await setUp({ settings: { maxMinutes: 0.1 } });
    const id = await world.create(`${write('a', 'so-far')} ${HOLD}`);
    expect(patchOf(await world.settled(id, 'FAILED')).unidiffPatch).toContain('+so-far');
    expect((await world.texts(id)).at(-1)).toContain('limit of 0.1 minutes (JULES_MAX_MINUTES)');
    expect(world.pulls()).toEqual([]);
    release(world, id);
    await world.send(id, 'Go on');
    expect(pullOf(await world.settled(id))).toBeDefined();
  });

  it('an agent that dies is started again, in the same checkout', async () => {
    const { create, settled, texts } = await setUp();
    const id = await create(`${write('a', '1')} [emulator: crash] ${run('cp a b')}`);
    expect(patchOf(await settled(id)).unidiffPatch).toContain('+++ b/b');
    expect((await texts(id)).join()).toContain('Starting the agent again');
  });

  it('one that logs to stdout without a line end is still understood', async () => {
    const script = tempFolder({
      'agent.mjs':
        "export default ({ write }) => (write('a', 'b'), process.stdout.write('working...'));",
    });
    const command = `${SCRIPTED_AGENT_COMMAND} ${script}/agent.mjs`;
    const { create, settled } = await setUp({ settings: { agent: { command } } });
    expect(pullOf(await settled(await create('x')))).toBeDefined();
  });

  it.runIf(confined)('one that keeps dying fails the session', async () => {
    const { create, settled, texts } = await setUp();
    const id = await create(run('kill -9 $PPID'));
    await settled(id, 'FAILED');
    expect((await texts(id)).at(-1)).toContain('The agent died 3 times');
  });
});
