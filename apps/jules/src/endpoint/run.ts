import {
  KitError,
  parseRepository,
  printable,
  redactValues,
  repositoryName,
  unwrap,
} from '@jules-kit/core/internal';
import { RemoteRunHandler, RemoteRunSchema, readLogin } from '@jules-kit/endpoint-runner/internal';
import { DEFAULT_GITHUB_SERVER_URL } from '@jules-kit/pr/internal';
import { defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';

export default defineCommand({
  args: RemoteRunSchema.extend({
    url: z.string().describe("The runner's URL"),
    repo: RemoteRunSchema.shape.repo.describe('Repository: an HTTPS URL, or owner/repo on GitHub'),
    raw: z
      .boolean()
      .default(false)
      .describe('Print the exact bytes, with colours and control characters'),
  }),
  positionals: ['url', 'command'],
  details:
    'The login is in JULES_ENDPOINT_USER and JULES_ENDPOINT_PASSWORD. Exit 124 means that the run timed out, and 125 that the checkout failed. With --json, only the outcome and the end of the log are printed.',
  examples: ['jules endpoint run http://127.0.0.1:8080 --repo acme/shop --branch main "npm test"'],
  async run({ url, raw, repo, ...input }, context) {
    const { out, signal, json } = context;
    const settings = await context.settings();
    const login = readLogin((name) => settings.get(name));
    if (!login) {
      throw new KitError('AUTH_MISSING', "The runner's password is not set.", {
        suggestion: 'Set JULES_ENDPOINT_PASSWORD, and JULES_ENDPOINT_USER unless it is "jules".',
      });
    }
    const server = (settings.get('GITHUB_SERVER_URL') ?? DEFAULT_GITHUB_SERVER_URL).replace(
      /\/+$/,
      '',
    );
    const repoUrl = /^https?:/i.test(repo)
      ? repo
      : `${server}/${repositoryName(parseRepository(repo))}.git`;
    const decoder = new TextDecoder();
    const onOutput = (chunk: Buffer): Promise<void> =>
      out.raw(
        raw ? chunk : redactValues(printable(decoder.decode(chunk, { stream: true })), out.secrets),
      );
    const handler = new RemoteRunHandler({ url, login });
    const outcome = unwrap(
      await handler.execute(
        { ...input, repo: repoUrl },
        { signal, onOutput: json ? undefined : onOutput },
      ),
    );
    if (json) out.json(outcome);
    return outcome.exitCode;
  },
});
