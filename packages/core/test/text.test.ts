import { execFileSync } from 'node:child_process';
import {
  clip,
  codeBlock,
  markdownText,
  nearest,
  oneLine,
  printable,
  redact,
  shellQuote,
} from '@jules-kit/core/internal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

describe('remote text', () => {
  it('cannot drive a terminal', () => {
    expect(printable('a\u001b[2Jb\u001b]0;title\u0007c\r\u202ed\u009b\n\te')).toBe('abcd\n\te');
    expect(oneLine('one\n  two\u0000', 6)).toBe('one t…');
    expect(clip('ab😀cd', 4)).toBe('ab…');
  });

  it('stays text in Markdown', () => {
    expect(markdownText('[a](b) | <img> @team\n# c')).toBe(
      '\\[a\\](b) \\| \\<img\\> @&#8203;team \\# c',
    );
    expect(codeBlock('````\nx\n', 'diff')).toBe('`````diff\n````\nx\n`````');
  });

  it('stays one word in a shell', () => {
    const words = fc.sample(fc.string({ unit: fc.constantFrom(...'a \'"$`\\;*\n~!'.split('')) }), {
      seed: 1,
      numRuns: 200,
    });
    const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(shellQuote).join(' ')}`]);
    expect(String(printed).split('\0').slice(0, -1)).toEqual(words);
  });
});

describe('redaction', () => {
  it.each([
    ['my key is known-value', 'my key is [REDACTED]'],
    [`token ghp_${'a'.repeat(36)}.`, 'token [REDACTED].'],
    ['https://user:p@ss@host/x', 'https://[REDACTED]@host/x'],
    ['Authorization: Bearer abc.def', 'Authorization: Bearer [REDACTED]'],
    ['DB_PASSWORD="a b" next', 'DB_PASSWORD=[REDACTED] next'],
    ['-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----!', '[REDACTED]!'],
    ['Set JULES_API_KEY, then mail a@b.example', 'Set JULES_API_KEY, then mail a@b.example'],
  ])('turns %j into %j', (text, expected) => {
    expect(redact(text, ['known-value', undefined])).toBe(expected);
  });
});

it('suggests only a name that is close', () => {
  const names = ['requirePlanApproval', 'branch'];
  expect([
    nearest('requirePlanAproval', names),
    nearest('BRANCH', names),
    nearest('colour', names),
  ]).toEqual(['requirePlanApproval', 'branch', undefined]);
});
