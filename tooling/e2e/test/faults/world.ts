import { once } from 'node:events';
import { binaryPath, newUser, testEmulator, writeFiles } from '@jules-kit/e2e';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { expect, onTestFinished } from 'vitest';

export const REPO = 'acme/shop';
export const SESSION = '7439826373470093109';
export const TASK = `title: Search\nprompt: Add a search box\nsource: ${REPO}\n`;
export const NO_DELAYS = { queuedMs: 0, workMs: 0, stateLagMs: 0, activityLagMs: 0 };
export const SHORT_WAITS = { GITHUB_PACE_MS: '0', JULES_SETTLE_MS: '0' };

const PATCH =
  'diff --git a/cart.js b/cart.js\n--- a/cart.js\n+++ b/cart.js\n@@ -1 +1 @@\n-one\n+two\n';
const SIDE_BY_SIDE = 8;
// Only a hang reaches this.
export const HANG_MS = 120_000;

/** A private repository with one finished session, and a user who has one task file. */
export async function newWorld({ services, state = 'COMPLETED', prepare }, variables = {}) {
  const emulator = await testEmulator({ ...NO_DELAYS, mergeableNullReads: 0 });
  const seed = { id: SESSION, repo: REPO, title: 'Cart' };
  if (services.includes('github')) {
    await emulator.addRepository(REPO, { files: { 'cart.js': 'one\n' }, private: true });
    const script = { edits: { 'cart.js': 'two\n' } };
    await emulator.jules.runSession({ ...seed, autoPr: true, script });
  } else {
    emulator.addSource(REPO);
    emulator.jules.addSession({ ...seed, state, patch: PATCH });
  }
  const user = newUser({ ...emulator.env, ...SHORT_WAITS, ...variables });
  writeFiles(user.cwd, { 'tasks/search.yaml': TASK });
  const world = { emulator, user, session: emulator.jules.session(SESSION) };
  await prepare?.(world);
  return world;
}

/** Starts a built binary from a command line without quotes, behind `wrapper` if one is given. */
export function start({ user }, line, { wrapper = [], ...options } = {}) {
  const [binary, ...args] = line.split(' ');
  const [program, ...rest] = [...wrapper, process.execPath, binaryPath(binary), ...args];
  return execa(program, rest, {
    cwd: user.cwd,
    env: user.env,
    extendEnv: false,
    input: '',
    reject: false,
    timeout: HANG_MS,
    killSignal: 'SIGKILL',
    ...options,
  });
}

/** The process ended by itself, and printed nothing that is meant for a programmer. */
export function expectOrderlyEnd({ signal, stdout = '', stderr }) {
  expect(signal).toBeUndefined();
  expect(`${stdout}\n${stderr}`).not.toMatch(
    /\n\s+at .*:\d+:\d+|node:internal|\w+Warning:|TypeError|Cannot read propert|is not (?:a function|iterable)|\[object Object\]|"UNKNOWN(?:_ERROR)?"/,
  );
}

/** Checks the cases side by side, since most of them wait, and reports every one that fails. */
export async function checkEach(cases, check) {
  const failures = await pLimit(SIDE_BY_SIDE).map(cases, (item) =>
    check(item).then(
      () => [],
      (error) => [`${item.name}: ${error.message}`],
    ),
  );
  expect(cases).not.toEqual([]);
  if (failures.flat().length > 0) expect.fail(failures.flat().join('\n\n'));
}

/** Serves on a free loopback port until the current test ends. */
export async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}
