import { invalid, oneLine, shellQuote } from '@jules-kit/core/internal';
import {
  type AnyReport,
  effortText,
  runMarkdown,
  runSections,
  runSummary,
  type TaskReport,
  type TaskState,
} from '@jules-kit/dispatch/internal';
import {
  type Context,
  commandText,
  wrap,
  wrapFrom,
  logLines,
  SESSION_TABLE,
  sessionCells,
  style,
} from '@jules-kit/terminal';
import * as z from 'zod';

export const ReportFormSchema = z.object({
  markdown: z.boolean().default(false).describe('Print the report as Markdown'),
});

export type ReportForm = z.output<typeof ReportFormSchema>;

export function checkForm({ json }: Context, { markdown }: ReportForm): void {
  if (markdown && json) throw invalid('Give either --markdown or --json.');
}

/** The shortest word by which `why` and `retry` know a task. */
export function nameOf({ id, sessionId, title }: TaskReport): string {
  const isPlain = oneLine(title, 60) === title && !title.startsWith('-');
  return shellQuote(
    id ?? (isPlain ? title : (sessionId ?? oneLine(title, 60).replace(/^-+|…$/g, ''))),
  );
}

/** The commands that give a task what it waits for. */
export function nextSteps({ needs, sessionId }: TaskReport, context: Context): string[] {
  const commands = {
    plan: [`plan ${sessionId}`, `approve ${sessionId}`],
    question: [`message ${sessionId} "your answer"`],
    attention: [],
  };
  return (needs ? commands[needs] : []).map((words) => commandText(context, words));
}

/** The next steps that apply to this outcome. */
function adviceAfter(report: AnyReport, context: Context): string[] {
  const { status, merge, tasks, problems, kind, running, runId } = report;
  const has = (...states: TaskState[]): boolean =>
    tasks.some(({ state }) => states.includes(state));
  const failed = tasks.find(({ state }) => state === 'failed');
  const onFailure = failed && [
    `See why one failed: ${commandText(context, `why ${nameOf(failed)}`)}`,
    `Start the failed again: ${commandText(context, `retry --failed --run ${runId}`)}`,
  ];
  if (kind === 'batch') {
    const isOpen = has('running', 'waiting');
    return [
      ...(isOpen
        ? [`Its sessions may have moved on: ${commandText(context, `status ${runId}`)}`]
        : []),
      ...(onFailure ?? []),
    ];
  }
  if (running || tasks.length === 0) return onFailure ?? [];
  // A batch of issues has no --merge.
  if (has('completed') && status === 'complete') return [];
  const again = kind ? 'Repeat its run command' : 'Run the same command again';
  if (status === 'complete')
    return merge ? [] : [`${kind ? again : 'Run it again'} with --merge to land them.`];
  let goOn: string | undefined;
  if (problems.some(({ code }) => code === 'BUDGET_SPENT'))
    goOn = `${again} with another --budget to go on.`;
  else if (has('running', 'repairing', 'landing') || (has('queued') && !has('waiting')))
    goOn = `${again} to go on.`;
  else if (has('waiting'))
    goOn = `Once you have dealt with what waits for you, ${again.toLowerCase()}.`;
  const withMerge =
    !merge &&
    has('ready', 'held') &&
    'With --merge, it lands what is ready, sends failures back and starts dependent tasks.';
  return [goOn, withMerge, ...(onFailure ?? [])].filter((line) => typeof line === 'string');
}

export async function printReport(
  context: Context,
  report: AnyReport,
  { markdown }: ReportForm,
): Promise<void> {
  const { out } = context;
  const fit = (text: string): string => wrap(text, out.width);
  if (context.json) return out.json(report);
  if (markdown) return out.line(runMarkdown(report).trimEnd());
  // A report that is asked for later begins with the outcome. After a run, that comes last.
  const isRecorded = report.kind !== undefined;
  if (isRecorded) {
    out.line(
      `${style.bold(report.runId)}: ${oneLine(report.label ?? '')}\n${fit(runSummary(report))}`,
    );
    if (report.waitingFor) out.line(style.yellow(fit(report.waitingFor)));
  }
  for (const { heading, tasks } of runSections(report.tasks, isRecorded)) {
    out.line(`\n${style.bold(heading)}`);
    if (tasks.every(({ detail }) => !detail)) {
      const rows = tasks.map((task) => [oneLine(task.title), task.prUrl ?? '', effortText(task)]);
      await out.table(rows, { indent: '  ', flexible: [0] });
      continue;
    }
    for (const task of tasks) {
      const effort = effortText(task);
      const lines = [task.prUrl ?? task.sessionUrl, ...nextSteps(task, context)];
      out.line(`  ${oneLine(task.title, 100)}${effort && style.dim(` (${effort})`)}`);
      if (task.detail) out.line(fit(`    ${oneLine(task.detail, 2000)}`));
      for (const line of lines) if (line) out.line(`    ${line}`);
    }
  }
  for (const { message, log, logFile, suggestion } of report.problems) {
    const whole = logFile && style.dim(`  Full log: ${logFile}`);
    const lines = [
      `\n${style.red('Problem:')} ${wrapFrom('Problem: '.length, message, out.width)}`,
      log && logLines(log),
      whole,
      suggestion && fit(suggestion),
    ];
    out.line(lines.filter(Boolean).join('\n'));
  }
  await out.table(
    (report.slotHolders ?? []).map((row) => sessionCells(row)),
    SESSION_TABLE,
  );
  const ending = [
    ...(isRecorded ? [] : [fit(runSummary(report))]),
    ...adviceAfter(report, context),
  ];
  if (ending.length > 0) out.line(`\n${ending.join('\n')}`);
}
