import { join } from 'node:path';
import { formatTasks, loadTasks, parseTasks, TASK_LIMITS } from '@jules-kit/dispatch/internal';
import { tempFolder } from '@jules-kit/e2e';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const A = { title: 'A', prompt: 'Do a' };
const B = { title: 'B', prompt: 'Do b' };

const parse = async (input: unknown, format?: 'json') =>
  (await parseTasks(input, { name: 't.yaml', format })).map(
    ({ taskFile: _file, line: _line, ...task }) => task,
  );

describe('task text', () => {
  test.each([
    ['documents', 'title: A\nprompt: Do a\n---\ntitle: B\nprompt: Do b\n'],
    [
      'empty documents',
      '---\n---\ntitle: A\nprompt: Do a\n---\n# none\n---\ntitle: B\nprompt: Do b\n---\n',
    ],
    ['a list', '- title: A\n  prompt: Do a # first\n- {title: B, prompt: Do b}\n'],
    ['a list under tasks', 'tasks:\n  - {title: A, prompt: Do a}\n  - {title: B, prompt: Do b}\n'],
    [
      'BOM and CRLF',
      '\ufefftitle: A\r\nprompt: |\r\n  Do a\r\n---\r\ntitle: B\r\nprompt: Do b\r\n',
    ],
    ['JSON', JSON.stringify([A, B], undefined, '\t')],
    ['blank optional fields', '- {title: A, prompt: Do a, source: }\n- {title: B, prompt: Do b}'],
  ])('reads %s', async (_form, text) => {
    expect(await parse(text)).toEqual([A, B]);
  });

  test('reads one object, an array and JSON text alike', async () => {
    expect(await parse(A)).toEqual([A]);
    expect(await parse([A, { ...B, title: 7 }])).toEqual([A, { ...B, title: '7' }]);
    expect(await parse(JSON.stringify({ $schema: 'x', tasks: [A] }), 'json')).toEqual([A]);
  });

  test('keeps numbers as they were written', async () => {
    const text = 'title: 1.10\nprompt: 8123456789012345679\nbranch: 007\n';
    expect(await parse(text)).toEqual([
      { title: '1.10', prompt: '8123456789012345679', branch: '007' },
    ]);
  });

  test.each(['true', 'True', 'yes', '"true"', 'on'])('gates the plan on %s', async (word) => {
    const [task] = await parse(`title: A\nprompt: p\nrequirePlanApproval: ${word}`);
    expect(task?.requirePlanApproval).toBe(true);
  });

  test('shares fields between hundreds of tasks through an anchor', async () => {
    const text = `- &first {title: A, prompt: Do a, branch: dev}\n${'- {<<: *first, title: B}\n'.repeat(300)}`;
    expect((await parse(text))[300]).toEqual({ title: 'B', prompt: 'Do a', branch: 'dev' });
  });

  test.each([
    [
      'title: A\nprompt: p\nrequirePlanAproval: true',
      't.yaml:3: unknown field "requirePlanAproval". Did you mean "requirePlanApproval"?',
    ],
    [
      '- {title: A, prompt: p}\n- title: B\n  prompt: p\n  require_plan_approval: true',
      't.yaml:4: unknown field',
    ],
    ['title: A\nprompt: "p\nrequirePlanApproval: true\n', 't.yaml:2: not valid YAML'],
    ['prompt: "p\nrequirePlanApproval: true\ntitle: A"\n', 't.yaml:1: not valid YAML'],
    [
      'title: A\nprompt: |\n  p\n  requirePlanApproval: true\n',
      't.yaml:2: the requirePlanApproval line is part of the prompt',
    ],
    ['title: A\nprompt: p\nrequirePlanApproval:\n', 't.yaml:3: requirePlanApproval'],
    ['title: A\nprompt: p\nrequirePlanApproval: ture', 't.yaml:3: requirePlanApproval'],
    ['title: A\nprompt: p\ntitle: B\nprompt: q\n', 't.yaml:3: "title" is given twice'],
    ['title: A\nprompt: Fix issue #12 in the cart', 't.yaml:2: YAML drops "#12 in the cart"'],
    ['title: A\nprompt: !important fix', 't.yaml:2: not valid YAML'],
    ['title: A\nprompt: *bold*', 't.yaml:'],
    ['title: A\nprompt: p\n---\ntitle: B\n', 't.yaml:4: prompt: A value is required'],
    ['title: " "\nprompt: p', 't.yaml:1: title'],
    ['title: A\nprompt: p\nsource: shop', 't.yaml:3: source: Expected owner/repo'],
    ['title: A\nprompt: p\nautoMode: MANUAL', 't.yaml:3: autoMode'],
    ['source: a/b\ntasks:\n- {title: A, prompt: p}', 't.yaml:1: "source" belongs inside each task'],
    ['Just fix it', 't.yaml:1: expected a task'],
  ])('refuses %j with its line', async (text, message) => {
    await expect(parse(text)).rejects.toMatchObject({
      code: 'VALIDATION',
      message: expect.stringContaining(message),
    });
  });

  test.each([
    ['```yaml\ntitle: A\n```', 'Markdown fence'],
    ['- title: A\n\tprompt: p', 'not tabs'],
    ['title:\u00a0A\nprompt: p', 'non-breaking space'],
    ['// tasks\n[{"title": "A"}]', 'Remove the comment'],
    ['title: A\nprompt: Fix: the cart', 'in quotes'],
  ])('names the cause of the syntax error in %j', async (text, cause) => {
    await expect(parse(text)).rejects.toMatchObject({ suggestion: expect.stringContaining(cause) });
  });

  test('refuses broken JSON, and a field given twice, with the line', async () => {
    await expect(parse('{\n"title": "A"\n"prompt": "p"}', 'json')).rejects.toThrow(
      /t.yaml:[23]: not valid JSON/,
    );
    await expect(parse('{"title": "A",\n"title": "B"}', 'json')).rejects.toThrow(
      't.yaml:2: "title" is given twice',
    );
  });

  test.each([
    ['too many tasks', Array(TASK_LIMITS.count + 1).fill(A)],
    ['too much text', 'x'.repeat(TASK_LIMITS.bytes + 1)],
    ['a flood of small nodes', '- {}\n'.repeat(2_000_000)],
    [
      'a prompt multiplied by aliases',
      `- {title: A, prompt: &p ${'x'.repeat(100_000)}}\n${'- {title: A, prompt: *p}\n'.repeat(200)}`,
    ],
  ])('refuses %s', async (_what, input) => {
    await expect(parse(input)).rejects.toThrow('over the limit');
  });

  test('answers any text with tasks or a validation error', async () => {
    const piece = fc.constantFrom(
      'title: ',
      'prompt: ',
      'tasks:',
      '\n',
      '  ',
      '- ',
      '---\n',
      '"',
      "'",
      '|',
      '{',
      '}',
      '[',
      ']',
      ',',
      '&a ',
      '*a',
      '<<: ',
      '? ',
      '#',
      '1',
      'x',
      '!!set ',
      '%',
    );
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 14 }), async (pieces) => {
      const outcome = await parse(pieces.join('')).then(
        () => 'VALIDATION',
        (error) => error.code,
      );
      expect(outcome).toBe('VALIDATION');
    });
    await fc.assert(property, { seed: 5, numRuns: 3000 });
  });

  test('reads back whatever it writes', async () => {
    const text = fc
      .oneof(
        fc.string({ unit: 'grapheme' }),
        fc.constantFrom('1.10', 'null', 'a #1', 'a\n---\nb', 'a:\n  b'),
      )
      .map((value) => value.trim())
      .filter(Boolean);
    const tasks = fc.array(fc.record({ title: text, prompt: text }), { maxLength: 3 });
    const property = fc.asyncProperty(tasks, async (written) => {
      expect(await parse(await formatTasks(written))).toEqual(written);
    });
    await fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

describe('dependencies', () => {
  const linked = (links: Record<string, string[]>) =>
    Object.entries(links).map(([id, dependsOn]) => ({ ...A, id, dependsOn }));

  test('takes one id or a list, also as numbers', async () => {
    const tasks = await parse(
      '- {title: A, prompt: p, id: 1}\n- {title: B, prompt: p, dependsOn: 1}',
    );
    expect(tasks[1]?.dependsOn).toEqual(['1']);
  });

  test('takes a diamond, and a chain as long as a batch', async () => {
    expect(await parse(linked({ a: ['b', 'c'], b: ['d'], c: ['d'], d: [] }))).toHaveLength(4);
    const chain = Array.from({ length: 10_000 }, (_, n) => [
      `t${n}`,
      n < 9999 ? [`t${n + 1}`] : [],
    ]);
    expect(await parse(linked(Object.fromEntries(chain)))).toHaveLength(10_000);
  });

  test('refuses cycles, unknown ids and repeated ids', async () => {
    await expect(parse(linked({ a: ['b'], b: ['c'], c: ['b'] }))).rejects.toThrow('b → c → b');
    await expect(parse(linked({ a: ['a'] }))).rejects.toThrow('a → a');
    await expect(parse(linked({ schema: [], api: ['shema'] }))).rejects.toMatchObject({
      suggestion: 'Did you mean "schema"?',
    });
    await expect(
      parse([
        { ...A, id: 'a' },
        { ...B, id: 'a' },
      ]),
    ).rejects.toThrow('is taken');
  });
});

test('a folder is read in name order, without subfolders, hidden or other files', async () => {
  const folder = tempFolder({
    'b.JSON': JSON.stringify({ ...B, dependsOn: ['a'] }),
    'a.yml': '# first\ntitle: A\nprompt: Do a\nid: a',
    'empty.yaml': '',
    '._a.yml': '\0',
    'README.md': 'Tasks',
    'old.yaml/c.yaml': 'broken',
  });
  expect(await loadTasks(folder)).toMatchObject([
    { ...A, taskFile: join(folder, 'a.yml'), line: 2 },
    { ...B, taskFile: join(folder, 'b.JSON') },
  ]);
  await expect(loadTasks(join(folder, 'missing'))).rejects.toThrow('there is no such file');
});

test.each([
  ['a word after a #', 'prompt: Use the colour #fff here', 'drops "#fff here"'],
  ['a folded gate', 'prompt: >\n  Do it\n  requirePlanApproval: true\n  branch: a', 'does nothing'],
  [
    'a gate with a comment',
    'prompt: |\n  Do it\n  requirePlanApproval: true # why',
    'does nothing',
  ],
  ['a leading backtick', 'prompt: `npm test` must pass', 'Put the text in quotes'],
])('a prompt with %s is refused with the cause', async (_what, text, cause) => {
  const { message, suggestion } = await parseTasks(`title: A\n${text}\n`).catch((error) => error);
  expect(`${message} ${suggestion}`).toContain(cause);
});

test('comments beside and below a prompt, and a mention of the gate, are fine', async () => {
  const prompt = 'Document requirePlanApproval: true';
  const text = `title: A\n  #below\nprompt: "${prompt}" #beside\n---\ntitle: B # beside\nprompt: p\n#below\n`;
  expect(await parseTasks(text)).toMatchObject([
    { title: 'A', prompt },
    { title: 'B', prompt: 'p' },
  ]);
});
