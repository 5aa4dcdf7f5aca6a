import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { canTestWith, newAgentUser, killUnder, testEmulator, writeFiles } from '@jules-kit/e2e';
import axe from 'axe-core';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

export const REPO = 'acme/shop';
export const WAIT = { timeout: 90_000, interval: 100 };
export const hasBrowser = canTestWith('chromium');

const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 375, height: 740 };
const NO_NETWORKING = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
const SANDBOX = canTestWith('bwrap') ? [] : ['--no-sandbox'];

let browser: Browser;
beforeAll(async () => {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const executablePath = folders.map((folder) => join(folder, 'chromium')).find(existsSync);
  if (hasBrowser) browser = await chromium.launch({ executablePath, args: NO_NETWORKING });
});
afterAll(() => browser?.close());

/** A browser with no cookies. Its test fails on a script error, a breach of the policy, or a request to elsewhere. */
export async function newTab(): Promise<Page> {
  const context = await browser.newContext({ viewport: DESKTOP });
  context.setDefaultTimeout(WAIT.timeout);
  const faults: string[] = [];
  context.on('weberror', (error) => faults.push(String(error.error().stack)));
  context.on(
    'console',
    (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()),
  );
  context.on(
    'request',
    (request) => new URL(request.url()).hostname !== '127.0.0.1' && faults.push(request.url()),
  );
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail')
      console.log(await context.pages()[0]?.locator('body').ariaSnapshot());
    await context.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

/** `jules ui` over our own server, with the scripted agent and the emulator's GitHub. */
export async function openPage({ files = {}, variables = {}, interval = '200' } = {}) {
  const emulator = await testEmulator({
    repositories: { [REPO]: { files: { 'README.md': 'Shop\n', ...files } } },
  });
  const user = newAgentUser(emulator, variables);
  // A run's process outlives the page that started it.
  onTestFinished(() => killUnder(user.cwd, ' __work '));
  const serve = async () => {
    const server = user.run('jules', ['ui', '--no-open', '--interval', interval, ...SANDBOX]);
    const url = String((await once(server.stdout, 'data'))[0]).trim();
    return { server, url };
  };
  const [{ server, url }, page] = await Promise.all([serve(), newTab()]);
  await page.goto(url);
  await heading(page, 'Needs you').waitFor();
  return {
    emulator,
    user,
    page,
    server,
    serve,
    url,
    origin: new URL(url).origin,
    pulls: () => emulator.github.pulls(REPO),
    /** `jules-dispatch run`, as in another terminal. */
    run: (tasks, ...flags: string[]) => {
      writeFiles(user.cwd, { 'tasks.json': JSON.stringify(tasks) });
      return user.run('jules-dispatch', [
        'run',
        'tasks.json',
        '--source',
        REPO,
        '--interval',
        interval,
        ...SANDBOX,
        ...flags,
      ]);
    },
    json: async (binary, ...args: string[]) => {
      return JSON.parse((await user.run(binary, [...args, '--json'])).stdout);
    },
  };
}

export const heading = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('heading', { name, exact: true }).first();
export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('button', { name, exact: true });
export const link = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('link', { name, exact: true }).first();
export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const go = (page: Page, section: string) =>
  link(page.getByLabel('Main'), new RegExp(`^${section}`)).click();
export const fact = (page: Page, name: string) =>
  page.locator(`dt:text-is("${name}") + dd`).innerText();

/** No serious finding of axe, and no sideways scrolling: light on a desktop, and dark on a phone. */
export async function expectUsable(page: Page, name: string): Promise<void> {
  if (!(await page.evaluate('Boolean(window.axe)'))) await page.evaluate(axe.source);
  for (const [colorScheme, size] of [
    ['dark', PHONE],
    ['light', DESKTOP],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    const { violations } = await page.evaluate<axe.AxeResults>(
      "axe.run({ resultTypes: ['violations'], preload: false })",
    );
    const serious = violations.filter(
      ({ impact }) => impact === 'serious' || impact === 'critical',
    );
    expect
      .soft(
        serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
        `${name}, ${colorScheme}`,
      )
      .toEqual([]);
    expect
      .soft(await page.evaluate('document.documentElement.scrollWidth'), name)
      .toBeLessThanOrEqual(size.width);
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) });
  }
}
