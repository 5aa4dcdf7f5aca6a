import { expect, it } from 'vitest';
import { combinations, EXHAUSTIVE, FAULTS, orLimit, strike, TIME_LIMIT_MS } from './faults.js';
import { openPage } from './page.js';
import { checkEach, newWorld, REPO, SESSION } from './world.js';

const sessionId = SESSION;
const ONE_SESSION = { service: 'jules', path: /^\/sessions\/\d+/ };
const WAIT = { timeout: 60_000, interval: 250 };

/** What the page calls, the requests that a fault meets, and the data of a healthy reply. */
const METHODS = [
  {
    name: 'session',
    match: ONE_SESSION,
    call: ({ read }) => read('session', { sessionId }),
    data: { status: 'completed' },
  },
  {
    name: 'activities',
    match: { service: 'jules', path: /activities$/ },
    call: ({ read }) => read('activities', { sessionId }),
    data: { entries: expect.arrayContaining([expect.objectContaining({ kind: 'plan' })]) },
  },
  {
    name: 'patch',
    match: ONE_SESSION,
    call: ({ read }) => read('patch', { sessionId }),
    data: { diff: expect.stringContaining('+two') },
  },
  {
    name: 'pull',
    match: { service: 'github' },
    call: ({ read }) => read('pull', { repo: REPO, number: 1 }),
    data: { files: ['cart.js'] },
  },
  {
    name: 'preview',
    match: { service: 'github' },
    call: ({ act }) => act('preview', { source: REPO, text: 'Add a search box' }),
    data: { plan: {} },
  },
];

async function newPage() {
  const world = await newWorld(
    { services: ['jules', 'github', 'git'] },
    {
      JULES_RETRIES: '1',
      GITHUB_RETRIES: '1',
      JULES_REQUEST_TIMEOUT_MS: '2000',
      GITHUB_REQUEST_TIMEOUT_MS: '2000',
    },
  );
  return { ...world, page: await openPage(world.user, ['--no-sandbox']) };
}

async function expectSoundOutcome({ emulator, page }, combination) {
  const { place, lasting, cause, name } = combination;
  const healthy = { success: true, data: place.data };
  const end = strike(emulator, combination);
  const reply = await place.call(page).finally(end);
  if (!lasting) return expect(reply, name).toMatchObject(healthy);
  expect(reply.error ?? reply.data.error, `${name}: ${JSON.stringify(reply)}`).toMatchObject({
    message: expect.stringMatching(orLimit(cause)),
    recoverable: true,
  });
  await expect.poll(() => place.call(page), { ...WAIT, message: name }).toMatchObject(healthy);
}

it(
  'the page survives a transient fault, names an outage, and serves on after it',
  () => {
    const all = combinations(METHODS);
    const groups = EXHAUSTIVE
      ? METHODS.map((one) => ({ ...one, cases: all.filter(({ place }) => place === one) }))
      : [{ name: 'Every method', cases: all }];
    return checkEach(groups, async ({ cases }) => {
      const world = await newPage();
      for (const combination of cases) await expectSoundOutcome(world, combination);
    });
  },
  TIME_LIMIT_MS,
);

it(
  'the page sends a message at most once, and keeps its sessions in view during an outage',
  () =>
    checkEach(EXHAUSTIVE ? FAULTS : FAULTS.slice(7, 8), async ({ fault, cause }) => {
      const { emulator, session, page } = await newPage();
      const overview = async () => (await page.read('overview')).data;
      await expect.poll(overview, WAIT).toMatchObject({ hasSessions: true });
      emulator.faults.add({ ...fault, path: /:sendMessage$/ });
      const sent = await page.act('session', { action: 'message', sessionId, text: 'Again' });
      if (sent.success) expect(session.messages).toEqual(['Again']);
      else
        expect([sent.error.message, session.messages]).toEqual([expect.stringMatching(cause), []]);

      const end = emulator.faults.add({ ...fault, service: 'jules', times: Infinity });
      const problem = { message: expect.stringMatching(orLimit(cause)) };
      await expect.poll(overview, WAIT).toMatchObject({ problem, hasSessions: true });
      expect((await page.read('sessions')).data.sessions).toMatchObject([{ sessionId }]);
      end();
      await expect.poll(overview, WAIT).not.toHaveProperty('problem');
    }),
  TIME_LIMIT_MS,
);
