import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { expectDescribed } from './github-schema.js';
import { setUp } from './support.js';

const REPO = 'acme/shop';

async function withStep(step: object, on: string[] = []) {
  const workflow = stringify({
    on: ['workflow_dispatch', ...on],
    permissions: { 'pull-requests': 'write' },
    jobs: { one: { 'runs-on': 'ubuntu-latest', steps: [step] } },
  });
  const files = { '.github/workflows/w.yml': workflow };
  const { emulator } = await setUp({ runWorkflows: true, repositories: { [REPO]: { files } } });
  return emulator;
}

test("a job's comment on a pull request is the bot's, and starts no workflow", async () => {
  const comment = {
    if: "github.event_name == 'workflow_dispatch'",
    env: { TOKEN: '${{ github.token }}' },
    run: `curl --silent --fail --header "Authorization: Bearer $TOKEN" --data '{"body":"Done"}' "$GITHUB_API_URL/repos/${REPO}/issues/1/comments"`,
  };
  const { actions, github } = await withStep(comment, ['issue_comment']);
  const pull = await github.openPull(REPO);
  await actions.dispatch(REPO, 'w.yml');
  await actions.idle();
  expect(pull.comments).toMatchObject([{ author: 'github-actions[bot]' }]);
  expect(actions.runs(REPO)).toHaveLength(1);
});

test("a repository's comments include those on issues, and `since` goes by their last edit", async () => {
  const { emulator, github, advance, now } = await setUp();
  const { issues } = emulator.github;
  const edited = issues.comment(emulator.github.openIssue(REPO), 'On the issue');
  advance(1000);
  emulator.github.addComment(await emulator.github.openPull(REPO), { body: 'On the pull request' });
  advance(1000);
  issues.editComment(edited, 'Edited');
  const bodies = async (query = '') => {
    const route = `GET /repos/${REPO}/issues/comments${query}`;
    const reply = await github(route);
    expectDescribed(route, reply);
    return reply.body.map(({ body }: { body: string }) => body);
  };
  expect(await bodies()).toEqual(['Edited', 'On the pull request']);
  expect(await bodies(`?since=${new Date(now()).toISOString()}`)).toEqual(['Edited']);
});

test('no workflow command is obeyed between stop-commands and its token', async () => {
  const lines = [
    '::stop-commands::abc123',
    '::error::quoted',
    '::add-mask::obeyed',
    '::abc123::',
    '::error::obeyed',
  ];
  const { actions } = await withStep({ run: lines.map((line) => `echo '${line}'`).join('\n') });
  const run = await actions.ended(await actions.dispatch(REPO, 'w.yml'));
  expect(run.jobs[0]!.annotations).toEqual(['obeyed']);
});
