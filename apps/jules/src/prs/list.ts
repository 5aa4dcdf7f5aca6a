import { parseRepository, plural, repositoryName, unwrap } from '@jules-kit/core/internal';
import { type JulesPull, ListPullsHandler, ListPullsInputSchema } from '@jules-kit/pr/internal';
import { connectGitHubOptional, connectJules, defineCommand, style } from '@jules-kit/terminal';
import { RepoFlagSchema, resolveRepo } from '../checkout.js';
import { titleText } from '../fields.js';
import { writeRows } from '../rows.js';
import { pullStateText } from './target.js';

function cellsOf(pull: JulesPull, withRepo: boolean): string[] {
  return [
    `${withRepo ? pull.repo : ''}#${pull.number}`,
    pullStateText(pull.ghState, 'merged'.length),
    `${pull.draft && pull.ghState === 'open' ? '[draft] ' : ''}${titleText(pull.title ?? pull.julesSessionTitle)}`,
  ];
}

export default defineCommand({
  args: ListPullsInputSchema.omit({ descriptions: true }).extend({
    repo: RepoFlagSchema.describe('Only pull requests in this repository; . is this checkout'),
  }),
  short: { repo: 'R' },
  details:
    "A pull request is listed because a session's outputs name it, archived sessions included.",
  examples: ['jules prs list --repo acme/shop', 'jules prs list --state open --json'],
  async run(args, context) {
    const { out, json, signal } = context;
    const [jules, github] = await Promise.all([
      connectJules(context),
      connectGitHubOptional(context),
    ]);
    const repo = await resolveRepo(args.repo, context);
    const input = { repo, state: args.state, descriptions: json };
    const { pulls } = unwrap(await new ListPullsHandler(github, jules).execute(input, { signal }));
    const unknown = pulls.filter(({ ghState }) => ghState === 'unknown');
    if (unknown.length > 0) {
      const where = [...new Set(unknown.map((pull) => pull.repo))].join(', ');
      const advice = github.hasCredentials
        ? 'The token may lack access.'
        : 'Set GITHUB_TOKEN, or run "gh auth login".';
      out.warn(
        `GitHub does not show ${plural(unknown.length, 'pull request')} in ${where}. ${advice}`,
      );
    }
    if (json) return out.json(pulls);
    const scope = repo ? ` in ${repositoryName(parseRepository(repo))}` : '';
    out.line(`${style.bold(`Jules PRs${scope} (${pulls.length})`)}${pulls.length > 0 ? '\n' : ''}`);
    await writeRows(
      out,
      pulls.map((pull) => cellsOf(pull, !repo)),
      { indent: '  ', flexible: [2] },
    );
  },
});
