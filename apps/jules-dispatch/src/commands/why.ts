import { oneLine, unwrap } from '@jules-kit/core/internal';
import { effortText, WhyHandler, WhyInputSchema } from '@jules-kit/dispatch/internal';
import { usageText } from '@jules-kit/jules-client/internal';
import {
  commandText,
  wrapFrom,
  connectJules,
  defineCommand,
  logLines,
  style,
} from '@jules-kit/terminal';
import { ledgerOf } from '../services.js';
import { nameOf, nextSteps } from '../views/report.js';

const two = (count: number): string => String(count).padStart(2, '0');

export default defineCommand({
  args: WhyInputSchema,
  positionals: ['task'],
  details: 'It reads only what was recorded on this machine, and sends no request.',
  examples: ['jules-dispatch why search'],
  async run(args, context) {
    const { out } = context;
    const ledger = await ledgerOf(context, await connectJules(context));
    const data = unwrap(await new WhyHandler(ledger).execute(args));
    if (context.json) return out.json(data);
    const { runId, task, timeline } = data;
    const facts = [task.state, effortText(task), task.usage && usageText(task.usage)];
    out.line(`${style.bold(oneLine(task.title, 100))}: ${facts.filter(Boolean).join(', ')}`);
    out.line(style.dim([runId, task.prUrl ?? task.sessionUrl].filter(Boolean).join('  ')));
    let day = '';
    let shownLines = '';
    for (const { time, text, evidence, logFile } of timeline) {
      const at = new Date(time);
      if (day !== at.toDateString()) out.line(`\n${(day = at.toDateString())}`);
      const clock = [at.getHours(), at.getMinutes(), at.getSeconds()].map(two).join(':');
      out.line(`${style.dim(clock)}  ${wrapFrom(clock.length + 2, oneLine(text, 600), out.width)}`);
      if (evidence && evidence !== shownLines)
        out.line(logLines(evidence.replace(/^`{3,}\w*$\n?/gm, '').replace(/\n{2,}/g, '\n')));
      shownLines = evidence ?? shownLines;
      if (logFile) out.line(style.dim(`  Full log: ${logFile}`));
    }
    if (timeline.length === 0) out.line('\nIt has not started.');
    const retry = commandText(context, `retry ${nameOf(task)}`);
    const next = task.state === 'failed' ? [retry] : nextSteps(task, context);
    if (next.length > 0) out.line(`\nNext:\n  ${next.join('\n  ')}`);
  },
});
