import { canTestWith } from '@jules-kit/e2e';
import { describe, expect, it } from 'vitest';
import { about } from '../faults/outcome.js';
import { checkEach } from '../faults/world.js';
import { blocksIn, commandLinesOf, HELP } from './examples.js';
import { projectFor } from './project.js';

// The arguments were accepted, and a person at a terminal would now be asked.
const WOULD_ASK = /--yes|no terminal to ask/;
const DONE = 0;
const CONFLICTS_FOUND = 6;

const helpLines = new Set(HELP.flatMap(({ examples }) => examples));

/** The lines of one block share a project, because each may build on those before. */
async function expectToWork({ lines }) {
  const project = await projectFor(lines.join('\n'));
  for (const line of lines) {
    const run = await project.run(line);
    const asks = run.exitCode === 3 && WOULD_ASK.test(run.stderr) && !line.includes('--yes');
    about(run, () => expect(asks ? [3] : [DONE, CONFLICTS_FOUND], line).toContain(run.exitCode));
  }
}

describe.runIf(['bash', 'jq', 'bwrap'].every(canTestWith))('command lines work', () => {
  it.each(['jules', 'jules-merge', 'jules-dispatch'])('in the help of %s', (binary) => {
    const own = [...helpLines].filter((line) => /\bjules[\w-]*/.exec(line)[0] === binary);
    return checkEach(
      own.map((line) => ({ name: line, lines: [line] })),
      expectToWork,
    );
  });

  it('in the docs', () => {
    const blocks = blocksIn('sh', 'bash', 'shell')
      .map(({ name, code }) => ({ name, lines: commandLinesOf(code) }))
      .filter(({ lines }) => !lines.every((line) => helpLines.has(line)));
    return checkEach(blocks, expectToWork);
  });
});
