import { canTestWith, checkPullRequests } from '@jules-kit/e2e';
import { expect, test } from 'vitest';
import { actionsProject, MODEL_KEY, REPO } from './actions-support.js';

const isTrial = ({ headRef }: { headRef: string }) => headRef.startsWith('jules-kit/trial-');

// Does what its issue says, and resolves a conflict by keeping both sides.
const AGENT = `import { readFileSync } from 'node:fs';
export default async ({ prompt, cwd, write, run, say }) => {
  const list = readFileSync(cwd + '/list.txt', 'utf8');
  const [, verb, name] = /(Add|List) (task-\\d+)/.exec(prompt) ?? [];
  if (list.includes('<<<<<<<')) write('list.txt', list.replace(/^[<=>|]{7}.*\\n/gm, ''));
  else if (verb === 'List') write('list.txt', list + name + '\\n');
  else write(name, name + '\\n');
  say((await run('env')).output);
};
`;

test.runIf(canTestWith('bwrap') && canTestWith('curl'))(
  '20 labelled issues are merged through the generated workflows, past a lost reply, a cancelled job and a conflict',
  { timeout: 900_000 },
  async () => {
    const world = await actionsProject({ 'list.txt': 'List\n', 'agent.mjs': AGENT });
    const { emulator, actions, github, repository, user, token } = world;
    user.env.JULES_AGENT_COMMAND += ' agent.mjs';
    await world.init('--merge', '--test-with-ci', '--max-running', '20');
    await world.push();
    checkPullRequests(emulator, REPO);
    emulator.faults.add({
      method: 'POST',
      path: /jules-session.yml\/dispatches$/,
      kind: 'lose-reply',
      skip: 2,
    });
    actions.onStep((job, { name }) => {
      const isChosen = job.run === actions.runs(REPO, 'jules-session.yml')[10];
      if (isChosen && name === 'Run the turn') actions.strike(job, 'cancel');
    });

    const names = Array.from({ length: 20 }, (_, index) => `task-${index}`);
    const issues = names.map((name, index) => {
      const body = `${index < 2 ? 'List' : 'Add'} ${name}`;
      return github.openIssue(REPO, {
        title: `${name} $(touch x) \${{ secrets.ANTHROPIC_API_KEY }}`,
        body,
        labels: ['jules'],
      });
    });
    await actions.idle();

    const jobs = world.runJobs();
    expect(
      jobs.map(({ conclusion }) => conclusion),
      jobs[0]?.log,
    ).toEqual(['success', 'success']);
    expect(
      issues.map(({ state }) => state),
      jobs[0]?.summary,
    ).toEqual(names.map(() => 'closed'));
    expect(issues.map(({ comments }) => comments.length)).toEqual(names.map(() => 1));
    expect(jobs[0]?.summary).toMatch(/20 merged.*20 sessions, 1 repair/s);
    const files = await repository.git(['ls-tree', '--name-only', 'main']);
    expect(files.split('\n')).toEqual(expect.arrayContaining(names.slice(2)));
    expect((await repository.read('list.txt'))?.split('\n').sort()).toEqual([
      '',
      'List',
      'task-0',
      'task-1',
    ]);

    const pulls = github.pulls(REPO);
    expect(pulls.filter((pull) => !isTrial(pull)).map(({ state }) => state)).toEqual(
      names.map(() => 'merged'),
    );
    expect(new Set(pulls.filter(isTrial).map(({ state }) => state))).toEqual(new Set(['closed']));
    expect([...(await repository.branches()).keys()].join()).not.toContain('jules-kit/');
    // One turn for each task, the repair, and the cancelled one again.
    const turns = actions.runs(REPO, 'jules-session.yml').map(({ conclusion }) => conclusion);
    expect(turns.map(String).sort()).toEqual(['cancelled', ...Array(21).fill('success')]);
    const lost = emulator.log.list({ path: /dispatches$/ }).filter(({ fault }) => fault);
    expect(lost).toHaveLength(1);

    const written = [
      ...pulls.map(({ body }) => body),
      ...issues.map(({ comments }) => comments[0]?.body),
    ];
    // The agent has printed its environment, and that has reached its pull request.
    expect(written.join()).toContain('HOME=');
    for (const [place, text] of Object.entries({
      ...actions.published(REPO),
      written: written.join(),
    }))
      for (const secret of [MODEL_KEY, token]) expect(text.includes(secret), place).toBe(false);
  },
);
