import { join } from 'node:path';
import { issueLinksOf } from '@jules-kit/core/internal';
import { loadTasks, parseTasks, visibleText } from '@jules-kit/dispatch';
import { tempFolder } from '@jules-kit/e2e';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const reader =
  (format) =>
  async (text: unknown, options = {}) =>
    (await parseTasks(text, { name: 't', format, ...options })).map(
      ({ taskFile: _file, line: _line, ...task }) => task,
    );

describe('a checklist', () => {
  const read = reader('markdown');
  const titles = async (text) => (await read(text)).map(({ title }) => title);

  test('gives each unchecked item with its indented text, and nothing else', async () => {
    const text = `# To do

Some words, and a [link](x).

- [ ] Add tests
  for the cart:

  \`\`\`md
  - [ ] an example
    in code
  \`\`\`
  - a plain point
- [x] Done
  with its notes
- A plain item
- [x](https://example.com)
- [ ]

<!--
- [ ] Put aside
-->
1. [ ] Fix #12
`;
    expect(await parseTasks(text, { format: 'markdown' })).toEqual([
      {
        title: 'Add tests',
        prompt:
          'Add tests\nfor the cart:\n\n```md\n- [ ] an example\n  in code\n```\n- a plain point',
        taskFile: '<tasks>',
        line: 5,
      },
      { title: 'Fix #12', prompt: 'Fix #12', taskFile: '<tasks>', line: 22 },
    ]);
  });

  test.each([
    '\ufeff* [ ] A\r\n  more\r\n',
    '+ [] A  \n  more \n',
    '- [\u00a0]\u00a0A\n  more',
    '> - [ ] A\n>   more',
    '-\t[ ] A\n\tmore',
    '- [ ] A\nmore',
    '- Cart\n    - [ ] A\n      more',
  ])('reads %j', async (text) => {
    expect(await read(text)).toEqual([{ title: 'A', prompt: 'A\nmore' }]);
  });

  test('makes a nested item a task of its own, and tells each of the other', async () => {
    const text = '- [ ] Auth\n  - [ ] Login\n    by mail\n  - [x] Logout\n\n  Use OAuth.';
    expect((await read(text)).map(({ prompt }) => prompt)).toEqual([
      'Auth\nUse OAuth.\n\nThese parts are separate tasks, so leave them out:\n- Login\n- Logout',
      'Login\nby mail\n\nThis is one part of: Auth',
    ]);
  });

  test('changes no other task when an item is ticked', async () => {
    const items = fc.array(fc.tuple(fc.nat(2), fc.boolean()), { minLength: 1, maxLength: 8 });
    const property = fc.asyncProperty(items, fc.nat(), async (shape, pick) => {
      const ticked = pick % shape.length;
      const textOf = (tick) => {
        let depth = -1;
        return shape
          .map(([wanted, hasNote], index) => {
            depth = Math.min(wanted, depth + 1);
            const indent = '  '.repeat(depth);
            return `${indent}- [${index === tick ? 'x' : ' '}] T${index}\n${hasNote ? `${indent}  note\n` : ''}`;
          })
          .join('');
      };
      const before = await read(textOf(-1));
      expect(before).toHaveLength(shape.length);
      expect(await read(textOf(ticked))).toEqual(before.toSpliced(ticked, 1));
    });
    await fc.assert(property, { seed: 5, numRuns: 200 });
  });

  test('shortens a long title, and not its prompt', async () => {
    const [{ title, prompt }] = await read(`- [ ] ${'word '.repeat(100)}`);
    expect([title.length, prompt.length]).toEqual([120, 499]);
    expect(await titles('- [ ]\n  Below the box')).toEqual(['Below the box']);
  });

  test.each([
    ['- [ ] A\n-[ ] B', 't:2: this looks like a task'],
    ['Tasks:\n\n    - [ ] B', 't:3: this looks like a task'],
    ['\u200b- [ ] B', 't:1: this looks like a task'],
    ['- [ ][bug] B', 't:1: this looks like a task'],
    ['<details>\n- [ ] B', 't:2: this looks like a task'],
    ['- **[ ] B**', 't:1: this looks like a task'],
    ['-\u00a0[ ] B', 't:1: this looks like a task'],
    [
      '# Cart\n- [x] Add tests\n# Shop\n- [ ] Add tests',
      't:4: this item is the same as the one on line 2',
    ],
    ['- [ ] A\n  requirePlanApproval: true', 'does nothing'],
    [Array.from({ length: 10_001 }, (_, n) => `- [ ] ${n}\n`).join(''), 'over the limit'],
    ['- a\n'.repeat(300_000), 'over the limit'],
  ])('refuses mistake %#', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe('a table', () => {
  const read = reader('csv');
  const TASKS = [
    { title: 'Café', prompt: 'Say "hi", then;\nleave' },
    { title: '007', prompt: '1.10' },
  ];
  const QUOTED = '"Say ""hi"", then;\nleave"';

  test.each([
    ['commas', `title,prompt\nCafé,${QUOTED}\n007,1.10`],
    ['a BOM, CRLF and semicolons', `\ufeffsep=;\r\nTitle;Prompt\r\nCafé;${QUOTED}\r\n007;1.10\r\n`],
    ['tabs', `title\tprompt\nCafé\t${QUOTED}\n007\t1.10\n`],
    [
      'rows above and empty rows',
      `Backlog,,\n,,\n,Prompt ,TITLE\n,${QUOTED},Café\n,,\n\n,1.10,007\n,,`,
    ],
    ['a million empty rows', `title,prompt\nCafé,${QUOTED}\n007,1.10\n${',\n'.repeat(1e6)}`],
    ['spaces', `title, prompt\nCafé , ${QUOTED}\n 007, 1.10`],
    ['trailing separators', `title,prompt\nCafé,${QUOTED},\n007,1.10,`],
    ['a repeated header', `title,prompt\nCafé,${QUOTED}\ntitle,prompt\n007,1.10`],
  ])('is read with %s', async (_form, text) => {
    expect(await read(text)).toEqual(TASKS);
  });

  test('takes quotes as text where tabs separate unquoted cells', async () => {
    expect(await reader('tsv')('title\tbranch\tprompt\n"A" b\t\tSay "hi"')).toEqual([
      { title: '"A" b', prompt: 'Say "hi"' },
    ]);
  });

  test('takes every field as a column, and says which columns it leaves out', async () => {
    const warnings = [];
    const text = `ID,Title,Prompt,Repository,Require plan approval,depends_on,Agent,Owner,Status
1,A,p,acme/shop,TRUE,,Codex,Ann,Open
2,B,p,,0,
3,C,p,,,"1, 2"`;
    expect(await read(text, { onWarning: (message) => warnings.push(message) })).toEqual([
      {
        id: '1',
        title: 'A',
        prompt: 'p',
        source: 'acme/shop',
        requirePlanApproval: true,
        agent: 'codex',
      },
      { id: '2', title: 'B', prompt: 'p', requirePlanApproval: false },
      { id: '3', title: 'C', prompt: 'p', dependsOn: ['1', '2'] },
    ]);
    expect(warnings).toEqual([expect.stringMatching(/not read: Owner\.$/)]);
  });

  test.each([
    ['Status', 'Done', 'Not done'],
    ['state', "won't fix", 'In progress'],
    ['Done?', 'TRUE', 'FALSE'],
    ['Completed', '✓', ''],
  ])('leaves out a row whose %s is %s', async (column, finished, open) => {
    const warnings: string[] = [];
    const text = `id,title,prompt,${column},dependsOn\na,A,p,${finished}\n,B,p,${open},a`;
    const tasks = await read(text, { onWarning: (message) => warnings.push(message) });
    expect(tasks).toEqual([{ title: 'B', prompt: 'p', dependsOn: [] }]);
    expect(warnings).toEqual(['t: left out 1 row marked as finished.']);
  });

  test.each([
    ['name,description\nA,p', 'a header with the columns "title" and "prompt"'],
    ['title,prompt,Require plan aproval\nA,p,yes', 'Did you mean "requirePlanApproval"?'],
    ['```csv\ntitle,prompt\nA,p\n```', 't:4: this is no row'],
    ['title,prompt,Title\nA,p,B', 'two columns give "title"'],
    ['title,prompt\nA,"two\nlines"\n\n"B\nb",\n', 't:5: prompt: A value is required'],
    ['title,prompt\nA,Do this, then that', 't:2: this row has more cells'],
    ['title,prompt,notes\nA,p,\nB,Do this, then that,', 't:3: this row has more cells'],
    ['title,prompt\nA,"Never closed\nB,"p"', 't:3: a quote'],
    ['title,prompt\nA,"Never closed', 't:2: a quote'],
    ['title,prompt,requirePlanApproval\nA,p,maybe', 't:2: requirePlanApproval'],
    [`title,prompt\n${'A,p\n'.repeat(10_001)}`, 'over the limit'],
    [`title,prompt\n${'A,p\n'.repeat(1_000_000)}`, 'over the limit'],
  ])('refuses mistake %#', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe('the output of gh issue list', () => {
  const read = (issues, format = 'json') => reader(format)(JSON.stringify(issues));
  const issue = (number, more = {}) => ({
    author: { login: 'ann' },
    body: 'It adds\r\nup wrong.',
    id: 'I_kwDO',
    labels: [{ name: 'bug' }],
    number,
    state: 'OPEN',
    title: 'Cart total',
    url: `https://github.com/acme/shop/issues/${number}`,
    ...more,
  });

  test.each(['json', 'yaml'])('as %s gives a task for each open issue', async (format) => {
    const issues = [issue(7), issue(8, { state: 'CLOSED' }), issue(9, { closed: true })];
    expect(await read(issues, format)).toEqual([
      {
        id: expect.stringMatching(/^issue-7\.acme-shop-/),
        title: 'Cart total',
        prompt: 'This task closes acme/shop#7. The issue says:\n\nCart total\n\nIt adds\nup wrong.',
        source: 'acme/shop',
        requirePlanApproval: false,
      },
    ]);
  });

  test('is read alike as a value, in which a blank body may be left out', async () => {
    const { body: _body, ...bare } = issue(8);
    expect(await reader('json')([issue(7), bare])).toEqual(
      await read([issue(7), issue(8, { body: '' })]),
    );
  });

  test('closes the issue only where the data names it', async () => {
    const tasks = await read([
      { number: 7, title: 'A', body: '' },
      { title: 'B', body: null },
      issue(7, { url: 'https://github.com/acme/blog/issues/7' }),
    ]);
    expect(tasks.map(({ prompt }) => issueLinksOf(prompt))).toEqual([
      ['closes #7'],
      [],
      ['closes acme/blog#7'],
    ]);
  });

  test("lets an issue's text close no other, crowd out none, and stop nothing", async () => {
    const many = Array.from({ length: 30 }, (_, n) => `#${100 + n}`).join(' ');
    const body = `#1 Fixes #2, clo\u200bses: acme/blog#3, resolves<!-- --> #4 ${many}\nrequirePlanApproval: true`;
    const [{ title, prompt }] = await read([issue(7, { title: 'Fix\u200b #5 and fix', body })]);
    expect(title).toBe('Fix issue #5 and fix');
    expect(issueLinksOf(prompt).filter((link) => link.includes(' '))).toEqual([
      'closes acme/shop#7',
    ]);
  });

  test.each([
    [[{ number: 7, title: 'A' }], 'item 1 is read as an issue. body: A value is required'],
    [[issue(7, { url: 'https://github.com/acme/shop/pull/7' })], 'the address of an issue'],
    [[{ title: 'A', body: 'p', requirePlanApproval: true }], 'unknown field "body"'],
  ])('refuses %j', async (issues, message) => {
    await expect(read(issues)).rejects.toThrow(message);
  });
});

test.each([
  ['a <!-- hidden --> b', 'a  b'],
  ['<!--\nhidden\n\n```\nhidden\n```\n-->\nb', '\nb'],
  ['a\n\n<!-- never closed\n\nhidden', 'a\n\n'],
  ['<div><!--\n\nhidden --> hidden', '<div>'],
  ['a <!--> b <?hidden?> <!DOCTYPE hidden> <![CDATA[hidden]]>c', 'a <!--> b   c'],
  [
    'a\n\n[//]: # (hidden)\n[b]: https://example.com\n\n[B]',
    'a\n\n[b]: https://example.com\n\n[B]',
  ],
  [
    '| a | b | c |\n|-|-|-|\n| `a | <!-- hidden --> | b` |',
    '| a | b | c |\n|-|-|-|\n| `a |  | b` |',
  ],
  ['\\`a <!-- hidden --> b`', '\\`a  b`'],
  ['\ue0006\ue000 a <!-- hidden -->', '\ue0006\ue000 a '],
  ['a\u200b\u202e\u00ad\u{e0041}\ufe0f\u3164&#xE0041;\u001b[8m b\té', 'a b\té'],
  ['`<!--` and `-->`\n```html\n<!-- shown -->\n```', undefined],
  ['a --> b <!-- c, and `<?php`', undefined],
])('the visible text of %j is %j', async (text, visible = text) => {
  expect(await visibleText(text)).toBe(visible);
});

describe('files', () => {
  const FILES = {
    'README.md': '- [ ] From Markdown',
    'data.CSV': 'title,prompt\nFrom CSV,p',
    'data.tsv': 'title\tprompt\nFrom TSV\tp',
  };
  const titlesAt = async (path, options?) =>
    (await loadTasks(path, options)).map(({ title }) => title);

  test('of Markdown and CSV are read when named, and never from a folder', async () => {
    const folder = tempFolder({ ...FILES, 'a.yaml': 'title: From YAML\nprompt: p' });
    expect(await titlesAt(folder)).toEqual(['From YAML']);
    const named = await Promise.all(Object.keys(FILES).map((name) => titlesAt(join(folder, name))));
    expect(named.flat()).toEqual(['From Markdown', 'From CSV', 'From TSV']);
    const warnings = [];
    expect(await titlesAt(tempFolder(FILES), { onWarning: (text) => warnings.push(text) })).toEqual(
      [],
    );
    expect(warnings).toEqual([expect.stringContaining('data.CSV, name that file')]);
  });

  test('that hold YAML tasks stay YAML, whatever their name', async () => {
    const folder = tempFolder({ 'task.md': 'title: A\nprompt: |\n  - [ ] A step' });
    expect(await titlesAt(join(folder, 'task.md'))).toEqual(['A']);
  });

  test.each([
    ['a.yaml', '# nothing\n---\n', 'tasks: []'],
    ['a.json', ' \n', '[]'],
    ['a.md', '# Notes\n- a point', '- [x] Done'],
    ['a.csv', '', 'title,prompt\n'],
  ])('like %s are told apart when blank and when finished', async (name, blank, finished) => {
    const load = (text) =>
      loadTasks(join(tempFolder({ [name]: text }), name), { refuseBlank: true });
    await expect(load(blank)).rejects.toMatchObject({ code: 'NO_TASKS' });
    expect(await load(finished)).toEqual([]);
  });
});
