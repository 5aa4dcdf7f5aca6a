import { fingerprintsOf, loadTasks, parseTasks, sessionTaskOf } from '@jules-kit/dispatch/internal';
import { tempFolder } from '@jules-kit/e2e';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const parse = async (input: unknown) =>
  (await parseTasks(input, { name: 't.yaml' })).map(
    ({ taskFile: _file, line: _line, varies: _varies, ...task }) => task,
  );
const numbers = (count: number) => Array.from({ length: count }, (_, n) => n);

describe('defaults', () => {
  test('fill what a task leaves out or blank, in YAML, JSON and objects', async () => {
    const file = {
      defaults: { source: 'acme/shop', requirePlanApproval: true, prompt: 'Tidy' },
      tasks: [
        { title: 'A', source: null },
        { title: 'B', source: 'none', requirePlanApproval: false },
      ],
    };
    const tasks = [
      { title: 'A', prompt: 'Tidy', source: 'acme/shop', requirePlanApproval: true },
      { title: 'B', prompt: 'Tidy', source: 'none', requirePlanApproval: false },
    ];
    expect([await parse(file), await parse(JSON.stringify(file))]).toEqual([tasks, tasks]);
  });

  test('in a document of their own hold for those below, and not for another file', async () => {
    const task = 'title: A\nprompt: p';
    const own = 'defaults: {branch: own}\ntasks: [{title: A, prompt: p}]';
    const documents = [task, 'defaults: {branch: one}', own, task, 'defaults: {branch: two}', task];
    const tasks = await loadTasks(
      tempFolder({ 'a.yaml': documents.join('\n---\n'), 'b.yaml': task }),
    );
    expect(tasks.map(({ branch }) => branch)).toEqual([undefined, 'own', 'one', 'two', undefined]);
  });

  test('leave a fingerprint as it is when written out in the task', async () => {
    const prints = async (input) =>
      fingerprintsOf((await parseTasks(input)).map((task) => sessionTaskOf(task)));
    const task = { title: 'A', prompt: 'p' };
    const plain = await prints({ ...task, source: 'acme/shop' });
    expect(await prints({ defaults: { source: ['acme/shop'] }, tasks: [task] })).toEqual(plain);
    expect(await prints({ ...task, source: 'acme/shop', model: 'big' })).not.toEqual(plain);
  });

  test('report a mistake once, on its own line', async () => {
    const text =
      'defaults:\n  source: shop\ntasks:\n- {title: A, prompt: p}\n- {title: B, prompt: p}';
    await expect(parse(text)).rejects.toThrow(/^t.yaml:2: source: Expected[^\n]*$/);
  });
});

describe('a matrix', () => {
  test('gives a task for each combination and source, and leaves other braces alone', async () => {
    const tasks = await parse(`
title: Node {{node}} for {{ package }}
prompt: Use {{node}} in \${{ secrets.TOKEN }} and {{message}}
source: [acme/shop, acme/blog]
matrix: {package: [cart, "$& {{node}}"], node: [20.10, 22]}`);
    expect(tasks).toHaveLength(8);
    expect(tasks[3]).toEqual({
      title: 'Node 20.10 for $& {{node}}',
      prompt: 'Use 20.10 in ${{ secrets.TOKEN }} and {{message}}',
      source: 'acme/blog',
    });
  });

  test('fills the source, the branch, the agent and the model', async () => {
    const task = { title: 'A', prompt: 'p', source: 'acme/{{a}}', branch: '{{a}}/x' };
    expect(
      await parse({ ...task, agent: '{{a}}', model: '{{a}}-1', matrix: { a: 'codex' } }),
    ).toEqual([
      { ...task, source: 'acme/codex', branch: 'codex/x', agent: 'codex', model: 'codex-1' },
    ]);
  });

  test('is the only thing that changes text', async () => {
    const task = { title: '{{source}}', prompt: '{{name}} {{title}}' };
    expect(await parse({ ...task, source: ['a/b'] })).toEqual([{ ...task, source: 'a/b' }]);
  });

  test('gives ids that are unique, and stay when values are added or reordered', async () => {
    const value = fc.oneof(
      fc.string({ unit: fc.constantFrom('a', 'A', '.', '-', '/', 'é'), maxLength: 3 }),
      fc.nat(3).map((n) => `${'long'.repeat(40)}${n}`),
    );
    const list = fc.uniqueArray(value, { minLength: 2, maxLength: 5 });
    const id = fc.constantFrom('x', 'x'.repeat(100), 'x.{{b}}');
    const property = fc.asyncProperty(list, list, id, async (a, b, id) => {
      const idsOf = async (matrix, source) => {
        const tasks = await parse({ id, title: 'A', prompt: '<{{a}}|{{b}}>', source, matrix });
        return tasks.map((task) => `${task.id} ${task.prompt} ${task.source?.toLowerCase()}`);
      };
      const few = await idsOf({ a: a.slice(1), b }, ['a/b']);
      const many = await idsOf({ b: b.toReversed(), a }, ['a/c', 'A/B']);
      expect(new Set(many.map((row) => row.split(' ')[0])).size).toBe(a.length * b.length * 2);
      expect(many).toEqual(expect.arrayContaining(few));
    });
    await fc.assert(property, { seed: 5, numRuns: 100 });
  });

  test('gives the ids that ledgers hold', async () => {
    const task = { id: 'bump', title: 'A', prompt: '{{p}}', matrix: { p: ['cart', '@acme/ui'] } };
    expect(
      (await parse({ ...task, source: ['acme/shop'] })).map(({ id }) => id),
    ).toMatchInlineSnapshot(`
      [
        "bump.cart.acme-shop-fba57d7e",
        "bump.acme-ui-0535cbf8.acme-shop-fba57d7e",
      ]
    `);
  });

  test('cannot be folded into copies by --source or --branch', async () => {
    const [listed] = await parseTasks({ title: 'A', prompt: 'p', source: ['a/b', 'a/c'] });
    expect(() => sessionTaskOf(listed, {}, { source: 'a/b' })).toThrow('more than one source');
    expect(sessionTaskOf(listed, {}, { branch: 'dev' }).branch).toBe('dev');
    const matrix = { v: [1, 2] };
    const [filled] = await parseTasks({ title: 'A', prompt: 'p', branch: 'v{{v}}', matrix });
    expect(() => sessionTaskOf(filled, {}, { branch: 'dev' })).toThrow('more than one branch');
  });
});

describe('dependsOn across an expansion', () => {
  const over = (id, p, more = {}) => ({ id, title: 'A', prompt: '{{p}}', matrix: { p }, ...more });
  const links = async (...tasks) =>
    Object.fromEntries(
      (await parse(tasks)).flatMap(({ id, dependsOn }) => (dependsOn ? [[id, dependsOn]] : [])),
    );

  test('pairs equal values, and otherwise waits for all', async () => {
    expect(
      await links(over('fix', ['a', 'b']), over('doc', ['b', 'c'], { dependsOn: 'fix' }), {
        id: 'last',
        title: 'A',
        prompt: 'p',
        dependsOn: ['doc', 'fix.a', 'doc.b'],
      }),
    ).toEqual({
      'doc.b': ['fix.b'],
      'doc.c': ['fix.a', 'fix.b'],
      last: ['doc.b', 'doc.c', 'fix.a'],
    });
  });

  test('takes placeholders in ids', async () => {
    expect(
      await links(
        over('fix-{{p}}', ['a', 'b']),
        over('doc-{{p}}', ['b'], { dependsOn: 'fix-{{p}}' }),
      ),
    ).toEqual({ 'doc-b': ['fix-b'] });
  });

  test('pairs repositories, also across files', async () => {
    const tasks = await loadTasks(
      tempFolder({
        'a.yaml': '{title: B, prompt: p, source: [A/C, a/b], dependsOn: first}',
        'b.yaml': '{title: A, prompt: p, source: [a/b, a/c], id: first}',
      }),
    );
    expect([tasks[0].dependsOn, tasks[1].dependsOn]).toEqual([[tasks[3].id], [tasks[2].id]]);
  });

  test('refuses a written id that another task has, and a cycle', async () => {
    await expect(links(over('x', ['a']), over('x', ['b']))).rejects.toThrow('"x" is taken');
    await expect(links(over('x', ['a'], { dependsOn: 'x' }))).rejects.toThrow('x.a → x.a');
    await expect(
      links(over('bump', ['a']), over('y', ['a'], { dependsOn: 'bmup' })),
    ).rejects.toMatchObject({ suggestion: 'Did you mean "bump"?' });
  });
});

test.each([
  [
    'matrix: {pakage: [a]}',
    't.yaml:2: prompt: the matrix has no "package". Did you mean {{pakage}}?',
  ],
  ['matrix: {package: [a], os: [b, c]}', 't.yaml:3: matrix: the task has no {{os}}'],
  ['matrix: {package: []}', 'the list is empty'],
  ['matrix: {package: [a, a]}', '"a" is listed twice'],
  ['matrix: {package: [{a: b}]}', 'expected a list of plain values'],
  ['matrix: [a, b]', 'expected names'],
  ['matrx: {}', 'Did you mean "matrix"?'],
  ['source: []', 't.yaml:3: source: the list is empty'],
  ['source: [a/b, "https://github.com/A/B"]', 'listed twice'],
  ['source: [a/b, shop]', 't.yaml:3: source: Expected owner/repo'],
  ['agent: goose acp', 't.yaml:3: agent:'],
  ['model: "{file:~/key}"', 't.yaml:3: model: Expected the name of a model'],
  ['model: https://models.example', 'Expected the name of a model'],
  ['baseUrl: https://models.example', 'unknown field "baseUrl"'],
  ['---\ndefaults: {branch: dev}', 't.yaml:4: these defaults apply to no task'],
  ['---\ndefaults: {id: a}\ntasks: []', 'an id belongs to one task'],
  ['---\ndefaults: {requirePlanAproval: true}\ntasks: []', 't.yaml:4: unknown field'],
  ['---\ntasks:', 'expected a list of tasks'],
])('refuses a task with %j', async (more, message) => {
  await expect(parse(`title: A\nprompt: Fix {{package}}\n${more}`)).rejects.toThrow(message);
});

test.each(['source: {{repo}}', 'branch: {{v}}-next'])('says to quote %j', async (line) => {
  await expect(parse(`title: A\nprompt: p\n${line}`)).rejects.toMatchObject({
    suggestion: expect.stringContaining('{{ in quotes'),
  });
});

describe('the limits hold after expansion', () => {
  const grid = { title: 'A', prompt: '{{a}} {{b}}', matrix: { a: numbers(100), b: numbers(100) } };
  const names = 'abcdefghij'.split('');
  const over = (name, id, more = {}) => ({
    id,
    title: 'A',
    prompt: `{{${name}}}`,
    matrix: { [name]: numbers(5000) },
    ...more,
  });

  test('a matrix of as many tasks as a batch takes', async () => {
    expect(await parse({ ...grid, id: 'x' })).toHaveLength(10_000);
  });

  test.each([
    ['one task more', [grid, { title: 'A', prompt: 'p' }]],
    ['a list of sources', { ...grid, source: ['a/b', 'a/c'] }],
    [
      '10^30 combinations',
      {
        title: 'A',
        prompt: names.map((name) => `{{${name}}}`).join(''),
        matrix: Object.fromEntries(names.map((name) => [name, numbers(1000)])),
      },
    ],
    ['a repeated prompt', { ...grid, prompt: grid.prompt + 'x'.repeat(2000) }],
    ['a repeated value', { title: '{{a}}'.repeat(100_000), matrix: { a: 'x'.repeat(100_000) } }],
    [
      'a default prompt',
      { defaults: { prompt: 'x'.repeat(2e6) }, tasks: Array(9).fill({ title: 'A' }) },
    ],
    ['each of 5,000 on each of 5,000', [over('a', 'x'), over('b', 'y', { dependsOn: 'x' })]],
  ])('refuses %s', async (_what, input) => {
    await expect(parse(input)).rejects.toThrow('over the limit');
  });

  test('over all files of a folder', async () => {
    const files = { 'a.json': JSON.stringify(grid), 'b.yaml': 'title: A\nprompt: p' };
    await expect(loadTasks(tempFolder(files))).rejects.toThrow('over the limit');
  });
});
