import { logExcerpt, toFailure } from '@jules-kit/core/internal';
import { parseProjectConfig } from '@jules-kit/project';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { project } from '../../../../packages/land/test/gate-support.js';
import { damaged, mutated, RUNS } from './mutations.js';

const CONFIG = {
  setup: 'npm ci',
  test: 'npm test',
  method: 'squash',
  ignoreForTests: ['docs/'],
  gate: { protect: ['db/**'], maxFiles: 10, holdLabels: ['wait'], mention: '@copilot' },
};
const YAML =
  'test: &t |\n  npm test\nrules: *t\ngate:\n  protect:\n    - "db/**"\n  maxFiles: 10\n';
const YAML_PARTS = [
  ': ',
  '\n',
  '  ',
  '- ',
  '? ',
  '&a ',
  '*a',
  '<<',
  '!!binary ',
  '[',
  ']',
  '{',
  '}',
];

it('jules-kit.yaml gives settings that read back the same, or a mistake with its file', () => {
  const words = fc.constantFrom(...YAML_PARTS, '---', '"', 'gate', 'test', '__proto__', '1', '~');
  const text = fc.oneof(
    mutated(CONFIG).map((value) => JSON.stringify(value) ?? ''),
    damaged(Buffer.from(YAML)).map(String),
    fc.array(words, { maxLength: 15 }).map((parts) => parts.join('')),
  );
  const property = fc.asyncProperty(text, async (yaml) => {
    const read = await parseProjectConfig(yaml).catch(toFailure);
    if ('gate' in read) expect(await parseProjectConfig(JSON.stringify(read))).toEqual(read);
    else
      expect([read.code, read.message]).toEqual([
        'VALIDATION',
        expect.stringContaining('jules-kit.yaml'),
      ]);
  });
  return fc.assert(property, { ...RUNS, numRuns: 1000 });
});

it('an excerpt of test output keeps to its length, and holds the first failure', () => {
  const noise = fc.array(
    fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('ok 1', '# tests 3', 'Error: expected', 'E  assert', '😀'.repeat(300)),
    ),
    { size: 'medium' },
  );
  const length = fc.integer({ min: 300, max: 4000 });
  const property = fc.property(noise, noise, length, (before, after, max) => {
    const excerpt = logExcerpt([...before, 'not ok 2 - the cart', ...after].join('\n'), max);
    expect(excerpt.length).toBeLessThanOrEqual(max);
    expect(excerpt).toContain('not ok 2 - the cart');
    expect(excerpt).not.toMatch(/\p{Surrogate}/u);
  });
  fc.assert(property, RUNS);
});

const FILES = {
  'cart.test.js':
    "describe('cart', () => {\n  it.each([[1, 2]])('adds', (a) => {\n    expect(add(a)).toBe(`${a}`); // ok\n  });\n});\n",
  'test_cart.py':
    'class TestCart:\n    @mark.parametrize("a", [1])\n    def test_adds(self, a):\n        assert add(a) == """1"""\n',
  'cart_test.go':
    'package cart\nfunc TestAdds(t *testing.T) {\n\tif add(1) != 1 {\n\t\tt.Fatal(`no`)\n\t}\n}\n',
  'tests/cart.rs': '#[test]\nfn adds() {\n    assert_eq!(add(1), r#"1"#);\n}\n',
  'src/test/CartTest.java':
    'class CartTest {\n  @Test\n  void adds() { assertEquals(1, add(1)); }\n}\n',
  'package.json': '{\n  "scripts": { "test": "make check" },\n  "jest": { "roots": ["."] }\n}\n',
  Makefile: 'RUN = node\ncheck: build\n\t$(RUN) --test\nbuild:\n\ttrue\n',
  'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-q"\n',
  'jules-kit.yaml': 'test: npm test\n',
};

it('the gate reads any damage to tests and their settings, and still finds what is beside it', async () => {
  const { commit, inspect } = await project(FILES, { test: 'npm test && pytest' });
  const code = fc.constantFrom(
    ...'(){}[]"\'`\\/#\n\r\0'.split(''),
    '/*',
    '"""',
    '${',
    '.skip',
    '=>',
  );
  const editOf = (text) =>
    fc.oneof(
      damaged(Buffer.from(text)),
      fc
        .tuple(fc.nat(text.length), fc.array(code, { minLength: 1 }))
        .map(([at, added]) => text.slice(0, at) + added.join('') + text.slice(at)),
    );
  const edits = Object.entries(FILES).map(([path, text]) => [path, editOf(text)]);
  const name = fc.constantFrom('a b', 'é', '"', 'a\tb', '-x', '*', ':(top)', 'a\\b');
  const changes = fc.sample(fc.tuple(fc.record(Object.fromEntries(edits)), name), {
    ...RUNS,
    numRuns: 60,
  });
  const heads: string[] = [];
  for (const [files, file] of changes)
    heads.push(await commit({ ...files, [`.github/workflows/${file}.yml`]: 'on: push\n' }));
  const found = (await inspect(heads)).map(({ findings }) =>
    findings.filter(({ rule }) => rule === 'ci_changed').map(({ path }) => path),
  );
  expect(found).toEqual(changes.map(() => [expect.stringMatching(/^\.github\/workflows\//)]));
});
