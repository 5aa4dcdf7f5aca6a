import { spawnSync } from 'node:child_process';
import {
  isRefName,
  parsePullRequestUrl,
  parseRepository,
  serviceUrl,
  tryParseRepository,
  userFolders,
} from '@jules-kit/core/internal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

describe('a repository', () => {
  it.each([
    'Acme/shop.js',
    ' sources/github/Acme/shop.js ',
    'github/Acme/shop.js',
    'github.com/Acme/shop.js',
    'https://github.com/Acme/shop.js.git',
    'https://git.acme.example/Acme/shop.js/pull/4?tab=files',
    'git@github.com:Acme/shop.js.git',
    'ssh://git@github.com/Acme/shop.js',
  ])('is read from %j', (text) => {
    expect(parseRepository(text)).toEqual({ owner: 'Acme', repo: 'shop.js' });
  });

  it('may belong to an owner called github', () => {
    expect(parseRepository('github/docs')).toEqual({ owner: 'github', repo: 'docs' });
  });

  it('never holds a part that could leave a path or act as an option', () => {
    const pieces = fc.constantFrom(
      'a',
      '.',
      '..',
      '/',
      '-',
      '.git',
      'https://h/',
      'sources/github/',
      '?',
      ' ',
      '\\',
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 7 }), (parts) => {
        const { owner, repo } = tryParseRepository(parts.join('')) ?? {
          owner: 'none',
          repo: 'none',
        };
        expect(`${owner}/${repo}`).toMatch(/^\w[\w.-]*\/(?!\.\.?$)[\w.-]+$/);
      }),
      { seed: 2, numRuns: 20_000 },
    );
  });

  it('is not echoed with its password when it is refused', () => {
    expect(() => parseRepository('https://me:hunter2@host/only')).toThrow(
      /^"https:\/\/host\/only" is not/,
    );
  });
});

it('reads a pull request URL, and nothing like one', () => {
  expect(parsePullRequestUrl('https://github.com/a/b/pull/12/files')).toEqual({
    owner: 'a',
    repo: 'b',
    number: 12,
  });
  expect(parsePullRequestUrl('https://github.com/a/b/pull/12abc')).toBeUndefined();
});

it('accepts exactly the branch names that git does, less those that look like options', () => {
  const unit = fc.constantFrom('a', 'é', '.', '/', '-', '@', '{', '.lock', ' ', '~', '\n');
  for (const name of fc.sample(fc.string({ unit, maxLength: 4 }), { seed: 3, numRuns: 300 })) {
    const gitAccepts = spawnSync('git', ['check-ref-format', `refs/heads/${name}`]).status === 0;
    expect(isRefName(name), JSON.stringify(name)).toBe(
      gitAccepts && !name.startsWith('-') && name !== '@',
    );
  }
});

it('sends keys over plain http to loopback only', () => {
  expect(serviceUrl('http://[::1]:80/v1/', 'URL')).toBe('http://[::1]/v1');
  for (const url of [
    'http://127.0.0.1.invalid',
    'ftp://localhost',
    'localhost:80',
    'https://me:hunter2@a.invalid',
  ]) {
    expect(() => serviceUrl(url, 'URL')).toThrow(/^URL (?!.*hunter2)/);
  }
});

it('follows absolute XDG folders only', () => {
  const folders = userFolders({ XDG_STATE_HOME: '/state', XDG_CACHE_HOME: 'relative' });
  expect(folders.state).toBe('/state/jules-kit');
  expect(folders.cache).toBe(userFolders().cache);
});
