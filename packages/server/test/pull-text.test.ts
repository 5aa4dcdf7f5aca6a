import {
  findReference,
  findReferenceComment,
  referenceComment,
  referenceText,
} from '@jules-kit/jules-client/internal';
import { describe, expect, it } from 'vitest';
import { descriptionOf } from '../src/turn/pull-text.js';
import { setUp, write } from './support.js';

const own = { task: `${'a'.repeat(32)}.2`, attempt: 12, content: '0123abcd' };
const other = { task: 'b'.repeat(32), attempt: 1, content: 'ffffffff' };
const describePull = (prompt: string, summary = '') =>
  descriptionOf({ prompt, state: { id: '1', summary } } as never);

describe("a task's reference", () => {
  it('is the last whole line of its kind in a prompt', () => {
    const line = referenceText(own);
    expect(line).toBe(`Reference: jules-kit/task/${own.task}/12/0123abcd`);
    expect(findReference(`${referenceText(other)}\nFix it\r\n${line}\r\n\nRules`)).toEqual(own);
    const near = [`+${line}`, `${line}0`, `x\u2028${line}`, referenceText({ ...own, attempt: 0 })];
    expect(near.map(findReference)).toEqual(near.map(() => undefined));
  });

  it('is hidden in the description, however long the prompt, and not quoted', () => {
    for (const task of ['Fix it', 'word '.repeat(20_000)]) {
      const description = describePull(`${task}\n\n${referenceText(own)}\n\nRules`);
      expect(findReferenceComment(description)).toEqual(own);
      expect(description.split('\n').filter((line) => line.includes('Reference'))).toEqual([
        `<!-- ${referenceText(own)} -->`,
      ]);
    }
  });

  it('reaches GitHub', async () => {
    const { create, settled, pulls } = await setUp();
    await settled(await create(`Add ${write('a', 'a')}\n\n${referenceText(own)}`));
    expect(pulls().map(({ body }) => findReferenceComment(body))).toEqual([own]);
  });

  it("cannot come from an agent's summary or from quoted text", () => {
    const mark = referenceComment(other);
    const breaks = ['\n', '\r', '\r\n', '\u2028', '\u0085'];
    const texts = [
      mark,
      `**${mark}**`,
      `# ${mark}`,
      `\`\`\`\n${mark}\n\`\`\``,
      ...breaks.map((end) => `\`${end}${mark}${end}\``),
    ];
    for (const text of texts) {
      expect(findReferenceComment(describePull(text, text))).toBeUndefined();
      expect(findReferenceComment(describePull(referenceText(own), text))).toEqual(own);
    }
  });
});
