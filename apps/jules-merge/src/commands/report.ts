import { appendFile } from 'node:fs/promises';
import { ok, unwrap } from '@jules-kit/core';
import {
  ReportHandler,
  ReportInputSchema,
  reportAnnotations,
  reportExitCode,
  reportMarkdown,
  runUrlOf,
} from '@jules-kit/merge-conflict/internal';
import { connectGitHub, defineCommand } from '@jules-kit/terminal';
import { optionsOf } from '@jules-kit/services/internal';

export default defineCommand({
  args: ReportInputSchema.omit({ runUrl: true }),
  details:
    'Prints annotations, and adds a summary to GITHUB_STEP_SUMMARY. Exits 6 only when the one pull request named by --pr conflicts.',
  examples: ['jules-merge report --repo acme/shop', 'jules-merge report --repo acme/shop --pr 42'],
  async run(args, context) {
    const { out, env, signal } = context;
    const handler = new ReportHandler(await connectGitHub(context), await optionsOf(context));
    const data = unwrap(await handler.execute({ ...args, runUrl: runUrlOf(env) }, { signal }));
    if (env.GITHUB_STEP_SUMMARY) await appendFile(env.GITHUB_STEP_SUMMARY, reportMarkdown(data));
    if (context.json) out.json(ok(data));
    else out.line(reportAnnotations(data).trimEnd());
    return reportExitCode(data, args.pr);
  },
});
