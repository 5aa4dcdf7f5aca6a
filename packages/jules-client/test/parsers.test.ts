import { simulation } from '@jules-kit/e2e';
import { parseSessionId, SessionIdSchema, summarizePatch } from '@jules-kit/jules-client/internal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

const SEEDED = { seed: 7, numRuns: 500 };

describe('session ids', () => {
  it('are read whole from every form', () => {
    const forms = [
      'ID',
      ' ID\n',
      'sessions/ID',
      'https://jules.google.com/session/ID',
      'https://jules.google.com/task/ID?x=1',
      'https://jules.google.com/u/1/session/ID/code/a.ts',
    ];
    fc.assert(
      fc.property(fc.bigInt({ min: 1n, max: 2n ** 64n }), fc.constantFrom(...forms), (id, form) => {
        expect(parseSessionId(form.replace('ID', String(id)))).toBe(String(id));
      }),
      SEEDED,
    );
  });

  it('can never change the path of a request', () => {
    const pieces = fc.constantFrom(
      'sessions/',
      '..',
      '/',
      '?',
      '#',
      ':archive',
      '%2e',
      '12',
      'a',
      ' ',
      'https://x/session/',
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 6 }), (parts) => {
        expect(SessionIdSchema.safeParse(parts.join('')).data ?? 'refused').toMatch(/^\w[\w-]*$/);
      }),
      SEEDED,
    );
  });

  it('are refused as numbers, with a hint to quote them', () => {
    expect(SessionIdSchema.safeParse(8e18).error?.issues[0].message).toContain('quotes');
  });
});

describe('patch summaries', () => {
  it("agree with git's on renames, binaries, odd paths and lines that look like headers", async () => {
    const long = Array.from({ length: 30 }, (_, line) => `line ${line}\n`).join('');
    const files = { 'old name.txt': long, 'gone.txt': 'x\n', 'tricky.diff': '-- a\n' };
    const { emulator } = await simulation({ repositories: { 'acme/shop': { files } } });
    const repository = emulator.repository('acme/shop');
    const base = await repository.head('main');
    await repository.commit({
      'old name.txt': null,
      'b/né w.txt': `${long}more\n`,
      'gone.txt': null,
      'tricky.diff': '++ b\ndiff --git a/x b/x',
      'tab\t"q".bin': Buffer.from([0, 1, 2]),
      'a b/c b/d': '',
    });
    const patch = String(await repository.git(['diff', '--binary', '-M', base, 'main']));
    const rows = summarizePatch(patch).map((file) => [
      file.path,
      file.changeType,
      file.additions,
      file.deletions,
      file.binary,
      file.oldPath,
    ]);
    expect(rows).toEqual([
      ['a b/c b/d', 'created', 0, 0, false, undefined],
      ['b/né w.txt', 'renamed', 1, 0, false, 'old name.txt'],
      ['gone.txt', 'deleted', 0, 1, false, undefined],
      ['tab\t"q".bin', 'created', 0, 0, true, undefined],
      ['tricky.diff', 'modified', 2, 1, false, undefined],
    ]);
  });

  it('count one file for each header, whatever else the text holds', () => {
    const line = fc.oneof(
      fc.string(),
      fc.constantFrom(
        'diff --git ',
        'diff --git "a/\\',
        '@@ -1 +1 @@',
        'rename to "\\9',
        'GIT binary patch',
        '+',
        '-',
      ),
    );
    fc.assert(
      fc.property(fc.array(line), (lines) => {
        expect(summarizePatch(lines.join('\n'))).toHaveLength(
          lines.filter((text) => text.startsWith('diff --git ')).length,
        );
      }),
      SEEDED,
    );
  });
});
