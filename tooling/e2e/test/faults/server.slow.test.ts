import { expect, it, onTestFinished, vi } from 'vitest';
import { combinations, orLimit, requestsOf, strike, TIME_LIMIT_MS } from './faults.js';
import { newServer } from './server.js';
import { checkEach } from './world.js';

const TASK = '[emulator: write tax.js rate]';
const files = { 'jules-kit.yaml': 'test: test -e tax.js\n' };

/** With no retries in the GitHub client, every fault reaches the session. */
const newWorld = ({ silent } = {}) =>
  newServer({ files, github: { retries: 0, ...(silent && { timeoutMs: 2000 }) } });

async function expectSoundOutcome(combination) {
  const { lasting, cause } = combination;
  const { emulator, server, create, settled, goOn, expectDelivered } = await newWorld(combination);
  const end = strike(emulator, combination);
  const id = await create(TASK).catch((error) => {
    if (!lasting) throw error;
    expect(error.message).toMatch(orLimit(cause));
    expect(server.status().sessions).toEqual({});
  });
  if (!id) return;
  const session = await settled(id, { skipsWaits: lasting });
  expect(emulator.log.list().some(({ fault }) => fault)).toBe(true);
  if (!lasting || session.state === 'COMPLETED') {
    await expectDelivered(session, 'tax.js');
    return expect(session.turns, session.story).toBe(1);
  }
  expect(session.last, session.story).toMatch(orLimit(cause));
  if (session.turns > 0) expect(session.patch).toContain('b/tax.js');
  end();
  await expectDelivered(await goOn(id), 'tax.js');
}

it(
  'a session survives a transient fault of GitHub or git, and keeps its work in an outage',
  async () => {
    vi.stubEnv('GIT_HTTP_LOW_SPEED_TIME', '2');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { emulator, create, settled, expectDelivered } = await newWorld();
    await expectDelivered(await settled(await create(TASK)), 'tax.js');
    await checkEach(combinations(requestsOf(emulator, ['github', 'git'])), expectSoundOutcome);
  },
  TIME_LIMIT_MS,
);
