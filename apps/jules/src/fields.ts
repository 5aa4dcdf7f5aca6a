import { oneLine } from '@jules-kit/core/internal';
import { style } from '@jules-kit/terminal';

/** Lines of `Label: value` with the values aligned. A field without a value is left out. */
export function fieldLines(fields: Record<string, string | undefined>, indent = ''): string {
  const shown = Object.entries(fields).filter(([, value]) => value);
  const width = Math.max(...shown.map(([label]) => label.length)) + ':'.length;
  return shown
    .map(([label, value]) => `${indent}${style.dim(`${label}:`.padEnd(width))} ${value}`)
    .join('\n');
}

/** Remote text of several lines, set off so that it cannot pass for the command's own. */
export function indented(text: string, indent = '  '): string {
  return text.trim().replace(/^(?=.)/gm, indent);
}

export function titleText(title: string | undefined): string {
  return oneLine(title ?? '', Infinity) || '(no title)';
}
