import { generatePatch } from '@jules-kit/emulator';
import { describe, expect, test } from 'vitest';
import { repo, setUp } from './support.js';

const DAY = 86_400_000;
const idsOf = (sessions: { id: string }[]) => sessions.map(({ id }) => id);

describe('sessions list', () => {
  test('filters by repository, state and archive', async () => {
    const { emulator, text, json } = await setUp();
    const title = 'Add input\nvalidation \u001b[31mnow';
    const running = emulator.jules.addSession({
      repo,
      state: 'IN_PROGRESS',
      title,
      id: '11904155372000811194',
    });
    const archived = emulator.jules.addSession({ repo, archived: true });
    const repoless = emulator.jules.addSession({ state: 'IN_PROGRESS' });
    expect(await text('sessions list --repo ACME/shop --state IN_PROGRESS')).toBe(
      'IN_PROGRESS  11904155372000811194  sources/github/acme/shop  Add input validation now\n',
    );
    expect(await json('sessions list --state in_progress')).toMatchObject([
      { name: `sessions/${repoless.id}` },
      {
        name: `sessions/${running.id}`,
        state: 'IN_PROGRESS',
        title,
        createTime: expect.any(String),
        updateTime: expect.any(String),
      },
    ]);
    expect(idsOf(await json('sessions list --archived archived'))).toEqual([archived.id]);
    expect(await json('sessions list --archived all')).toHaveLength(3);
    expect(await json('sessions list --state FAILED')).toEqual([]);
  });

  test('reads no activities and no patches, and stops paging as soon as it can', async () => {
    const { emulator, json, text } = await setUp();
    const patch = generatePatch(50_000);
    for (let age = 349; age >= 0; age--) {
      emulator.jules.addSession({ repo, patch, createTime: Date.now() - (age + 0.5) * DAY });
    }
    const cost = async (args: string) => {
      emulator.log.reset();
      const sessions = await json(`sessions list ${args}`);
      return { sessions, count: sessions.length, ...emulator.log.totals() };
    };
    const all = await cost('--state ALL');
    expect(all).toMatchObject({ count: 350, requests: 4 });
    expect(all.bytes).toBeLessThan((350 * 50_000) / 20);
    expect(await cost('--limit 5')).toMatchObject({ count: 5, requests: 1 });
    expect(await cost('--since 120d')).toMatchObject({ count: 120, requests: 2 });
    expect(
      (await cost('--limit 1 --full')).sessions[0].outputs[0].changeSet.gitPatch.unidiffPatch,
    ).toBe(patch);
    emulator.configure({ refuseMasks: true });
    expect(await text('sessions list --limit 2 --json')).not.toContain('unidiffPatch');
  });

  test('ends quietly when its reader leaves, and keeps JSON whole when a page fails', async () => {
    const { emulator, jules } = await setUp({}, { JULES_RETRIES: '0' });
    for (let index = 0; index < 150; index++) emulator.jules.addSession();
    const headless = jules('sessions list');
    headless.stdout.destroy();
    expect(await headless).toMatchObject({ exitCode: 0, stderr: '' });
    emulator.faults.add({ path: '/sessions', skip: 1 });
    const { exitCode, stdout } = await jules('sessions list --json');
    expect([exitCode, JSON.parse(stdout).length]).toEqual([1, 100]);
  });

  test.each(['--state DONE', '--since yesterday', '--limit 0', '--repo shop', '--archive all'])(
    'refuses %s',
    async (flags) => {
      const { emulator, jules } = await setUp();
      expect((await jules(`sessions list ${flags}`)).exitCode).toBe(3);
      expect(emulator.log.list()).toEqual([]);
    },
  );
});

describe('sessions get and activities', () => {
  const START = Date.parse('2026-03-28T10:00:00Z');
  const messages = (count: number) =>
    Array.from({ length: count }, (_, index) => ({
      agentMessaged: { agentMessage: String(index) },
      createTime: START + index * 60_000,
    }));
  const numbersOf = (activities: ReturnType<typeof messages>) =>
    activities.map(({ agentMessaged }) => Number(agentMessaged.agentMessage));
  const range = (from: number, to: number) =>
    Array.from({ length: to - from }, (_, index) => from + index);

  test('give the newest of 300, oldest first', async () => {
    const { emulator, json } = await setUp();
    const { id } = emulator.jules.addSession({
      state: 'IN_PROGRESS',
      createTime: START,
      activities: messages(300),
    });
    expect(numbersOf((await json(`sessions get ${id}`)).activities)).toEqual(range(290, 300));
    expect(numbersOf(await json(`sessions activities sessions/${id} --limit 250`))).toEqual(
      range(50, 300),
    );
    expect(numbersOf(await json(`sessions activities ${id}`))).toEqual(range(280, 300));
    expect(
      numbersOf(await json(`sessions activities ${id} --create-time 2026-03-28T14:56:30Z`)),
    ).toEqual(range(297, 300));
  });

  test('show a session, its pull request and who said what', async () => {
    const { emulator, text, json } = await setUp();
    const pull = await emulator.github.openPull(repo);
    const activities = [
      { userMessaged: { userMessage: 'In the controller.' }, createTime: START },
      {
        agentMessaged: { agentMessage: 'Done! Pull request is ready.' },
        createTime: START + 60_000,
      },
    ];
    const { id } = emulator.jules.addSession({
      pull,
      title: 'Validate',
      createTime: START,
      activities,
    });
    const shown = await text(`sessions get ${id}`);
    expect(shown).toContain(
      `ID:      ${id}\nTitle:   Validate\nState:   COMPLETED\nRepo:    sources/github/acme/shop\n`,
    );
    expect(shown).toContain(
      `--- Outputs ---\nPull Request: ${pull.url}\n\n--- Recent Activities ---\n`,
    );
    expect(shown).toContain('[10:01] Jules messaged: "Done! Pull request is ready."');
    expect(await json(`sessions get https://jules.google.com/session/${id}`)).toMatchObject({
      session: {
        name: `sessions/${id}`,
        state: 'COMPLETED',
        outputs: [{ pullRequest: { url: pull.url } }],
      },
      activities: [
        { userMessaged: {} },
        { agentMessaged: {}, name: expect.stringContaining('/activities/') },
      ],
      status: 'completed',
    });
    expect(await text(`sessions activities ${id} --limit 5`)).toBe(
      `Activities for ${id} (2)\n\n  2026-03-28T10:00:00Z  [user]   In the controller.\n  2026-03-28T10:01:00Z  [agent]  Done! Pull request is ready.\n`,
    );
  });

  test('render empty and unknown kinds, and keep them in JSON', async () => {
    const { emulator, text, json } = await setUp();
    const activities = [{ progressUpdated: {} }, { reviewRequested: { by: 'critic' } }];
    const { id } = emulator.jules.addSession({ state: 'IN_PROGRESS', activities });
    expect(await text(`sessions activities ${id}`)).toMatch(/Working\n.*\(reviewRequested\)\n$/);
    expect(await text(`sessions get ${id}`)).not.toContain('undefined');
    expect(await json(`sessions activities ${id}`)).toMatchObject(activities);
  });

  test("hold the activities' patches only with --full", async () => {
    const { emulator, text } = await setUp({ emptyOutputs: true });
    const { id } = emulator.jules.addSession({ repo, patch: generatePatch(500), activities: 12 });
    for (const command of ['get', 'activities']) {
      expect(await text(`sessions ${command} ${id} --json`)).not.toContain('unidiffPatch');
      expect(await text(`sessions ${command} ${id} --json --full`)).toContain('unidiffPatch');
    }
  });

  test('say when COMPLETED hides a plan, and fail quickly for an unknown id', async () => {
    const { emulator, text, jules } = await setUp();
    const activities = [
      { planGenerated: { plan: { id: 'p', steps: [{ id: 's', title: 'Read the cart' }] } } },
    ];
    const { id } = emulator.jules.addSession({ activities });
    expect(await text(`sessions get ${id}`)).toMatch(
      /Status: +awaiting_plan.*1\. Read the cart.*Needs attention/s,
    );
    emulator.log.reset();
    expect((await jules('sessions activities 404')).exitCode).toBe(1);
    expect(emulator.log.list()).toHaveLength(1);
  });
});

describe('archiving and deleting', () => {
  test('archive and unarchive give the session, and delete removes it', async () => {
    const { emulator, json } = await setUp();
    const session = emulator.jules.addSession();
    expect(await json(`sessions archive ${session.id}`)).toMatchObject({
      id: session.id,
      archived: true,
    });
    await json(`sessions unarchive ${session.id}`);
    expect(session.archived).toBe(false);
    expect(await json(`sessions delete ${session.id}`)).toEqual({
      ok: true,
      sessionId: session.id,
    });
    expect(emulator.jules.sessions()).toEqual([]);
  });

  test('prune shows its plan, and archives only with --yes', async () => {
    const { emulator, jules, text, json } = await setUp();
    const old = emulator.jules.addSession({
      repo,
      createTime: Date.now() - 40 * DAY,
      title: 'Old work',
    });
    emulator.jules.addSession({ createTime: Date.now() - 39 * DAY });
    emulator.jules.addSession({ repo, state: 'IN_PROGRESS', createTime: Date.now() - 38 * DAY });
    emulator.jules.addSession({ repo });
    const prune = `sessions prune --older-than 30d --repo ${repo}`;
    const plan = `1 session to archive:\n\n  COMPLETED  ${old.id}  40d  Old work\n`;
    expect(await text(`${prune} --dry-run --yes`)).toBe(plan);
    expect(await jules(prune)).toMatchObject({ exitCode: 3, stdout: plan });
    expect((await jules('sessions prune --yes')).exitCode).toBe(3);
    expect(emulator.log.list({ method: 'POST' })).toEqual([]);
    expect(await json(`${prune} --yes`)).toMatchObject({ archived: [old.id], failed: [] });
    expect(emulator.jules.sessions().filter(({ archived }) => archived)).toEqual([old]);
  });

  test('prune goes by merged pull requests or by state, and reports a part that failed', async () => {
    const { emulator, jules, json } = await setUp();
    const made = [];
    for (const state of ['merged', 'open', 'closed'] as const) {
      made.push(
        emulator.jules.addSession({ pull: await emulator.github.openPull(repo, { state }) }),
      );
    }
    expect((await json('sessions prune --merged --yes')).archived).toEqual([made[0]?.id]);
    const failed = emulator.jules.addSession({ state: 'FAILED' });
    const paused = emulator.jules.addSession({ state: 'PAUSED' });
    emulator.faults.add({ path: `/sessions/${paused.id}:archive`, status: 404 });
    const { exitCode, stdout } = await jules(
      'sessions prune --state FAILED --state paused -y --json',
    );
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([
      4,
      { archived: [failed.id], failed: [{ sessionId: paused.id }] },
    ]);
  });
});
