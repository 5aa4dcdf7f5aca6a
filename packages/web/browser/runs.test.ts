import { appendFileSync } from 'node:fs';
import { newAgentUser, writeFiles } from '@jules-kit/e2e';
import { describe, expect, it } from 'vitest';
import {
  button,
  expectUsable,
  fact,
  go,
  hasBrowser,
  heading,
  link,
  openPage,
  REPO,
  region,
  WAIT,
} from './support.js';

const taskTitles = (within) => within.locator('.task .whole').allInnerTexts();

describe.runIf(hasBrowser)('runs', () => {
  it('previews a task that another machine has as waiting, as the command does', async () => {
    const { emulator, user, page } = await openPage();
    const checklist = '- [ ] One\n  [emulator: ask Which one?]';
    const other = newAgentUser(emulator);
    for (const { cwd } of [user, other]) writeFiles(cwd, { 'tasks.md': checklist });
    const args = ['run', 'tasks.md', '--source', REPO, '--untested', '--no-sandbox'];
    await other.run('jules-dispatch', [...args, '--interval', '100']);
    const { stdout } = await user.run('jules-dispatch', [...args, '--dry-run']);
    expect(stdout).toMatch(/wait +One +Has a session on another machine[^]*0 tasks would start/);

    await link(page, 'Start new tasks').click();
    await page.getByLabel('Repository').fill(REPO);
    await page.getByLabel('Prompt or checklist').fill(checklist);
    await page.getByLabel('Test command').fill('true');
    await page.getByText('Has a session on another machine').waitFor();
    expect(await region(page, 'Preview').innerText()).toContain('Waits');
  });

  it('starts a checklist without merging, and shows its train, conflicts and logs', async () => {
    const { page, pulls, json } = await openPage({ files: { 'cart.js': 'let total = 0;\n' } });
    await link(page, 'Start new tasks').click();
    const checklist = [
      '- [ ] One\n  [emulator: write cart.js let total = 1;]',
      '- [ ] Two\n  [emulator: write cart.js let total = 2;]',
      '- [x] Done before',
      '- [ ] Bad\n  [emulator: write bad.txt <b>no good</b>]',
    ];
    await page.getByLabel('Repository').fill('acme/none');
    await page.getByLabel('Prompt or checklist').fill(checklist.join('\n'));
    await region(page, 'Preview').getByRole('alert').waitFor();
    expect(await button(page, 'Start 3 tasks').isDisabled()).toBe(true);
    await page.getByLabel('Repository').fill(REPO);
    await page.getByLabel('Test command').fill('sleep 1; ! cat bad.txt');
    await page.getByText(`${REPO} · main`).first().waitFor();
    expect(await region(page, 'Preview').locator('strong').allInnerTexts()).toEqual([
      'One',
      'Two',
      'Bad',
    ]);
    expect(await page.getByLabel('Merge what passes').isChecked()).toBe(false);
    expect((await json('jules-dispatch', 'runs')).runs).toEqual([]);
    await expectUsable(page, 'new');
    await button(page, 'Start 3 tasks').click();

    await heading(page, 'One and 2 others').waitFor();
    await link(page.getByLabel('Views'), 'Train').click();
    await link(region(page, 'Being tested'), /^#\d/).waitFor();
    await expect
      .poll(async () => (await json('jules-dispatch', 'report')).running, WAIT)
      .toBe(false);
    expect(pulls().map(({ state }) => state)).toEqual(['open', 'open', 'open']);

    await button(page, /scan again/i).click();
    await button(page, /conflicts with #/)
      .first()
      .click();
    await expect
      .poll(async () => (await page.locator('.sides pre').allInnerTexts()).sort(), WAIT)
      .toEqual(['let total = 1;', 'let total = 2;']);
    await expectUsable(page, 'train');

    await link(region(page, 'Earlier test runs'), 'Full log').click();
    expect(await page.locator('.log').innerText()).toContain('<b>no good</b>');
    const line = `${'ok '.repeat(33)}\n`;
    appendFileSync(
      await page.locator('.footnote code').innerText(),
      `${line.repeat(250_000)}a Needle\n${line.repeat(250_000)}the end\n`,
    );
    await page.reload();
    await page.getByText('50.0 MB').waitFor();
    expect(await page.locator('.log').innerText()).toMatch(/the end\n$/);
    await page.getByLabel('Find in the log').fill('needle');
    await page.keyboard.press('Enter');
    expect(await page.locator('mark').innerText()).toBe('Needle');
    await button(page, 'First part').click();
    await page.locator('.log', { hasText: 'no good' }).waitFor();
    await expectUsable(page, 'log');

    await page.goBack();
    await button(page, 'Merge what passes').click();
    await button(page, 'Yes, merge').click();
    await link(region(page, 'Landed'), /^(One|Two)$/).waitFor();
    expect(pulls().some(({ state }) => state === 'merged')).toBe(true);
  });

  it('merges when that is chosen, and filters, stops and resumes the run', async () => {
    const { page, pulls, emulator, json } = await openPage();
    const tasks = [
      {
        id: 'base',
        title: 'Discounts',
        prompt: '[emulator: write a.txt a]',
        requirePlanApproval: true,
      },
      { title: 'Coupons', prompt: '[emulator: write b.txt b]', dependsOn: ['base'] },
    ];
    await go(page, 'New tasks');
    await page.getByLabel('Repository').fill(REPO);
    await page.getByLabel('Prompt or checklist').fill(JSON.stringify(tasks));
    await page.getByLabel('Read the text as').selectOption('YAML');
    await page.getByLabel('Test command').fill('true');
    await page.getByLabel('Merge what passes').check();
    await button(page, 'Start 2 tasks and merge').click();
    await link(region(page, 'Needs you'), 'Discounts').waitFor();
    expect(await taskTitles(region(page, 'Blocked'))).toEqual(['Coupons']);
    await expectUsable(page, 'run');

    await button(page, /^Blocked/).click();
    await expect.poll(() => taskTitles(page)).toEqual(['Coupons']);
    await page.goBack();
    await expect.poll(() => taskTitles(page)).toEqual(['Discounts', 'Coupons']);
    await page.getByLabel('Search tasks').fill('disc');
    await page.reload();
    await expect.poll(() => taskTitles(page), WAIT).toEqual(['Discounts']);
    await page.getByLabel('Search tasks').fill('');
    await link(page, 'Dependencies').click();
    await link(page, /^Coupons.*after Discounts$/).waitFor();
    await expectUsable(page, 'graph');
    await link(page, 'Tasks').click();

    await button(page, 'Stop').click();
    await button(page, 'Yes, stop').click();
    await expect
      .poll(() => taskTitles(region(page, 'Cancelled')), WAIT)
      .toEqual(['Discounts', 'Coupons']);
    await expect
      .poll(async () => (await json('jules-dispatch', 'report')).running, WAIT)
      .toBe(false);
    await button(page, 'Resume').click();
    await button(page, 'Yes, resume').click();
    await link(region(page, 'Needs you'), 'Discounts').click();
    await page.getByRole('dialog').getByText('Retried').waitFor();
    await expectUsable(page, 'task');
    await link(page, 'Decide').click();
    await button(page, 'Approve').click();
    await heading(page, 'Nothing needs you').waitFor();
    await link(page.getByRole('main'), /^Discounts and 1 other/).click();
    await expect.poll(() => fact(page, 'Done'), WAIT).toBe('2 of 2');
    expect([await fact(page, 'Sessions'), await fact(page, 'Test runs')]).toEqual(['3', '2']);
    expect(pulls().map(({ state }) => state)).toEqual(['merged', 'merged']);
    expect(String(await emulator.repository(REPO).read('b.txt'))).toContain('b');

    await link(page, 'Timeline').click();
    await page
      .getByRole('img', { name: 'Tests pass on the base with #1, Tests pass on the base with #2' })
      .waitFor();
    expect(
      await page
        .locator('.lane', { hasText: 'Coupons' })
        .getByRole('img')
        .getAttribute('aria-label'),
    ).toMatch(/Blocked.*Working, Landing, Merged$/);
    await expectUsable(page, 'timeline');
  });

  it('draws only what is near the screen of 1,000 tasks, and finds any of them', async () => {
    const { page, run } = await openPage({ interval: '2000' });
    const tasks = Array.from({ length: 1000 }, (_, index) => ({
      title: `Task ${index + 1}.`,
      prompt: '[emulator: stall]',
    }));
    void run(tasks, '--max-running', '1');
    await go(page, 'Runs');
    await link(page.getByRole('main'), /^Task 1\. and 999 others/).click();
    await link(region(page, 'Working'), 'Task 1.').waitFor();
    expect((await taskTitles(page)).length).toBeLessThan(150);
    await page.keyboard.press('End');
    await link(page, 'Task 1000.').waitFor();
    await page.getByLabel('Search tasks').fill('task 512.');
    await expect.poll(() => taskTitles(page)).toEqual(['Task 512.']);
  });
});
