import { oneLine, plural } from '@jules-kit/core/internal';
import type { ChangePreview, Hold, Reviewer } from '@jules-kit/land';
import type { Context } from './context.js';
import { askChoice, askText } from './prompts.js';
import { diffLine, style } from './style.js';

/** Each thing that the gate found, with the lines in question. */
function findingLines(findings: Hold['findings'] = []): string[] {
  return findings.flatMap(({ message, lines = [] }) => [
    `  It ${message}`,
    ...lines.map((line) => `    ${diffLine(line)}`),
  ]);
}

/** The lines under a hold's message. A single finding's text is in that message already. */
export function holdLines({ findings = [] }: Hold): string[] {
  return findingLines(findings).slice(findings.length === 1 ? 1 : 0);
}

/** The findings come last, so that they are on the screen when the question is. */
export function previewText(preview: ChangePreview): string {
  const { number, title, url, head, files, findings, diff, diffIsCut } = preview;
  return [
    ...diff.split('\n').map(diffLine),
    ...(diffIsCut ? [style.yellow(`The diff is cut. The rest is at ${url}/files`)] : []),
    '',
    style.bold(`#${number} ${oneLine(title, 100)}`),
    `  ${plural(files.length, 'file')} changed, at ${head.slice(0, 7)}`,
    ...findingLines(findings),
  ].join('\n');
}

/** Check `context.interactive` first. `inTurn` waits until no other prompt is open. */
export function terminalReviewer(
  context: Context,
  inTurn: <Value>(work: () => Promise<Value>) => Promise<Value>,
): Reviewer {
  return (preview, signal = context.signal) =>
    inTurn(async () => {
      const asking = { ...context, signal };
      const about = `\n${previewText(preview)}`;
      const choices = { skip: 'Skip', merge: 'Merge', back: 'Send back' };
      const question = `What should happen to #${preview.number}?`;
      const choice = await askChoice(asking, question, choices, { about });
      if (choice !== 'back') return choice;
      const sendBack = (await askText(asking, 'What should change? (empty to skip)')).trim();
      return sendBack ? { sendBack } : 'skip';
    });
}
