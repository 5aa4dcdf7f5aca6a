import { oneLine, plural } from '@jules-kit/core';
import type { Planned } from '@jules-kit/dispatch';
import { style } from '@jules-kit/terminal';

/** The whole plan, because a person is about to approve what it says. */
export function describePlan({ model, tasks, rationale, sharedFiles }: Planned): string {
  const blocks = tasks.map(({ title, prompt }, index) => {
    return `${style.bold(`${index + 1}. ${oneLine(title)}`)}\n${prompt.replace(/^/gm, '   ')}`;
  });
  const overlap = sharedFiles && oneLine(sharedFiles.join(', '), 300);
  return [
    `${plural(tasks.length, 'task')} from ${model}`,
    ...blocks,
    rationale && style.dim(oneLine(rationale, 1000)),
    overlap && style.yellow(`Several tasks change ${overlap}; their pull requests may conflict.`),
  ]
    .filter(Boolean)
    .join('\n\n');
}
