import { invalid, unwrap } from '@jules-kit/core/internal';
import {
  type MergeGate,
  MergeJulesPullHandler,
  MergeJulesPullInputSchema,
  MergeMethodSchema,
  ownRunOf,
} from '@jules-kit/pr/internal';
import { connectGitHub, connectJules, defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';
import { fieldLines, titleText } from '../fields.js';
import { PullArgsSchema, pullTarget } from './target.js';

const { force, headSha } = MergeJulesPullInputSchema.shape;

export default defineCommand({
  args: PullArgsSchema.extend({
    merge: z.boolean().default(false).describe('Make a merge commit'),
    squash: z.boolean().default(false).describe('Squash the commits into one'),
    rebase: z.boolean().default(false).describe('Rebase the commits onto the base'),
    matchHeadCommit: headSha,
    force,
  }),
  positionals: ['prNumber'],
  short: { repo: 'R', merge: 'm', squash: 's', rebase: 'r' },
  details:
    'With no method given, the first of the three that the repository allows is used.\nWhere the base branch has a merge queue, the pull request is queued, and is not merged yet.',
  examples: ['jules prs merge 42 --repo acme/shop', 'jules prs merge 42 --repo . --squash --json'],
  async run(args, context) {
    const { out, signal } = context;
    const [method, another] = MergeMethodSchema.options.filter((name) => args[name]);
    if (another) throw invalid('Give only one of --merge, --squash and --rebase.');
    const github = await connectGitHub(context);
    const { repo, number } = await pullTarget(args, github, context);
    // The gate is large, so it is loaded only once nothing else stands in the way.
    const gate: MergeGate = async (pull) => {
      const { connectGate } = await import('./gate.js');
      return (await connectGate(github, context))(pull, signal);
    };
    const handler = new MergeJulesPullHandler(
      github,
      args.force ? undefined : await connectJules(context),
      gate,
    );
    const input = {
      repo,
      number,
      method,
      force: args.force,
      headSha: args.matchHeadCommit,
      ownRun: ownRunOf(context.env),
    };
    const { pull, ...result } = unwrap(await handler.execute(input, { signal }));
    const { outcome: state, ...details } = result;
    if (context.json) {
      return out.json({
        ok: true,
        number,
        state,
        url: pull.url,
        repo,
        ...(state === 'merged' && { merged: number }),
        ...details,
      });
    }
    if (result.outcome === 'queued')
      out.line(`Queued PR #${number} in ${repo}. It is not merged until the queue takes it.`);
    else if (result.alreadyMerged) out.line(`PR #${number} was already merged into ${repo}`);
    else out.line(`Merged PR #${number} into ${repo}`);
    out.line(`\n${fieldLines({ Title: titleText(pull.title), URL: pull.url }, '  ')}`);
  },
});
