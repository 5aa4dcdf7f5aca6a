import { invalid, ok, oneLine, optionsFor, unwrap } from '@jules-kit/core/internal';
import {
  describeLandEvent,
  type Hold,
  holdAdvice,
  holdText,
  type LandEvent,
  LandHandler,
  LandInputSchema,
  type LandReport,
  landMarkdown,
  landSummary,
} from '@jules-kit/land/internal';
import { defineCommand, EXIT, exitCodeFor, type Output, style } from '@jules-kit/terminal';
import {
  connectLanding,
  holdLines,
  landEventLine,
  logLines,
  MarkdownFlag,
  TestRunnerSchema,
  terminalReviewer,
} from '@jules-kit/terminal/landing';
import { chooseRepository } from '../choose-repository.js';

const COLOURS = { merged: style.green, queued: style.cyan, ready: style.green, held: style.yellow };

function detailsOf(hold: Hold): string[] {
  const jobs = hold.reason === 'checks_failing' ? hold.checks?.filter(({ jobId }) => jobId) : [];
  const logs = [hold.test?.log, ...(jobs ?? []).map(({ summary }) => summary)];
  return [...holdLines(hold), ...logs.flatMap((log) => (log ? logLines(log) : []))];
}

async function printReport(out: Output, report: LandReport): Promise<void> {
  const { pulls, problem } = report;
  const rows = pulls.map(({ number, state, title }) => [
    `#${number}`,
    COLOURS[state](state),
    oneLine(title, 100),
  ]);
  await out.table(rows, { header: ['PR', 'RESULT', 'TITLE'], flexible: [2] });
  const explained = pulls.filter(
    ({ hold, movedFrom }) => movedFrom ?? (hold && hold.reason !== 'not_tried'),
  );
  if (explained.length > 0) out.line();
  for (const pull of explained) {
    out.line(`${style.bold(`#${pull.number}`)} ${oneLine(holdText(pull), 600)}`);
    for (const line of pull.hold ? detailsOf(pull.hold) : []) out.line(line);
  }
  const advice = new Set(pulls.flatMap((pull) => holdAdvice(pull, report.repo) ?? []));
  if (advice.size > 0) out.line(`\n${[...advice].join('\n')}`);
  if (pulls.length > 0) out.line();
  out.line(landSummary(report).join('\n'));
  if (!problem) return;
  out.note(`${style.red('Stopped:')} ${problem.message}`);
  if (problem.log) out.note(logLines(problem.log));
  if (problem.suggestion) out.note(problem.suggestion);
}

export default defineCommand({
  args: LandInputSchema.extend({
    repo: LandInputSchema.shape.repo.optional().describe("Repository; default: this checkout's"),
    ...TestRunnerSchema.shape,
    markdown: MarkdownFlag,
  }),
  variadic: ['prs'],
  details:
    'Without --merge it only says what would land. Exits 0 when all landed or would, 4 when some are held back, and 1 when the tests fail on the base alone.',
  examples: [
    'jules-merge land --repo acme/shop',
    'jules-merge land --repo acme/shop --test "npm ci && npm test" --merge',
    'jules-merge land --repo acme/shop --prs 12 14 --merge --method squash',
    'jules-merge land --repo acme/shop --author "dependabot[bot]" --merge',
  ],
  async run(args, context) {
    const { out, json, signal } = context;
    if (args.markdown && json) throw invalid('Give either --markdown or --json.');
    const repo = await chooseRepository(args.repo, context);
    const { services, options } = await connectLanding(context, args);
    const live = json ? undefined : await out.live();
    const onEvent = (event: LandEvent): void => {
      if (!live) return;
      const line = landEventLine(event);
      live.clear();
      if (line) out.note(line);
      else live.text(`${describeLandEvent(event)}…`);
    };
    const reviewer =
      context.interactive && live
        ? terminalReviewer(context, (ask) => {
            live.clear();
            return ask();
          })
        : undefined;
    const result = await new LandHandler(services, { ...options, reviewer }).execute(
      { ...optionsFor(LandInputSchema, args), repo },
      { signal, onEvent },
    );
    live?.clear();
    const report = unwrap(result);
    if (json) out.json(ok(report));
    else if (args.markdown) out.line(landMarkdown(report).trimEnd());
    else await printReport(out, report);
    if (report.problem) return exitCodeFor(report.problem);
    return report.status === 'complete' ? EXIT.done : EXIT.partial;
  },
});
