import { markdownTable } from 'markdown-table';
import type { Figures } from '../measure/measure.js';

const rounded = (value: number, digits = 3): string =>
  value.toLocaleString('en', { maximumSignificantDigits: digits });

export const count = (value: number): string => value.toLocaleString('en');
export const multiple = (value: number): string => `${rounded(value)}×`;
export const duration = (ms: number): string =>
  ms < 1000 ? `${rounded(ms, ms < 100 ? 2 : 3)} ms` : `${rounded(ms / 1000)} s`;

export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${rounded(bytes / 1e3)} kB` : `${rounded(bytes / 1e6)} MB`;
}

export const FIGURE_HEADINGS = ['Time', 'Requests', 'Bytes', 'On the wire', 'Peak memory'];

export function figureCells({ ms, requests, bytes, wireBytes, peakBytes }: Figures): string[] {
  return [
    duration(ms),
    count(requests),
    size(bytes),
    size(wireBytes),
    peakBytes ? size(peakBytes) : '',
  ];
}

/** A way without its placeholders, and the flags that only take one. */
export const wayCell = (way: string): string => `\`${way.replace(/ (--[\w-]+ )?{\w+}/g, '')}\``;

export function table(headings: string[], rows: string[][]): string {
  return rows.length === 0
    ? 'None.'
    : markdownTable([headings, ...rows], { alignDelimiters: false });
}
