import { referenceComment, referenceText } from '@jules-kit/jules-client/internal';
import { simulation } from '@jules-kit/e2e';
import { describe, expect, it } from 'vitest';
import { findEarlierWork } from '../src/adopt/earlier-work.js';
import { githubFor, REPO } from './support.js';

const [A, B, C] = ['a', 'b', 'c'].map((letter) => letter.repeat(32)) as [string, string, string];
const content = '0123abcd';

async function setUp() {
  const repositories = { [REPO]: {}, 'acme/blog': {} };
  const { emulator, client: jules, clock } = await simulation({ repositories });
  const later = () => clock.sleep(60_000);
  const session = async (task: string, attempt: number, seed = {}) => {
    await later();
    const prompt = `Do it\n\n${referenceText({ task, attempt, content })}`;
    return emulator.jules.addSession({ repo: REPO, prompt, createTime: clock.now(), ...seed });
  };
  const pull = async (task?: string, attempt = 1, seed = {}) => {
    await later();
    const body = task ? `Done.\n\n${referenceComment({ task, attempt, content })}` : 'Done.';
    return emulator.github.openPull(REPO, { body, ...seed });
  };
  const merge = async (one) => {
    await later();
    emulator.github.setState(one, 'merged');
  };
  const find = async (tasks = [A, B, C]) => {
    const services = { jules, github: githubFor(emulator, clock) };
    return Object.fromEntries(await findEarlierWork(services, { repo: REPO, base: 'main' }, tasks));
  };
  const requests = (service: 'jules' | 'github') => emulator.log.list({ service }).length;
  return { emulator, session, pull, merge, find, requests };
}

describe('earlier work', () => {
  it('costs one request to each service where there is none', async () => {
    const { session, pull, find, requests } = await setUp();
    await session(A, 1, { repo: 'acme/blog' });
    await session('d'.repeat(32), 1);
    await pull('d'.repeat(32), 1, { author: 'ann' });
    expect(await find()).toEqual({});
    expect([requests('jules'), requests('github')]).toEqual([1, 1]);
  });

  it('is a session, a pull request, or the two joined, with the repairs asked for', async () => {
    const { session, pull, merge, find } = await setUp();
    const running = await session(A, 1, { state: 'IN_PROGRESS' });
    const alone = await pull(B, 2);
    await merge(alone);
    const unmarked = await pull();
    const [one, two, quoted] = ['1', '2', '3'].map(
      (digit) => `jules-kit/repair/${digit.repeat(16)}`,
    );
    const activities = [
      { userMessaged: { userMessage: `Log: ${quoted}\n\nReference: ${one}` } },
      { agentMessaged: { agentMessage: `Reference: ${quoted}` } },
      ...[two, two].map((key) => ({ userMessaged: { userMessage: `Reference: ${key}` } })),
    ];
    const joined = await session(C, 3, { pull: unmarked, archived: true, activities });
    const named = ({ id }) => ({ id, url: expect.stringContaining(id) });
    expect(await find()).toEqual({
      [A]: { attempt: 1, content, session: named(running), merged: false, repairs: [] },
      [B]: { attempt: 2, content, prUrl: alone.url, merged: true, repairs: [] },
      [C]: {
        attempt: 3,
        content,
        session: named(joined),
        prUrl: unmarked.url,
        merged: false,
        repairs: [one, two],
      },
    });
  });

  it('joins a pull request that its session does not name yet', async () => {
    const { session, pull, find } = await setUp();
    const { id } = await session(A, 1, { state: 'IN_PROGRESS' });
    const { url } = await pull(A, 1, { head: `do-it-${id}`, edits: { a: 'a' } });
    expect((await find())[A]).toMatchObject({ session: { id }, prUrl: url });
  });

  it('is the newest attempt, even after a merged or before a closed one', async () => {
    const { session, pull, merge, find } = await setUp();
    await merge(await pull(A, 2));
    const again = await session(A, 1);
    await merge(await pull(B, 1));
    const second = await pull(B, 1);
    await session(C, 1);
    const closed = await pull(C, 2, { state: 'closed' });
    expect(await find()).toMatchObject({
      [A]: { attempt: 1, session: { id: again.id }, merged: false },
      [B]: { prUrl: second.url, merged: false },
      [C]: { attempt: 2, prUrl: closed.url, merged: false },
    });
  });

  it('is the merged one of two that were open for one attempt', async () => {
    const { pull, merge, find } = await setUp();
    const first = await pull(A, 1);
    await pull(A, 1);
    await merge(first);
    expect((await find())[A]).toMatchObject({ prUrl: first.url, merged: true });
  });

  it("is never a stranger's pull request, nor one into another branch", async () => {
    const { emulator, pull, find } = await setUp();
    emulator.github.setPermission(REPO, 'ann', 'write');
    await emulator.repository(REPO).setBranch('release', 'main');
    const byWriter = await pull(A, 1, { author: 'ann' });
    const byApp = await pull(B, 1, {
      author: 'kit[bot]',
      head: 'b-7439826373470093109',
      edits: { b: 'b' },
    });
    for (const task of [A, C]) {
      await pull(task, 2, { author: 'eve', state: 'closed' });
      await pull(task, 2, { author: 'ann', fork: 'ann/shop' });
      await pull(task, 2, { author: 'kit[bot]', fork: 'eve/shop' });
      await pull(task, 2, { base: 'release' });
    }
    const found = await find();
    expect(Object.values(found).map(({ prUrl }) => prUrl)).toEqual([byWriter.url, byApp.url]);
  });

  it('is only their own for a user who cannot tell who may write', async () => {
    const { emulator, pull, find } = await setUp();
    emulator.repository(REPO).readOnly = true;
    await pull(A);
    await pull(B, 1, { author: 'eve' });
    expect(Object.keys(await find())).toEqual([A]);
  });

  it('is found on later pages, among the newest 1,000 sessions', async () => {
    const { emulator, session, pull, find, requests } = await setUp();
    await session(C, 1);
    await session(A, 1);
    for (let count = 0; count < 999; count++) emulator.jules.addSession({ repo: REPO });
    await pull(B);
    for (let count = 0; count < 201; count++) await pull(undefined, 1, { state: 'closed' });
    expect(Object.keys(await find())).toEqual([A, B]);
    expect(requests('jules')).toBe(10);
  }, 120_000);

  it.each(['jules', 'github'] as const)('is not guessed while %s is down', async (service) => {
    const { emulator, find } = await setUp();
    emulator.faults.add({ service, times: Infinity });
    await expect(find()).rejects.toMatchObject({ code: 'SERVER_ERROR', recoverable: true });
  });
});
