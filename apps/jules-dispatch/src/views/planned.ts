import { oneLine, plural } from '@jules-kit/core/internal';
import type { Planned } from '@jules-kit/dispatch';
import { style, wrap } from '@jules-kit/terminal';

/** The whole plan, because a person is about to approve what it says. */
export function describePlan(
  { model, tasks, rationale, sharedFiles }: Planned,
  width: number,
): string {
  const blocks = tasks.map(({ title, prompt, dependsOn = [] }, index) => {
    const numbers = dependsOn.map((id) => tasks.findIndex((task) => task.id === id) + 1);
    const after = numbers.length > 0 ? ` (after ${numbers.join(', ')})` : '';
    return `${style.bold(`${index + 1}. ${oneLine(title)}`)}${after}\n${wrap(prompt.replace(/^/gm, '   '), width)}`;
  });
  const overlap = sharedFiles && oneLine(sharedFiles.join(', '), 300);
  return [
    `${plural(tasks.length, 'task')} from ${model}`,
    ...blocks,
    rationale && style.dim(wrap(oneLine(rationale, 1000), width)),
    overlap &&
      style.yellow(
        wrap(`Several tasks change ${overlap}; their pull requests may conflict.`, width),
      ),
  ]
    .filter(Boolean)
    .join('\n\n');
}
