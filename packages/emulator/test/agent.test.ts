import { describe, expect, test } from 'vitest';
import { SHOP, setUp } from './support.js';

const AUTO_PR = { automationMode: 'AUTO_CREATE_PR' };

describe('a session', () => {
  test('is queued, works, and ends with its change set before its pull request', async () => {
    const { emulator, jules, advance, stateOf, shop } = await setUp();
    const { body } = await jules('POST /sessions', {
      prompt: 'Fix it',
      sourceContext: SHOP,
      ...AUTO_PR,
    });
    const { id } = body;
    expect(body).not.toHaveProperty('state');
    expect(BigInt(id)).toBeGreaterThan(2n ** 63n);
    expect(await stateOf(id)).toBe('QUEUED');
    expect((await jules(`GET /sessions/${id}/activities`)).status).toBe(404);
    expect((await jules(`POST /sessions/${id}:sendMessage`, { prompt: 'Hi' })).status).toBe(404);
    advance(25);
    expect(await stateOf(id)).toBe('IN_PROGRESS');
    expect((await jules(`GET /sessions/${id}/activities`)).status).toBe(404);
    advance(100);
    const { state, outputs } = (await jules(`GET /sessions/${id}`)).body;
    expect(state).toBe('COMPLETED');
    expect(outputs).toMatchObject([
      { changeSet: { gitPatch: { baseCommitId: await shop.head() } } },
      { pullRequest: { url: `${emulator.url}/acme/shop/pull/1`, headRef: `fix-it-${id}` } },
    ]);
    expect(await shop.read(`jules/${id}.md`, `fix-it-${id}`)).toBe('Fix it\n');
  });

  test('lapses to COMPLETED with an unapproved plan, which approval revives only if switched on', async () => {
    const { emulator, jules, create, advance, stateOf } = await setUp();
    const id = await create({ requirePlanApproval: true });
    advance(1000);
    expect(await stateOf(id)).toBe('AWAITING_PLAN_APPROVAL');
    advance(3_600_000);
    expect(await stateOf(id)).toBe('COMPLETED');
    expect(emulator.jules.session(id).outputs).toEqual([]);
    expect((await jules(`POST /sessions/${id}:approvePlan`, {})).status).toBe(200);
    advance(1000);
    expect(await stateOf(id)).toBe('COMPLETED');
    expect(emulator.jules.session(id).activities).toHaveLength(1);
    emulator.configure({ approveLapsedPlans: true });
    await jules(`POST /sessions/${id}:approvePlan`, {});
    expect(await stateOf(id)).toBe('COMPLETED');
    advance(30);
    expect(await stateOf(id)).toBe('IN_PROGRESS');
    advance(100);
    await emulator.settle();
    expect(emulator.jules.session(id).outputs).toHaveLength(1);
  });

  test('plans again on a message, even after a lapse, and works once approved', async () => {
    const { emulator, jules, create, advance, stateOf } = await setUp();
    const id = await create({ requirePlanApproval: true });
    advance(4_000_000);
    await jules(`POST /sessions/${id}:sendMessage`, { prompt: 'Go on' });
    advance(1000);
    expect(await stateOf(id)).toBe('AWAITING_PLAN_APPROVAL');
    await jules(`POST /sessions/${id}:approvePlan`, {});
    expect((await emulator.jules.finish(id)).outputs).toHaveLength(1);
  });

  test('asks its question and then uses the answer', async () => {
    const { emulator, jules, create, advance, stateOf } = await setUp({
      agent: () => ({ question: 'Which?', edits: (_files, [answer]) => ({ 'a.txt': answer! }) }),
    });
    const id = await create();
    advance(1000);
    expect(await stateOf(id)).toBe('AWAITING_USER_FEEDBACK');
    await jules(`POST /sessions/${id}:sendMessage`, { prompt: 'blue' });
    advance(1000);
    expect(await stateOf(id)).toBe('COMPLETED');
    expect(emulator.jules.session(id).patch).toContain('+blue');
  });

  test.each([
    ['[emulator: fail No disk]', 'FAILED', 'No disk'],
    ['[emulator: stall]', 'IN_PROGRESS', 'unidiffPatch'],
    ['[emulator: takes 5000]', 'IN_PROGRESS', 'Reading'],
    ['[emulator: ask Why?]', 'AWAITING_USER_FEEDBACK', 'Why?'],
    ['[emulator: no-change]', 'COMPLETED', 'No change'],
    ['[emulator: write a.txt new text] [emulator: delete b.txt]', 'COMPLETED', /\+new text.*-two/],
    ['[emulator: dance]', 'FAILED', 'does not understand'],
  ])('follows the directive %s', async (prompt, state, text) => {
    const { jules, create, advance, stateOf } = await setUp();
    const id = await create({ prompt });
    advance(1000);
    expect(await stateOf(id)).toBe(state);
    expect((await jules(`GET /sessions/${id}/activities`)).text).toMatch(text);
  });

  test('fails on a missing branch or a broken script, and a message revives it', async () => {
    const { emulator, jules, advance, stateOf } = await setUp();
    const lost = await emulator.jules.runSession({ repo: 'acme/shop', branch: 'missing' });
    expect(lost.state).toBe('FAILED');
    const script = { edits: () => JSON.parse('{') };
    const { id, activities } = await emulator.jules.runSession({ repo: 'acme/shop', script });
    expect(activities.at(-1)?.sessionFailed?.reason).toContain('SyntaxError');
    await jules(`POST /sessions/${id}:sendMessage`, { prompt: 'Again' });
    advance(1000);
    expect(await stateOf(id)).toBe('COMPLETED');
  });

  test('gives a patch with no repository, and a pull request with no git', async () => {
    const { emulator, github } = await setUp();
    const repoless = await emulator.jules.runSession({ autoPr: true });
    expect(repoless.outputs).toMatchObject([
      { changeSet: { gitPatch: { unidiffPatch: expect.stringMatching(/^diff/) } } },
    ]);
    emulator.addSource('acme/thin');
    const { pull } = await emulator.jules.runSession({ repo: 'acme/thin', autoPr: true });
    expect((await github('GET /repos/acme/thin/pulls/1')).body.html_url).toBe(pull?.url);
  });

  test('is paused by archiving, and goes on when unarchived', async () => {
    const { jules, create, advance, stateOf } = await setUp();
    const id = await create();
    advance(50);
    const { body } = await jules(`POST /sessions/${id}:archive`, {});
    expect(body).toMatchObject({ state: 'PAUSED', archived: true });
    advance(1000);
    expect((await jules(`POST /sessions/${id}:unarchive`, {})).body.state).toBe('IN_PROGRESS');
    advance(1000);
    expect(await stateOf(id)).toBe('COMPLETED');
  });

  test('is released by a shorter step length, with nothing backdated', async () => {
    const { emulator, create, advance, stateOf, now } = await setUp({ workMs: Infinity });
    const id = await create();
    advance(60_000);
    expect(await stateOf(id)).toBe('IN_PROGRESS');
    emulator.configure({ workMs: 0 });
    expect(await stateOf(id)).toBe('COMPLETED');
    expect(Date.parse(emulator.jules.session(id).activities.at(-1)!.createTime)).toBe(now());
  });

  test('can hide its patch and delay its pull request', async () => {
    const { emulator, advance } = await setUp({
      patchless: true,
      emptyOutputs: true,
      pullRequestLagMs: 500,
    });
    const session = await emulator.jules.runSession({ repo: 'acme/shop', autoPr: true });
    const patches = session.activities.flatMap(({ artifacts = [] }) => artifacts);
    expect(patches.map(({ changeSet }) => !!changeSet?.gitPatch?.unidiffPatch)).toEqual([
      true,
      false,
      false,
      false,
    ]);
    expect(session.outputs).toEqual([]);
    advance(500);
    expect(session.outputs.flatMap(Object.keys)).toEqual(['pullRequest']);
  });
});

describe('a later turn', () => {
  async function withPull(onMessage = {}) {
    const context = await setUp();
    const script = { edits: { 'a.txt': 'agent\n' }, onMessage };
    const session = await context.emulator.jules.runSession({
      repo: 'acme/shop',
      autoPr: true,
      script,
    });
    return { ...context, session, branch: session.pull!.headRef };
  }

  test("keeps a person's commits and the fixed base", async () => {
    const { jules, emulator, shop, session, branch } = await withPull({
      edits: { 'c.txt': 'more' },
    });
    const base = await shop.head();
    await shop.commit({ 'b.txt': 'person\n' }, { branch });
    await shop.commit({ 'main.txt': 'newer' });
    await jules(`POST /${session.name}:sendMessage`, { prompt: 'More' });
    await emulator.jules.finish(session);
    expect(await shop.files(branch)).toEqual({
      'a.txt': 'agent\n',
      'b.txt': 'person\n',
      'c.txt': 'more',
    });
    expect(session.baseCommitId).toBe(base);
    expect(session.pull?.headSha).toBe(await shop.head(branch));
  });

  test('can merge the base and resolve the conflict', async () => {
    const { emulator, shop, session } = await withPull();
    await shop.commit({ 'a.txt': 'base\n' });
    await expect(emulator.github.merge(session.pull!)).rejects.toThrow('not mergeable');
    await emulator.jules.act(session, {
      mergeBase: true,
      edits: (files) => ({ 'a.txt': files['a.txt']!.replace(/^[<=>]{7}.*\n/gm, '') }),
    });
    await emulator.github.merge(session.pull!);
    expect(await shop.read('a.txt')).toBe('agent\nbase\n');
  });

  test('can push stale work that silently undoes the base', async () => {
    const { emulator, shop, session } = await withPull();
    await shop.commit({ 'b.txt': 'newer\n' });
    await emulator.jules.act(session, { mergeBase: true, stale: true });
    await emulator.github.merge(session.pull!);
    expect(await shop.read('b.txt')).toBe('two\n');
  });

  test('can be ignored', async () => {
    const { jules, emulator, session } = await withPull({ ignore: true });
    await jules(`POST /${session.name}:sendMessage`, { prompt: 'Hello?' });
    await emulator.jules.finish(session);
    expect(session.activities.at(-1)?.userMessaged).toEqual({ userMessage: 'Hello?' });
  });
});
