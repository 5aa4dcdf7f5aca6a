import { describe, expect, it } from 'vitest';
import { agentCommand, newServer } from './server.js';

const files = { 'jules-kit.yaml': 'test: test ! -e tax.js\n' };

/** Its work fails the tests, and `fix` is what it does when it is told so. */
const agentThat = (fix) => ({
  command: agentCommand(`export default ({ prompt, write }) => {
    if (!prompt.includes('Your work was tested')) return write('tax.js', 'rate');
    ${fix};
  };`),
});

describe('finished work is delivered', () => {
  it.each([
    ['ends in an error', 'throw new Error("No thanks")', /No thanks/],
    ['keeps dying', 'process.exit(9)', /died 3 times/],
  ])('when the agent that is to fix it %s', async (_name, fix, cause) => {
    const { create, settled, pulls, expectDelivered } = await newServer({
      files,
      settings: { agent: agentThat(fix) },
    });
    const session = await settled(await create('Add tax'));
    await expectDelivered(session, 'tax.js');
    expect(session.story.match(/^The fix was given up.*/m)?.[0]).toMatch(cause);
    expect(pulls()[0].body).toContain('**The tests failed**');
  });

  it.each([
    ['its tests', 1, '**The tests could not be started**'],
    ['the tests of the base', 2, '**The tests failed**'],
  ])('when no checkout can be made for %s', async (_name, skip, note) => {
    const { emulator, create, settled, pulls, expectDelivered } = await newServer({
      files,
      settings: { maxFixes: 0 },
    });
    // Twice, because a mirror that cannot be fetched is rebuilt if the remote then answers.
    emulator.faults.add({ path: /info\/refs$/, status: 404, skip, times: 2 });
    const session = await settled(await create('[emulator: write tax.js rate]'));
    await expectDelivered(session, 'tax.js');
    expect(session.story).toMatch(/^git \S+ failed.*not found/m);
    expect(pulls()[0].body).toContain(note);
  });
});
