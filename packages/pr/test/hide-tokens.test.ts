import { createHash } from 'node:crypto';
import { unwrap } from '@jules-kit/core';
import { ChecksHandler, FeedbackHandler, GetPullHandler, hideTokens } from '@jules-kit/pr/internal';
import { expect, test } from 'vitest';
import { repo, setUpPull } from './support.js';

const token = `ghp_${createHash('sha1').update('token').digest('hex').slice(0, 36)}`;

test('titles, summaries, reviews and comments come without tokens', async () => {
  const { emulator, github, pull, input } = await setUpPull();
  const hub = emulator.github;
  const body = `Uses ${token} here`;
  Object.assign(pull, { title: body, body });
  hub.setCheck(pull, { name: 'a', conclusion: 'failure', summary: body });
  hub.setCheck(pull, { name: 'b', conclusion: 'failure', summary: `${' '.repeat(1985)}${token}` });
  hub.setStatus(pull, { context: 'c', state: 'failure', description: body });
  hub.addComment(pull, { body });
  hub.addReview(pull, { state: 'COMMENTED', body, comments: [{ path: 'cart.js', line: 1, body }] });
  const read = unwrap(await new GetPullHandler(github).execute(input));
  const all = JSON.stringify([
    read,
    await new ChecksHandler(github).execute({ repo, base: 'main', heads: [pull.headSha] }),
    await new FeedbackHandler(github).execute({ repo, pulls: [read] }),
  ]);
  const again = unwrap(await new GetPullHandler(github).execute(input));
  expect([read.mergeableState, again.mergeableState]).toEqual(['unknown', 'unstable']);
  expect(all).not.toContain('ghp_');
  expect(all.split('Uses [REDACTED] here')).toHaveLength(9);
});

test.each(['\n', '\r\n', '\\n', '\\n" +\n  "', '\n> '])(
  'a key with %j between its lines loses only its body',
  (between) => {
    // Not a random key: a `+` that opens the last line is taken for part of the break.
    const body = Buffer.from(Array.from({ length: 167 }, (_, index) => index * 37)).toString(
      'base64',
    );
    const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} EC PRIVATE KEY-----`);
    const lines = [begin, ...body.match(/.{1,64}/g), end, ''];
    const hidden = lines.map((line) => (/^-|^$/.test(line) ? line : '[REDACTED]'));
    expect(hideTokens(`${lines.join(between)}after`)).toBe(`${hidden.join(between)}after`);
  },
);

test.each([
  `<!-- jules-kit ${'12ab'.repeat(16)} -->`,
  'GITHUB_TOKEN=$1 curl -H "Authorization: Bearer $KEY" ssh://git@example.test',
  'class="sk-fading-circle-animation-2" env.npm_package_devDependencies_typescript',
  "if (pem.startsWith('-----BEGIN PRIVATE KEY-----')) return parse(pem);\nthrow new Error();",
])('%j is unchanged', (text) => expect(hideTokens(text)).toBe(text));
