import { isKitError } from '@jules-kit/core';
import { RepositoryRules } from '@jules-kit/endpoint-runner';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const github = { serverUrl: 'https://github.example', token: async () => 'secret' };

test.each([
  '/srv/repo.git',
  'file:///srv/repo.git',
  'ssh://git@github.example/a/b',
  'git@github.example:a/b.git',
  'git://github.example/a/b',
  'ext::true',
  '--upload-pack=true',
  'http://github.example/a/b',
  'http://127.0.0.1:1/a/b',
  'https:github.example/a/b',
  'https://github.example/a/b?x',
  'https://github.example/a/b#x',
  'https://github.example/a/b\nc',
  'https://github.example\\@other.example/a',
  'https://github.example/a/..%2fb/c',
  'https://github.example/a/..;/b',
])('refuses %j by default', (url) => {
  expect(() => new RepositoryRules().admit(url)).toThrow(/HTTPS URL|allowed|plain path/);
});

test('refuses a login in the URL without repeating it', () => {
  expect(() => new RepositoryRules().admit('https://me:hunter2@github.example/a/b')).toThrow(
    /^The repository must not hold a login\.$/,
  );
});

test.each([
  ['https://github.example/acme', 'https://github.example/acme/shop.git', true],
  ['https://github.example/acme/', 'https://GitHub.example:443/ACME/shop', true],
  ['https://github.example/acme/shop.git', 'https://github.example/acme/shop/', true],
  ['https://github.example/acme/shop', 'https://github.example/acme/shop.git', true],
  ['http://localhost:1', 'http://localhost:1/acme/shop', true],
  ['https://github.example/acme', 'https://github.example/acme-evil/shop', false],
  ['https://github.example/acme/shop', 'https://github.example/acme/shop2', false],
  ['https://github.example/acme', 'https://github.example/acme/../other/shop', false],
  ['https://github.example/acme', 'https://github.example/acme/%2e%2e/other/shop', false],
  ['https://github.example', 'https://github.example.org/acme/shop', false],
  ['https://github.example', 'https://github.example:8443/acme/shop', false],
  ['https://git.example/acme', 'https://git.example/ACME/shop', false],
  ['http://localhost:1', 'http://localhost:11/acme/shop', false],
])('prefix %s and %s: %s', (prefix, url, admitted) => {
  const admit = () => new RepositoryRules({ allow: [prefix], github }).admit(url).listed;
  if (admitted) expect(admit()).toBe(true);
  else expect(admit).toThrow('not an allowed repository');
});

test('dot segments after a dotted name do not leave the prefix', () => {
  const rules = new RepositoryRules({ allow: ['https://git.example/acme'] });
  expect(() => rules.admit('https://git.example/acme/.git/../../other/shop')).toThrow(
    /plain path|not an allowed/,
  );
});

test('no prefix admits plain http beyond loopback, or a local path', () => {
  for (const prefix of ['http://git.example/acme', '/srv', 'acme/shop']) {
    expect(() => new RepositoryRules({ allow: [prefix] })).toThrow('not an HTTPS URL');
  }
});

test('gives the token only for a listed repository on the GitHub host', async () => {
  const allow = ['https://github.example/acme', 'https://git.example/acme'];
  const rules = new RepositoryRules({ allow, allowPublic: true, github });
  expect((await rules.access('https://github.example/acme/shop')).token).toBe('secret');
  expect((await rules.access('https://github.example/other/shop')).token).toBeUndefined();
  expect((await rules.access('https://git.example/acme/shop')).token).toBeUndefined();
  expect(
    (await new RepositoryRules({ github }).access('https://github.example/acme/shop')).token,
  ).toBeUndefined();
});

test('whatever is admitted lies under the prefix', () => {
  const rules = new RepositoryRules({ allow: ['https://git.example/acme'] });
  const piece = fc.oneof(
    fc.constantFrom(
      '/',
      '/',
      '..',
      '.',
      '%2e',
      '%2F',
      '\\',
      '@',
      ':',
      'acme',
      '/acme',
      '.git',
      '?',
      '\t',
    ),
    fc.string({ maxLength: 2 }),
  );
  const start = fc.constantFrom(
    'https://git.example',
    'https://git.example/acme',
    'https://git.example/acme/',
  );
  fc.assert(
    fc.property(start, fc.array(piece), (prefix, pieces) => {
      let url;
      try {
        url = rules.admit(prefix + pieces.join('')).url;
      } catch (error) {
        return isKitError(error);
      }
      return (
        /^https:\/\/git\.example\/acme(?:\.git$|\/|$)/.test(url) &&
        !decodeURI(url.replaceAll(/%(?!2e)/gi, '%25'))
          .split('/')
          .includes('..')
      );
    }),
    { seed: 1, numRuns: 3000 },
  );
});
