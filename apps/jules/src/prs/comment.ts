import { unwrap } from '@jules-kit/core';
import { CommentHandler, CommentInputSchema } from '@jules-kit/pr/internal';
import { connectGitHub, defineCommand } from '@jules-kit/terminal';
import { textOrStdin } from '../text-input.js';
import { PullArgsSchema, pullTarget } from './target.js';

export default defineCommand({
  args: PullArgsSchema.extend({
    message: CommentInputSchema.shape.body.describe(
      'The comment, in Markdown; - reads standard input',
    ),
  }),
  positionals: ['prNumber', 'message'],
  short: { repo: 'R' },
  examples: ['jules prs comment 42 --repo acme/shop "Please add a test for the 400 response."'],
  async run(args, context) {
    const { out, signal } = context;
    const github = await connectGitHub(context);
    const { repo, number } = await pullTarget(args, github, context);
    const body = await textOrStdin(args.message, context);
    const { commentUrl } = unwrap(
      await new CommentHandler(github).execute({ repo, number, body }, { signal }),
    );
    if (context.json) out.json({ ok: true, commentUrl, pr: number, repo });
    else out.line(`Comment posted on PR #${number}\n\n  ${commentUrl}`);
  },
});
