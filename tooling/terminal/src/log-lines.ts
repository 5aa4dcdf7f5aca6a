import { logExcerpt } from '@jules-kit/core/internal';
import { style } from './style.js';

const SHOWN_LOG = 1200;

/** The first failure and the summary of a log, set off from our own lines. */
export function logLines(log: string): string {
  return logExcerpt(log, SHOWN_LOG)
    .split('\n')
    .map((line) => style.dim(`  | ${line}`))
    .join('\n');
}
