import { markdownText, plural } from '@jules-kit/core/internal';
import { scanMarkdown } from '@jules-kit/merge-conflict';
import { findingBlocks } from '../land/text.js';
import type { GatedScanReport } from './handler.js';

/** A scan's order speaks of conflicts alone, so this goes right after its headline. */
export function gateHeadline({ changes }: GatedScanReport): string | undefined {
  const held = changes.filter(({ gate }) => gate).length;
  return held > 0 ? `The gate holds ${plural(held, 'change')} back.` : undefined;
}

export function gatedScanMarkdown(report: GatedScanReport): string {
  const headline = gateHeadline(report);
  if (!headline) return scanMarkdown(report);
  const held = report.changes.flatMap(({ id, gate }) => (gate ? { id, hold: gate } : []));
  const lines = held.map(({ id, hold }) => `- ${markdownText(`${id} ${hold.message}`, 600)}`);
  const [title, summary, ...rest] = scanMarkdown(report).trimEnd().split('\n\n');
  const gate = ['### Gate', lines.join('\n'), ...findingBlocks(held)];
  return `${[title, `${summary} ${headline}`, ...rest, ...gate].join('\n\n')}\n`;
}
