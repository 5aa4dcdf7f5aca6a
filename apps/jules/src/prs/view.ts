import { oneLine, unwrap } from '@jules-kit/core/internal';
import { type Check, type PullView, ViewPullHandler } from '@jules-kit/pr';
import {
  connectGitHubOptional,
  connectJulesOptional,
  defineCommand,
  statusText,
  style,
} from '@jules-kit/terminal';
import { fieldLines, indented, titleText } from '../fields.js';
import { PullArgsSchema, pullStateText, pullTarget } from './target.js';

const COLOUR_OF_CHECK = {
  passing: style.green,
  pending: style.yellow,
  action_required: style.yellow,
  failing: style.red,
  none: style.dim,
};

function checksText({ checks, mergeable }: PullView): string {
  if (!checks) return 'unknown (GitHub does not show them to this token)';
  // GitHub starts no pull_request workflow on a conflict, so what did pass proves little.
  if (mergeable === false && checks.state !== 'failing')
    return style.yellow('untested (a conflict keeps checks from running)');
  const unseen = checks.partial ? ' (GitHub may hide others from this token)' : '';
  return COLOUR_OF_CHECK[checks.state](checks.state) + unseen;
}

function mergeText({ state, mergeable, baseRef }: PullView): string | undefined {
  if (state !== 'open') return undefined;
  if (mergeable === null) return 'not known yet';
  return mergeable ? `no conflict with ${baseRef}` : style.red(`conflicts with ${baseRef}`);
}

function sessionText({ session, sessionFailure }: PullView): string {
  if (sessionFailure) return 'unknown';
  if (session) return `${session.sessionId} (${statusText(session)})`;
  return session === null ? 'none of this account' : 'unknown (no Jules key is set)';
}

function checkLine({ name, state, required, summary }: Check): string {
  const why = state !== 'passing' && summary ? style.dim(`  ${oneLine(summary, 100)}`) : '';
  return `    ${COLOUR_OF_CHECK[state](state)}  ${oneLine(name)}${required ? ' (required)' : ''}${why}`;
}

function pullText(pull: PullView): string {
  const { files, changedFiles, checks } = pull;
  const fields = {
    State: `${pullStateText(pull.state)}${pull.draft ? ' (draft)' : ''}`,
    Branch: pull.headRef,
    URL: pull.url,
    Created: pull.createdAt,
    Session: sessionText(pull),
    Merge: mergeText(pull),
    Checks: checksText(pull),
  };
  const fileLines = files.map(
    ({ path, additions, deletions }) =>
      `    ${oneLine(path, 4096)}  (+${additions}, -${deletions})`,
  );
  if (changedFiles > files.length)
    fileLines.push(`    and ${changedFiles - files.length} that GitHub does not list`);
  return [
    style.bold(`PR #${pull.number} - ${titleText(pull.title)}`),
    fieldLines(fields, '  '),
    indented(pull.body),
    checks?.checks.length &&
      [`  Checks (${checks.checks.length}):`, ...checks.checks.map(checkLine)].join('\n'),
    [`  Files changed (${changedFiles}):`, ...fileLines].join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export default defineCommand({
  args: PullArgsSchema,
  positionals: ['prNumber'],
  short: { repo: 'R' },
  examples: [
    'jules prs view 42 --repo acme/shop',
    'jules prs view https://github.com/acme/shop/pull/42 --json',
  ],
  async run(args, context) {
    const github = await connectGitHubOptional(context);
    const target = await pullTarget(args, github, context);
    const jules = await connectJulesOptional(context);
    const pull = unwrap(
      await new ViewPullHandler(github, jules).execute(target, { signal: context.signal }),
    );
    if (pull.sessionFailure) {
      context.out.warn(`The session could not be looked up. ${pull.sessionFailure.message}`);
    }
    if (!context.json) return context.out.line(pullText(pull));
    const { headRef, headSha, baseRef, draft, comments: _count, ...rest } = pull;
    context.out.json({
      ...rest,
      headRefName: headRef,
      headRefOid: headSha,
      baseRefName: baseRef,
      isDraft: draft,
    });
  },
});
