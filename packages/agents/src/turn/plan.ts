import { clip, oneLine } from '@jules-kit/core/internal';
import { textAt } from '../fields.js';
import type { PlanStep } from '../types.js';

const MAX_STEPS = 50;
const MAX_TITLE = 200;
const MAX_DESCRIPTION = 4000;

// In the order that they are likely to mark steps: numbers, bullets, headings.
const MARKERS = [/^(?:#{1,6} )?\**(?:Step )?\d+[.):]\**\s+/i, /^[-*+] (?:\[.\] )?/, /^#{2,6} /];

function stepOf(text: string): PlanStep {
  const [first = '', ...rest] = text.trim().split('\n');
  const title = oneLine(first.replace(/^#+ |\*\*/g, ''), MAX_TITLE);
  const more = first.length > MAX_TITLE ? text : rest.map((line) => line.trim()).join('\n');
  const description = clip(more.trim(), MAX_DESCRIPTION);
  return { title, ...(description && { description }) };
}

export function stepsOfEntries(entries: unknown[]): PlanStep[] {
  return entries
    .slice(0, MAX_STEPS)
    .map((entry) => stepOf(textAt(entry, 'content')?.slice(0, MAX_DESCRIPTION) ?? ''))
    .filter(({ title }) => title);
}

function sectionsOf(lines: string[], marker: RegExp): string[] {
  const sections: string[][] = [];
  let open: string[] | undefined;
  let inCode = false;
  for (const line of lines) {
    if (line.trimStart().startsWith('```')) inCode = !inCode;
    if (!inCode && marker.test(line)) {
      open = [line.replace(marker, '')];
      sections.push(open);
    } else if (!inCode && /^#{1,6} /.test(line)) open = undefined;
    else open?.push(line);
  }
  return sections.map((section) => section.join('\n'));
}

/** The steps of a plan in Markdown. Text without a list is one step. */
export function stepsOfText(text: string): PlanStep[] {
  const lines = text.split(/\r?\n/);
  const sections = MARKERS.map((marker) => sectionsOf(lines, marker)).find(({ length }) => length);
  const steps = (sections ?? []).slice(0, MAX_STEPS).map(stepOf);
  const titled = steps.filter(({ title }) => title);
  return titled.length > 0 ? titled : [stepOf(text)];
}
