import { oneLine, plural, unwrap } from '@jules-kit/core/internal';
import { pullNumberOf } from '@jules-kit/dispatch/internal';
import { type PreviewedTask, PreviewIssueRunHandler, PreviewRunHandler } from '@jules-kit/land';
import { type Context, style, wrap } from '@jules-kit/terminal';
import { connectRun } from '@jules-kit/terminal/landing';
import type { RunCall } from './execute.js';

function noteOf(task: PreviewedTask): string {
  const { action, state, after, prUrl, sessionId, repo, base, blocker } = task;
  if (blocker) return blocker;
  if (action === 'skip') return state === 'merged' ? 'merged already' : 'cancelled';
  if (state === 'failed') return 'failed; see retry';
  const work = prUrl ? `#${pullNumberOf(prUrl)}` : `session ${sessionId}`;
  const where = action === 'start' ? `${repo} at ${base}` : work;
  return after.length > 0 ? `after ${after.join(', ')}; ${where}` : where;
}

export async function previewRun(
  { input, flags, defaults }: RunCall,
  context: Context,
): Promise<void> {
  const { out, signal } = context;
  const { services, options } = await connectRun(context, flags);
  const parts = [services, { ...options, defaults }] as const;
  const { tasks, warnings } = unwrap(
    await ('issues' in input
      ? new PreviewIssueRunHandler(...parts).execute(input, { signal })
      : new PreviewRunHandler(...parts).execute(input, { signal })),
  );
  if (context.json) return out.json({ dryRun: true, tasks, warnings });
  const rows = tasks.map((task) => [
    task.action === 'skip' || task.blocker ? '' : String(task.wave),
    task.blocker
      ? style.yellow('wait')
      : (task.action === 'skip' ? style.dim : style.cyan)(task.action),
    oneLine(task.title),
    noteOf(task),
  ]);
  await out.table(rows, { header: ['ORDER', 'ACTION', 'TASK', 'NOTE'], flexible: [2, 3] });
  for (const warning of warnings) out.warn(warning);
  const starts = tasks.filter(({ action, blocker }) => action === 'start' && !blocker);
  const later = starts.filter(({ wave }) => wave > 1).length;
  const rest = input.merge ? 'once their dependencies are merged' : 'only with --merge';
  const also = later > 0 ? `, and ${later} more ${rest}` : '';
  const summary = `Dry run: ${plural(starts.length - later, 'task')} would start now${also}. Nothing was changed.`;
  out.line(`\n${wrap(summary, out.width)}`);
}
