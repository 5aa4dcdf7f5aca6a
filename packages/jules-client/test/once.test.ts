import { clientFor, simulation } from '@jules-kit/e2e';
import { describe, expect, it } from 'vitest';

const CREATE = { method: 'POST', path: '/sessions' };
const MESSAGE = { method: 'POST', path: /:sendMessage$/ };
const TASK = { prompt: 'Fix the cart', title: 'Cart' };

const idsOn = (emulator) => emulator.jules.sessions().map(({ id }) => id);
const messagesIn = async (client, id) =>
  (await client.listActivities(id)).activities.flatMap(
    ({ userMessaged }) => userMessaged?.userMessage ?? [],
  );

describe('a create', () => {
  it.each([{ status: 503 }, {}])(
    'whose reply is lost (%o) returns the one stored session',
    async (fault) => {
      const { emulator, client } = await simulation();
      emulator.faults.add({ ...CREATE, kind: 'lose-reply', ...fault });
      const session = await client.startSession(TASK);
      expect(idsOn(emulator)).toEqual([session.id]);
      expect(emulator.log.list(CREATE).map(({ body }) => body)).toEqual([TASK]);
    },
  );

  it('is found when the list shows it late', async () => {
    const { emulator, client } = await simulation({ listLagMs: 10_000 });
    emulator.faults.add({ ...CREATE, kind: 'lose-reply' });
    expect([(await client.startSession(TASK)).id]).toEqual(idsOn(emulator));
  });

  it.each([-600_000, 600_000])(
    "is found when our clock is %i ms off the server's",
    async (skew) => {
      const { emulator, clock } = await simulation();
      const client = clientFor(emulator, {
        clock: { now: () => clock.now() + skew, sleep: (ms) => clock.sleep(ms) },
      });
      emulator.faults.add({ ...CREATE, kind: 'lose-reply' });
      expect([(await client.startSession(TASK)).id]).toEqual(idsOn(emulator));
    },
  );

  it('is sent again only after it has stayed absent, and leaves an older twin alone', async () => {
    const { emulator, client, clock } = await simulation();
    const older = emulator.jules.addSession({ ...TASK, createTime: clock.now() - 60_000 });
    emulator.faults.add({ ...CREATE, status: 503 });
    const session = await client.startSession(TASK);
    expect(idsOn(emulator)).toEqual([older.id, session.id]);
    const [first, second] = emulator.log.list(CREATE);
    expect(second.time - first.time).toBeGreaterThanOrEqual(15_000);
  });

  it('is unknown when the server cannot be asked, or when a twin came just before', async () => {
    const { emulator, client, clock } = await simulation();
    emulator.faults.add({ ...CREATE, kind: 'lose-reply' });
    const restore = emulator.faults.add({ method: 'GET', status: 500, times: 99 });
    await expect(client.startSession(TASK)).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    restore();

    emulator.jules.addSession({ prompt: 'Twin', createTime: clock.now() - 1000 });
    emulator.faults.add({ ...CREATE, status: 503 });
    await expect(client.startSession({ prompt: 'Twin' })).rejects.toMatchObject({
      code: 'OUTCOME_UNKNOWN',
    });
    expect(emulator.log.list(CREATE)).toHaveLength(2);
  });

  it('gives equal tasks a session each, whichever replies are lost', async () => {
    const { emulator, client } = await simulation();
    emulator.faults.add({ ...CREATE, kind: 'lose-reply', probability: 0.5, seed: 3 });
    const sessions = await Promise.all(Array.from({ length: 12 }, () => client.startSession(TASK)));
    expect(sessions.map(({ id }) => id).sort()).toEqual(idsOn(emulator).sort());
  });

  it('can be recovered by another process, which skips claimed sessions', async () => {
    const { emulator, client, clock } = await simulation();
    const sentAt = clock.now();
    const [first, second] = [await client.startSession(TASK), await client.startSession(TASK)];
    const later = clientFor(emulator, { clock });
    expect(
      (await later.recoverSession(TASK, sentAt, { isClaimed: (id) => id === first.id }))?.id,
    ).toBe(second.id);
    expect(await later.recoverSession({ ...TASK, prompt: 'Other' }, sentAt)).toBeUndefined();
  });

  describe('whose session the server stored differently', () => {
    const LONG = {
      prompt: 'Fix the cart. '.repeat(20),
      title: 'Make the cart count its items. '.repeat(4),
    };
    const create = async (stored, task = LONG) => {
      const { emulator, client, clock } = await simulation();
      emulator.faults.add({ ...CREATE, status: 503 });
      const beforeSend = () => {
        if (idsOn(emulator).length === 0) emulator.jules.addSession({ ...LONG, ...stored(clock) });
      };
      const outcome = await client.startSession(task, { beforeSend }).then(
        ({ id }) => (id === idsOn(emulator)[0] ? 'found' : 'sent again'),
        ({ code, message }) => message.includes(idsOn(emulator)[0]) && code,
      );
      return [outcome, idsOn(emulator).length];
    };

    it.each([
      ['a title cut with an ellipsis', () => ({ title: 'Make the cart...' })],
      ['a title cut short', () => ({ title: LONG.title.slice(0, 80) })],
      ['other white space', () => ({ prompt: LONG.prompt.replaceAll(' ', '\r\n') })],
    ])('is found with %s', async (_name, stored) => {
      expect(await create(stored)).toEqual(['found', 1]);
    });

    it.each([
      ['another title', () => ({ title: 'Cart counting' })],
      ['a cut prompt', () => ({ prompt: LONG.prompt.slice(0, 100) })],
      [
        'a time that no clock explains',
        (clock) => ({ state: 'QUEUED', createTime: clock.now() - 86_400_000 }),
      ],
    ])('is unknown, and names the session, with %s', async (_name, stored) => {
      expect(await create(stored)).toEqual(['OUTCOME_UNKNOWN', 1]);
    });

    it('is sent again when only the title is equal', async () => {
      expect(await create(() => ({ prompt: 'Fix the till' }))).toEqual(['sent again', 2]);
    });
  });

  it('keeps tasks apart that differ only in their titles', async () => {
    const { emulator, client } = await simulation();
    emulator.faults.add({ ...CREATE, status: 503, times: 3 });
    emulator.faults.add({ ...CREATE, kind: 'lose-reply', times: 6 });
    const titles = Array.from({ length: 12 }, (_, index) => `Try ${index}`);
    const sessions = await Promise.all(
      titles.map((title) => client.startSession({ ...TASK, title })),
    );
    expect(sessions.map(({ id }) => emulator.jules.session(id).title)).toEqual(titles);
    expect(idsOn(emulator)).toHaveLength(12);
  });

  it('is found when pacing held it back for a long time', async () => {
    const { emulator, client, clock } = await simulation({ queuedMs: 0, workMs: 0 });
    emulator.faults.add({ ...CREATE, kind: 'lose-reply' });
    const session = await client.startSession(TASK, { beforeSend: () => clock.advance(3_600_000) });
    expect(idsOn(emulator)).toEqual([session.id]);
  });

  it('is retried on 429, and not at all when the account is full', async () => {
    const { emulator, client } = await simulation({ concurrentLimit: 1, workMs: Infinity });
    emulator.faults.add({ ...CREATE, status: 429, times: 2 });
    await client.startSession(TASK);
    emulator.log.reset();
    await expect(client.startSession(TASK)).rejects.toMatchObject({
      code: 'QUOTA_REFUSED',
      status: 400,
    });
    expect(emulator.log.totals().requests).toBe(1);
  });

  it('sends no automation mode for NONE, and a 300 kB prompt intact', async () => {
    const { emulator, client } = await simulation();
    emulator.addSource('acme/shop');
    const prompt = ` ${'naïve\r\n'.repeat(45_000)}`;
    await client.startSession({ prompt, source: 'acme/shop', branch: 'main', autoMode: 'NONE' });
    const sourceContext = {
      source: 'sources/github/acme/shop',
      githubRepoContext: { startingBranch: 'main' },
    };
    expect(emulator.log.list().map(({ body }) => body)).toEqual([{ prompt, sourceContext }]);
  });
});

describe('a source', () => {
  it('is resolved once for a burst, through throttling', async () => {
    const { emulator, client } = await simulation();
    emulator.addSource('acme/shop');
    emulator.faults.add({ path: /^\/sources/, status: 429, times: 3 });
    await Promise.all(
      Array.from({ length: 10 }, (_, index) =>
        client.startSession({ prompt: `Task ${index}`, source: 'acme/shop' }),
      ),
    );
    expect(idsOn(emulator)).toHaveLength(10);
    expect(emulator.log.list({ path: /^\/sources/ })).toHaveLength(4);
  });

  it('is found on a late page, in another letter case, from a URL', async () => {
    const { emulator, client } = await simulation();
    for (let index = 0; index < 230; index++) emulator.addSource(`acme/repo-${index}`);
    emulator.addSource('zeta/App');
    const session = await client.startSession({
      ...TASK,
      source: 'https://github.com/ZETA/app.git',
      branch: 'main',
    });
    expect(session.sourceContext?.source).toBe('sources/github/zeta/App');
    await expect(client.resolveSource('zeta/ap')).rejects.toMatchObject({
      message: 'zeta/ap is not connected to Jules.',
      suggestion: expect.stringContaining('zeta/App'),
    });
  });

  it('starts from main, or from the default branch where there is no main', async () => {
    const { emulator, client } = await simulation();
    emulator.addSource('acme/old', { defaultBranch: 'master' });
    emulator.addSource('acme/flow', { defaultBranch: 'develop', branches: ['main'] });
    const branchFor = async (source) =>
      (await client.startSession({ ...TASK, source })).sourceContext?.githubRepoContext
        ?.startingBranch;
    expect([await branchFor('acme/old'), await branchFor('acme/flow')]).toEqual(['master', 'main']);
  });
});

describe('a message', () => {
  it.each([
    { kind: 'lose-reply' },
    { kind: 'lose-reply', status: 502 },
    { status: 503 },
    { kind: 'drop' },
  ])('arrives once after %o', async (fault) => {
    const { emulator, client } = await simulation();
    const { id } = emulator.jules.addSession();
    emulator.faults.add({ ...MESSAGE, ...fault });
    await client.sendMessage(id, 'Use the dark theme');
    expect(await messagesIn(client, id)).toEqual(['Use the dark theme']);
  });

  it('is unknown when it is the last word of the session, whatever its time', async () => {
    const { emulator, client, clock } = await simulation();
    const createTime = clock.now() - 86_400_000;
    const activities = [{ userMessaged: { userMessage: 'Hello' }, createTime }];
    const { id } = emulator.jules.addSession({ activities, createTime });
    emulator.faults.add({ ...MESSAGE, status: 503 });
    await expect(client.sendMessage(id, 'Hello')).rejects.toMatchObject({
      code: 'OUTCOME_UNKNOWN',
    });
    expect(await messagesIn(client, id)).toEqual(['Hello']);
  });

  it('waits a little for a queued session, then says that it is not ready', async () => {
    const { emulator, client } = await simulation({ queuedMs: 2000 });
    const quick = await client.startSession(TASK);
    await client.sendMessage(quick.id, 'Hello');
    expect(await messagesIn(client, quick.id)).toEqual(['Hello']);
    emulator.configure({ queuedMs: Infinity });
    const slow = await client.startSession(TASK);
    await expect(client.sendMessage(slow.id, 'Hello')).rejects.toMatchObject({
      code: 'NOT_READY',
      recoverable: true,
    });
    await expect(client.sendMessage('404', 'Hello')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });
});

it('a delete whose reply is lost still succeeds', async () => {
  const { emulator, client } = await simulation();
  const { id } = emulator.jules.addSession();
  emulator.faults.add({ method: 'DELETE', kind: 'lose-reply' });
  await client.deleteSession(id);
  expect(idsOn(emulator)).toEqual([]);
});
