import { eventually, writeFiles } from '@jules-kit/e2e';
import { describe, expect, test } from 'vitest';
import { HOLD, repo, SHOP, setUp } from './support.js';

const source = 'sources/github/acme/shop';

describe('sessions create', () => {
  test('sends what the flags say, and nothing more', async () => {
    const { emulator, text, json, creates } = await setUp(HOLD);
    const shown = await text([
      'sessions',
      'create',
      '--repo',
      repo,
      '--prompt',
      'Add validation',
      '--title',
      'Validation',
    ]);
    const id = emulator.jules.sessions()[0]?.id;
    expect(shown).toBe(
      `Session created:\n\n  ID:    ${id}\n  State: QUEUED\n  Repo:  acme/shop\n  Title: Validation\n  URL:   https://jules.google.com/session/${id}\n`,
    );
    const all = `sessions create --repo ${repo} --prompt Go --branch next --automation-mode AUTO_CREATE_PR --approve-plan --env-vars`;
    expect(await text(all)).toMatch(
      /Plan approval required.*\n +Run: jules sessions approve \d+\n$/,
    );
    expect(await json(`sessions create --repo ${repo} --prompt Go --automation-mode NONE`)).toEqual(
      {
        id: emulator.jules.sessions()[2]?.id,
        state: 'QUEUED',
        url: expect.stringContaining('https://'),
      },
    );
    const main = { source, githubRepoContext: { startingBranch: 'main' } };
    expect(creates()).toEqual([
      { prompt: 'Add validation', title: 'Validation', sourceContext: main },
      {
        prompt: 'Go',
        requirePlanApproval: true,
        automationMode: 'AUTO_CREATE_PR',
        sourceContext: {
          source,
          githubRepoContext: { startingBranch: 'next' },
          environmentVariablesEnabled: true,
        },
      },
      { prompt: 'Go', sourceContext: main },
    ]);
  });

  test('is repoless without --repo, and makes a new session on each call', async () => {
    const { emulator, text, jules, creates } = await setUp(HOLD, { JULES_DEFAULT_SOURCE: source });
    expect(await text('sessions create --prompt Script')).toContain('Repo:  (repoless)');
    expect((await jules('sessions create --prompt Script --branch next')).stderr).toContain(
      'ignores --branch',
    );
    expect(creates()).toEqual([{ prompt: 'Script' }, { prompt: 'Script' }]);
    expect(emulator.jules.sessions()).toHaveLength(2);
  });

  test('takes a 300 KB prompt whole from a file or a pipe, however it was saved', async () => {
    const { text, user, creates } = await setUp(HOLD);
    const prompt = '- Fix "größe" 🙂 $HOME\n'.repeat(12_000);
    const mixed = 'Keep this:\n-old\r\n+new\r\n';
    writeFiles(user.cwd, { 'task.md': `\ufeff${prompt.replaceAll('\n', '\r\n')}` });
    await text('sessions create --prompt-file task.md');
    await text('sessions create', { input: prompt });
    await text('sessions create --prompt -', { input: mixed });
    expect(creates()).toEqual([{ prompt }, { prompt }, { prompt: mixed }]);
  });

  test('refuses a prompt that is missing, doubled, unreadable or too large', async () => {
    const { jules, user, emulator } = await setUp();
    writeFiles(user.cwd, {
      big: 'x'.repeat(3_000_000),
      blank: ' \n',
      wide: Buffer.from('\ufeffGo', 'utf16le'),
    });
    for (const [flags, cause] of [
      ['--title Empty', 'A prompt is required'],
      ['-p Go -F blank', 'not both'],
      ['-F blank', 'blank is blank'],
      ['-F wide', 'not UTF-8'],
      ['-F big', 'over the limit'],
      ['-p Go --repo .', 'not in one'],
    ] as const) {
      expect(await jules(`sessions create ${flags}`)).toMatchObject({
        exitCode: 3,
        stderr: expect.stringContaining(cause),
      });
    }
    expect(emulator.log.list()).toEqual([]);
  });

  test('gives the one session whose reply was lost, and exits 2 for a refused key', async () => {
    const { emulator, json, jules } = await setUp(HOLD);
    emulator.faults.add({ method: 'POST', kind: 'lose-reply', status: 503 });
    const { id } = await json('sessions create --prompt Go');
    expect(emulator.jules.sessions()).toMatchObject([{ id }]);
    expect(
      (await jules('sessions create --prompt Go', { env: { JULES_API_KEY: 'revoked' } })).exitCode,
    ).toBe(2);
  });

  test("--repo . is the checkout's remote, with a warning of work that is not pushed", async () => {
    const { jules, git, clone, user, creates } = await setUp({ ...SHOP, ...HOLD });
    clone();
    expect(await jules('sessions create --repo . -p Go')).toMatchObject({
      exitCode: 0,
      stderr: '',
    });
    git('switch', '-c', 'topic');
    git('commit', '--allow-empty', '-m', 'Local');
    writeFiles(user.cwd, { 'cart.js': 'edited\n' });
    const { stderr } = await jules('sessions create --repo . -p Go');
    expect(stderr).toContain(
      'topic has work that is not pushed, which Jules will not see: 1 commit and uncommitted changes in 1 file.',
    );
    expect(stderr).toContain('starts from main, not from topic');
    expect((await jules('sessions create --repo . -p Go --branch main')).stderr).toBe('');
    expect(creates()).toMatchObject(
      Array.from({ length: 3 }, () => ({ sourceContext: { source } })),
    );
  });
});

describe('steering', () => {
  test('message and reply send the text', async () => {
    const { emulator, text, json } = await setUp(HOLD);
    const { id } = emulator.jules.addSession({ state: 'AWAITING_USER_FEEDBACK' });
    expect(await text(['sessions', 'message', id, 'Use the dark theme.'])).toBe(
      `Message sent to session ${id}.\n`,
    );
    expect(await text(['sessions', 'reply', id, '- Use the validator'])).toBe(
      'Reply sent. Jules is back in progress.\n',
    );
    expect(await json(`sessions message ${id} -`, { input: 'Piped' })).toEqual({
      ok: true,
      sessionId: id,
    });
    expect(await json(`sessions reply ${id} Yes`)).toEqual({ ok: true, sessionId: id });
    expect(emulator.log.list({ path: /:sendMessage/ }).map(({ body }) => body)).toEqual(
      ['Use the dark theme.', '- Use the validator', 'Piped', 'Yes'].map((prompt) => ({ prompt })),
    );
  });

  test('approve starts the work, though the state lags', async () => {
    const { emulator, text, json } = await setUp({ ...HOLD, stateLagMs: Infinity });
    const waiting = () => emulator.jules.addSession({ state: 'AWAITING_PLAN_APPROVAL' }).id;
    const [first, second] = [waiting(), waiting()];
    expect(await text(`sessions approve ${first}`)).toBe(
      `Plan approved. Jules is now executing.\n\n  Session: ${first}\n  State:   IN_PROGRESS\n`,
    );
    expect(await json(`sessions approve ${second}`)).toEqual({ ok: true, sessionId: second });
    expect(emulator.log.list({ path: /:approvePlan/ })).toHaveLength(2);
  });
});

describe('sessions run and watch', () => {
  const RUN = `sessions run --repo ${repo} --prompt Go --poll-interval 1`;

  test('run waits for a pull request that trails COMPLETED', async () => {
    const { emulator, json } = await setUp({ ...SHOP, pullRequestLagMs: 1500 });
    const result = await json(`${RUN} --automation-mode AUTO_CREATE_PR --title Typo`);
    expect(result).toMatchObject({
      sessionId: emulator.jules.sessions()[0]?.id,
      state: 'COMPLETED',
      title: 'Typo',
      prUrl: emulator.github.pull(repo, 1).url,
      outputs: [
        { changeSet: { gitPatch: { unidiffPatch: expect.stringContaining('+Go') } } },
        { pullRequest: {} },
      ],
    });
  });

  test('run goes on after a 503, shows progress, and exits 1 when the session fails', async () => {
    const { emulator, jules } = await setUp(
      { ...SHOP, agent: () => ({ fail: 'The VM did not start.' }) },
      { JULES_RETRIES: '0' },
    );
    emulator.faults.add({ method: 'GET', path: /sessions\/\d+$/ });
    const { exitCode, stdout, stderr } = await jules(RUN);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/Started session \d+.*Still watching.*Made a plan.*Failed: The VM/s);
    expect(stdout).toMatch(
      new RegExp(`${emulator.jules.sessions()[0]?.id}.*FAILED.*The VM did not start`, 's'),
    );
  });

  test('run stops with exit 0 for a plan, and watch for a question', async () => {
    const { emulator, json, text } = await setUp({
      ...SHOP,
      agent: () => ({ question: 'Which file?' }),
    });
    const { sessionId, ...result } = await json(`${RUN} --approve-plan`);
    expect(result).toMatchObject({ state: 'AWAITING_PLAN_APPROVAL', prUrl: null, outputs: [] });
    await json(`sessions approve ${sessionId}`);
    await emulator.jules.finish(sessionId);
    expect(await text(`sessions watch ${sessionId} --poll-interval 1`)).toMatch(
      /Which file\?.*Run: jules sessions reply/s,
    );
  });

  test('a timeout exits 5 with the id and state', async () => {
    const { emulator, jules } = await setUp(HOLD);
    const { exitCode, stdout, stderr } = await jules(
      'sessions run -p Go --timeout 1 --poll-interval 600 --json',
    );
    const sessionId = emulator.jules.sessions()[0]?.id;
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([
      5,
      { sessionId, state: 'IN_PROGRESS', timedOut: true },
    ]);
    expect(JSON.parse(stderr)).toMatchObject({
      error: expect.stringContaining(`${sessionId}`),
      code: 5,
    });
    const waiting = emulator.jules.addSession({ state: 'PAUSED' });
    expect((await jules(`sessions watch ${waiting.id} --timeout 0.1`)).exitCode).toBe(0);
    expect((await jules(`sessions watch ${waiting.id} --timeout 0.1 --until-ended`)).exitCode).toBe(
      5,
    );
  });

  test.skipIf(process.platform === 'win32')(
    'Ctrl-C gives the id and the present state, and leaves the session',
    async () => {
      const { emulator, jules } = await setUp({ ...HOLD, queuedMs: Infinity });
      const running = jules('sessions run -p Go --poll-interval 600 --json');
      await eventually(() =>
        expect(emulator.log.list({ path: /activities/ })[0]?.status).toBeGreaterThan(0),
      );
      emulator.configure({ queuedMs: 0 });
      running.kill('SIGINT');
      const { exitCode, stdout } = await running;
      const [session] = emulator.jules.sessions();
      expect([exitCode, JSON.parse(stdout)]).toMatchObject([
        130,
        { sessionId: session?.id, state: 'IN_PROGRESS', interrupted: true },
      ]);
      expect(session?.archived).toBe(false);
    },
  );

  test('an error while following names the session', async () => {
    const { emulator, jules } = await setUp(HOLD);
    emulator.faults.add({ method: 'GET', status: 401 });
    const { exitCode, stdout, stderr } = await jules('sessions run -p Go --json');
    const sessionId = emulator.jules.sessions()[0]?.id;
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([2, { sessionId, state: 'QUEUED' }]);
    expect(JSON.parse(stderr).error).toContain(sessionId);
    expect(await jules('sessions watch 404')).toMatchObject({ exitCode: 1, stdout: '' });
  });
});
