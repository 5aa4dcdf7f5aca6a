import { expect, test } from 'vitest';
import { shop } from './support.js';

test('a pull request that someone has turned into a draft stays one', async () => {
  const { emulator, propose, land } = await shop();
  const [opened, converted] = [await propose({ a: 'a' }), await propose({ b: 'b' })];
  opened.pull.draft = true;
  emulator.github.convertToDraft(converted.pull);
  expect((await land({ merge: true })).outcomes).toEqual({ 1: 'merged', 2: 'draft' });
  expect(converted.pull.draft).toBe(true);
});
