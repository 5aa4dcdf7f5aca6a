import { connectHost, newUser, testEmulator, writeFiles } from '@jules-kit/e2e';
import { expect, test } from 'vitest';

const REPO = 'acme/shop';
const TASK = { title: 'Cart', prompt: 'Fix the cart', source: REPO };
const rules = (text) => ({ 'jules-kit.yaml': `rules: ${text}\n` });

async function project(seed = {}) {
  const emulator = await testEmulator({
    repositories: { [REPO]: { files: rules('Use tabs.'), ...seed } },
  });
  const user = newUser(emulator.env);
  writeFiles(user.cwd, { 'tasks/cart.json': JSON.stringify(TASK) });
  const dispatch = async (fields) =>
    (await connectHost(user, 'jules-dispatch')).call('jules_dispatch', {
      tasks: [{ ...TASK, ...fields }],
    });
  const prompts = () => emulator.jules.sessions().map(({ prompt }) => prompt);
  return { emulator, repository: emulator.repository(REPO), user, dispatch, prompts };
}

test.each(['command', 'tool'])('a %s makes its three look-ups side by side', async (way) => {
  const { emulator, user, dispatch, prompts } = await project();
  const waiting: (() => void)[] = [];
  // None is answered until all have come.
  emulator.onRequest(async ({ method }, phase) => {
    if (method !== 'GET' || phase !== 'before') return;
    await new Promise<void>((answer) => {
      if (waiting.push(answer) >= 3) for (const release of waiting) release();
    });
  });
  await (way === 'tool' ? dispatch({ branch: 'main' }) : user.run('jules-dispatch', ['batch']));
  expect(prompts()).toEqual([expect.stringContaining('Use tabs.')]);
  expect(waiting).toHaveLength(3);
});

test.each(['main', 'trunk'])('rules come from the branch %s, not from a tag', async (name) => {
  const { repository, user, prompts } = await project({ defaultBranch: name });
  const other = await repository.commit(rules('Use spaces.'), { branch: 'other' });
  for (const tag of ['main', 'trunk']) await repository.git(['tag', tag, other]);
  await user.run('jules-dispatch', ['batch']);
  expect(prompts()).toEqual([expect.stringContaining('Use tabs.')]);
});

test('a branch that is pushed after a refusal gives its rules at once', async () => {
  const { repository, user, prompts } = await project();
  const { call } = await connectHost(user, 'jules-dispatch');
  const input = { tasks: [{ ...TASK, branch: 'late' }] };
  expect(await call('jules_dispatch', input)).toMatchObject({ success: false });
  await repository.commit(rules('Use spaces.'), { branch: 'late' });
  await call('jules_dispatch', input);
  expect(prompts()).toEqual([expect.stringContaining('Use spaces.')]);
});

test.each(['main', 'missing'])(
  'a batch on the branch %s asks for its rules once',
  async (branch) => {
    const { emulator, user } = await project();
    const tasks = [1, 2, 3, 4].map((n) => ({ ...TASK, prompt: `Fix part ${n}`, branch }));
    writeFiles(user.cwd, { 'tasks/cart.json': JSON.stringify(tasks) });
    const paths: string[] = [];
    emulator.onRequest(({ path }, phase) => {
      if (phase === 'before') paths.push(path);
    });
    await user.run('jules-dispatch', ['batch', '--parallel', '1'], { reject: false });
    expect(paths.filter((path) => path.includes('/contents/'))).toHaveLength(1);
  },
);
