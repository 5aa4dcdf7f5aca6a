// The program that a generated workflow runs. It is `jules-merge report` without the command line.
import { appendFile } from 'node:fs/promises';
import { Octokit } from '@octokit/rest';
import { ReportHandler } from '../src/report/handler.js';
import {
  annotation,
  reportAnnotations,
  reportExitCode,
  reportMarkdown,
  runUrlOf,
} from '../src/report/render.js';

const { env } = process;
const pr = env.PULL_NUMBER ? Number(env.PULL_NUMBER) : undefined;
const octokit = new Octokit({ auth: env.GITHUB_TOKEN, baseUrl: env.GITHUB_API_URL });
const handler = new ReportHandler(octokit, {
  serverUrl: env.GITHUB_SERVER_URL,
  cacheDir: env.RUNNER_TEMP,
});
const result = await handler.execute({
  repo: env.GITHUB_REPOSITORY ?? '',
  base: env.BASE_BRANCH,
  pr,
  runUrl: runUrlOf(env),
});

if (result.success) {
  process.stdout.write(reportAnnotations(result.data));
  if (env.GITHUB_STEP_SUMMARY)
    await appendFile(env.GITHUB_STEP_SUMMARY, reportMarkdown(result.data));
  process.exitCode = reportExitCode(result.data, pr);
} else {
  const { message, suggestion = '' } = result.error;
  process.stdout.write(`${annotation('error', `${message} ${suggestion}`.trim())}\n`);
  process.exitCode = 1;
}
