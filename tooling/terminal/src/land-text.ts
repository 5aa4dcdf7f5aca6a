import { describeLandEvent, type LandEvent } from '@jules-kit/land';
import * as z from 'zod';
import { style } from './style.js';

export * from './log-lines.js';
export * from './review.js';
export { connectLanding, connectRun, TestRunnerSchema } from '@jules-kit/services/internal';

export const MarkdownFlag = z.boolean().default(false).describe('Print the report as Markdown');

/** A line that is worth keeping on the screen, or undefined for a step that has only begun. */
export function landEventLine(event: LandEvent): string | undefined {
  if (event.type === 'testing' || (event.type === 'planning' && !event.because)) return undefined;
  const text = describeLandEvent(event);
  if (event.type === 'test_cancelled') return style.dim(text);
  if (event.type === 'tested') return (event.passed ? style.green : style.red)(text);
  return event.type === 'merged' || event.type === 'marked_ready' ? text : style.yellow(text);
}
