import { clip, markdownText, printable } from '@jules-kit/core/internal';
import {
  findReference,
  referenceComment,
  withoutReferences,
} from '@jules-kit/jules-client/internal';
import { issueLinksOf } from '@jules-kit/pr/internal';
import type { StoredSession } from '../store/stored-session.js';
import { testsNote } from './tests-note.js';

const MAX_SUMMARY = 8000;
const MAX_TASK = 3000;
const CODE_SPAN = /(`[^`]+`)/;
const NO_WIDTH = '&#8203;';

/** GitHub finds links and issue numbers after it has rendered, so an escape does not stop it. */
function inertWords(text: string): string {
  const [before, after] = [/^\s/.test(text), /\S\s+$/.test(text)].map((space) =>
    space ? ' ' : '',
  );
  const escaped = markdownText(text, Number.POSITIVE_INFINITY).replace(
    /\\#(?=\d)|:(?=\/\/)|\bwww(?=\.)|\bGH-(?=\d)/gi,
    `$&${NO_WIDTH}`,
  );
  return `${before}${escaped}${after}`;
}

/** Keeps paragraphs, lists and inline code. Nothing else in it can link, mention, hide or close. */
function inertMarkdown(text: string, max: number): string[] {
  return clip(printable(text).trim(), max)
    .split('\n')
    .filter((line) => !/^\s*(?:```|~~~)\w*\s*$/.test(line))
    .map((line) =>
      line
        .trim()
        .replace(/^#+\s+/, '')
        .replace(/^\*\s/, '- ')
        .split(CODE_SPAN)
        .map((part, index) => (index % 2 === 1 ? part : inertWords(part.replaceAll('**', ''))))
        .join('')
        .replace(/^[-=]+$/, ''),
    );
}

/** The agent's account of the change, the task, and the prompt's issues and reference. */
export function descriptionOf(stored: StoredSession): string {
  const { id, summary = '' } = stored.state;
  const { prompt } = stored;
  const reference = findReference(prompt);
  const task = inertMarkdown(withoutReferences(prompt), MAX_TASK).map((line) =>
    `> ${line}`.trimEnd(),
  );
  return [
    inertMarkdown(summary, MAX_SUMMARY).join('\n'),
    testsNote(stored.state),
    `**Task**\n\n${task.join('\n')}`,
    issueLinksOf(prompt).join('\n'),
    `---\n*Written by a coding agent, in jules-kit session ${id}.*`,
    reference && referenceComment(reference),
  ]
    .filter(Boolean)
    .join('\n\n');
}
