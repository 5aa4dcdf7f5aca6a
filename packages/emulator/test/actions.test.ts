import { unzipSync } from 'fflate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { expectDescribed } from './github-schema.js';
import { caller, setUp } from './support.js';

const REPO = 'acme/shop';
const API = '/repos/acme/shop';
const UPLOAD = { uses: 'actions/upload-artifact@v7', with: { name: 'out', path: 'out' } };
const job = (steps: object[], more = {}) => ({ 'runs-on': 'ubuntu-latest', steps, ...more });

async function withWorkflow(workflow: object, options = {}) {
  const text = stringify({ on: 'workflow_dispatch', ...workflow });
  const files = { '.github/workflows/w.yml': text, 'a.txt': 'one\n' };
  const seed = { files, secrets: { KEY: 'marker-secret' }, variables: { COLOUR: 'red' } };
  const world = await setUp({ runWorkflows: true, repositories: { [REPO]: seed }, ...options });
  const { actions } = world.emulator;
  const described = async (route: string, body?: unknown) => {
    const reply = await world.github(route.replace(' ', ` ${API}`), body);
    expectDescribed(route.replace(' ', ` ${API}`), reply);
    return reply;
  };
  const start = (inputs = {}) => actions.dispatch(REPO, 'w.yml', { inputs });
  const finish = async (inputs = {}) => actions.ended(await start(inputs));
  return { ...world, actions, described, start, finish };
}

test('runs steps with conditions, outputs, variables, masks and a summary', async () => {
  vi.stubEnv('FROM_OUTSIDE', 'yes');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { finish } = await withWorkflow({
    'run-name': 'For ${{ inputs.who }}',
    on: { workflow_dispatch: { inputs: { who: {}, loud: { type: 'boolean' } } } },
    env: { COLOUR: '${{ vars.COLOUR }}' },
    jobs: {
      first: job(
        [
          { uses: 'actions/checkout@v6', with: { 'persist-credentials': false } },
          {
            id: 'read',
            env: { KEY: '${{ secrets.KEY }}' },
            run: 'echo "text=$(cat a.txt)" >> "$GITHUB_OUTPUT"; printf "B<<E\\nx\\ny\\nE\\n" >> "$GITHUB_ENV"; echo "key $KEY"',
          },
          { if: 'inputs.loud', run: 'echo LOUD' },
          { run: 'echo "$COLOUR $B [$KEY$FROM_OUTSIDE$GITHUB_TOKEN]" >> "$GITHUB_STEP_SUMMARY"' },
          { run: 'sudo true' },
          { run: 'echo never' },
          { if: 'failure()', run: 'echo after' },
        ],
        { outputs: { text: '${{ steps.read.outputs.text }}' } },
      ),
      skipped: job([{ run: 'true' }], { needs: 'first' }),
      last: job([{ run: 'echo got ${{ needs.first.outputs.text }}' }], {
        needs: 'first',
        if: 'always()',
      }),
    },
  });
  const run = await finish({ who: 'Ann' });
  const [first, skipped, last] = run.jobs;
  expect(run).toMatchObject({ title: 'For Ann', conclusion: 'failure' });
  expect(first!.steps.map((step) => step.conclusion).join(' ')).toBe(
    'success success skipped success failure skipped success',
  );
  expect(first!.summary).toBe('red x\ny []\n');
  expect(first!.log).toContain('  KEY: ***\n');
  expect(first!.log).not.toContain('marker-secret');
  expect(first!.output).toContain('key marker-secret');
  expect([skipped!.conclusion, last!.output]).toEqual(['skipped', 'got one\n']);
});

test('serves dispatches, runs, jobs, logs, artifacts and secrets as GitHub describes them', async () => {
  const { described, actions, emulator, advance } = await withWorkflow({
    on: { workflow_dispatch: { inputs: { text: { required: true } } } },
    jobs: {
      make: job([{ run: 'mkdir out; echo hi | tee out/x out/.hidden' }, UPLOAD]),
      use: job(
        [{ uses: 'actions/download-artifact@v8', with: { name: 'out' } }, { run: 'cat x' }],
        {
          needs: 'make',
        },
      ),
    },
  });
  const dispatch = (body: object, file = 'w.yml') =>
    described(`POST /actions/workflows/${file}/dispatches`, { ref: 'main', ...body });
  const inputs = { text: 'a' };
  for (const wrong of [{}, { ...inputs, other: 'b' }, { text: 'a'.repeat(65_536) }])
    expect((await dispatch({ inputs: wrong })).status).toBe(422);
  expect((await dispatch({ inputs, ref: 'gone' })).status).toBe(422);
  expect((await dispatch({ inputs }, 'gone.yml')).status).toBe(404);
  expect((await dispatch({ inputs })).status).toBe(204);
  const id = (await dispatch({ inputs, return_run_details: true })).body.workflow_run_id;
  await actions.idle();

  expect((await described('GET /actions/workflows/w.yml/runs')).body.total_count).toBe(2);
  expect((await described('GET /actions/runs?status=queued')).body.total_count).toBe(0);
  expect((await described(`GET /actions/runs/${id}`)).body.conclusion).toBe('success');
  const { jobs } = (await described(`GET /actions/runs/${id}/jobs`)).body;
  const headers = { authorization: `token ${emulator.env.GITHUB_TOKEN}` };
  const ask = (url: string) => fetch(url, { headers, redirect: 'manual' });
  const download = async (url: string) => fetch((await ask(url)).headers.get('location')!);
  expect(await (await download(`${jobs[1].url}/logs`)).text()).toMatch(/Z hi\n/);
  expect((await described(`POST /actions/runs/${id}/cancel`)).status).toBe(409);
  for (const path of ['workflows', 'workflows/w.yml', 'variables', 'variables/COLOUR'])
    expect((await described(`GET /actions/${path}`)).status).toBe(200);
  expect((await described('GET /actions/secrets')).text).toMatch(/^(?!.*marker).*"KEY"/);

  const [artifact] = (await described(`GET /actions/runs/${id}/artifacts`)).body.artifacts;
  const zip = await download(artifact.archive_download_url);
  expect(Object.keys(unzipSync(new Uint8Array(await zip.arrayBuffer())))).toEqual(['x']);
  advance(91 * 86_400_000);
  expect((await ask(artifact.archive_download_url)).status).toBe(410);
});

test("a job's token has its workflow's permissions, ends with it, and starts no workflow", async () => {
  const env = { TOKEN: '${{ github.token }}' };
  const post = (path: string) =>
    `node -e 'fetch(process.env.GITHUB_API_URL + "${API}${path}", { method: "POST", body: JSON.stringify({ body: "hi", ref: "main" }), headers: { authorization: "token " + process.env.TOKEN } }).then((reply) => console.log(reply.status))'`;
  const run = [post('/issues/1/comments'), post('/actions/workflows/w.yml/dispatches')].join('\n');
  const { emulator, actions } = await withWorkflow({
    on: { issues: { types: ['labeled'] }, issue_comment: null, workflow_dispatch: null },
    permissions: { issues: 'write' },
    jobs: {
      one: job([{ env, run: `${run}\necho "$TOKEN"` }], { if: "github.event.label.name == 'go'" }),
    },
  });
  const issue = emulator.github.openIssue(REPO, { labels: ['go'] });
  await actions.idle();
  const [comment, dispatch, token] = actions.runs(REPO)[0]!.jobs[0]!.output.split('\n');
  expect([comment, dispatch, issue.comments[0]?.author]).toEqual([
    '201',
    '403',
    'github-actions[bot]',
  ]);
  const later = caller(emulator.env.GITHUB_API_URL, { authorization: `token ${token}` });
  expect((await later(`GET ${API}`)).status).toBe(401);
  emulator.github.issues.comment(issue, 'A reply');
  await actions.idle();
  expect(actions.runs(REPO).map(({ event, conclusion }) => `${event} ${conclusion}`)).toEqual([
    'issues success',
    'issue_comment skipped',
  ]);
});

test('keeps one run at work and one pending in a group, and jobs within the limit', async () => {
  const { start, actions, emulator } = await withWorkflow(
    {
      on: { workflow_dispatch: { inputs: { group: {} } }, schedule: [{ cron: '7 * * * *' }] },
      concurrency: 'g-${{ inputs.group }}',
      jobs: { one: job([{ run: 'true' }]) },
    },
    { jobLimit: 1 },
  );
  let release!: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  actions.onStep(() => held);
  for (const group of ['a', 'a', 'A', 'b']) await start({ group });
  await actions.fireSchedule(REPO);
  const states = () => actions.runs(REPO).map((run) => run.conclusion ?? run.status);
  expect(states()).toEqual(['in_progress', 'cancelled', 'pending', 'queued', 'queued']);
  emulator.configure({ jobLimit: 2 });
  actions.cancel(actions.runs(REPO)[4]!);
  expect(states().slice(3)).toEqual(['in_progress', 'cancelled']);
  release();
  await actions.idle();
  expect(states()).toEqual(['success', 'cancelled', 'success', 'success', 'cancelled']);
});

test('a cancel or a timeout interrupts the step, and runs those that always run', async () => {
  const { start, actions, described, advance } = await withWorkflow({
    jobs: {
      one: job([{ run: 'echo begun; exec sleep 60' }, { if: 'always()', run: 'echo tidy' }], {
        'timeout-minutes': 90,
      }),
    },
  });
  const ends = {
    'canceled by @emulator-user': (id: number) => described(`POST /actions/runs/${id}/cancel`),
    'maximum execution time of 1h30m0s': () => advance(90 * 60_000),
  };
  for (const [reason, end] of Object.entries(ends)) {
    const run = await start();
    await vi.waitUntil(() => run.jobs[0]!.output, { timeout: 20_000 });
    await end(run.id);
    await actions.ended(run);
    expect([run.conclusion, run.jobs[0]!.output]).toEqual(['cancelled', 'begun\ntidy\n']);
    const notes = await described(`GET /check-runs/${run.jobs[0]!.id}/annotations`);
    expect(notes.body[0].message).toContain(reason);
  }
});

test('faults strike the jobs that they name', async () => {
  const { finish, actions, described } = await withWorkflow({
    jobs: { one: job([{ run: 'echo x > out' }, { name: 'Work', run: 'true' }, UPLOAD]) },
  });
  const results = [];
  for (const kind of ['cancel', 'timeout', 'lose-runner', 'lose-artifact', undefined] as const) {
    if (kind) actions.addFault({ kind, workflow: 'w.yml', step: 'Work' });
    const { id, conclusion } = await finish();
    const { body } = await described(`GET /actions/runs/${id}/artifacts`);
    results.push(`${conclusion} ${body.total_count}`);
  }
  expect(results).toEqual(['cancelled 0', 'cancelled 0', 'failure 0', 'success 0', 'success 1']);
});

test('fails what it cannot simulate, and runs nothing unless it is told to', async () => {
  const other = await withWorkflow({ jobs: { one: job([{ uses: 'some/action@v1' }]) } });
  expect((await other.finish()).jobs[0]!.log).toContain('no stub for the action some/action');
  const matrix = await withWorkflow({ jobs: { one: job([{ run: 'true' }], { strategy: {} }) } });
  await expect(matrix.start()).rejects.toThrow('strategy');
  const off = await withWorkflow(
    { jobs: { one: job([{ run: 'true' }]) } },
    { runWorkflows: false },
  );
  const run = await off.start();
  await off.emulator.settle();
  expect(run.status).toBe('queued');
});
