import { codeBlock, markdownTable, markdownText, oneLine, plural } from '@jules-kit/core';
import type { LandEvent, LandReport, PullReport } from './types.js';

/** Pull request numbers with runs folded: `#1 to #4, #7`. */
export function pullList(numbers: readonly number[]): string {
  const runs: number[][] = [];
  for (const number of numbers.toSorted((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last?.at(-1) === number - 1) last.push(number);
    else runs.push([number]);
  }
  return runs
    .flatMap((run) => (run.length > 2 ? `#${run[0]} to #${run.at(-1)}` : run.map((n) => `#${n}`)))
    .join(', ');
}

const subjectOf = (pulls: number[]): string =>
  pulls.length > 0 ? `the base with ${pullList(pulls)}` : 'the base alone';

export function describeLandEvent(event: LandEvent): string {
  switch (event.type) {
    case 'waiting':
      return 'Waiting for another landing on this branch';
    case 'planning':
      return event.because ? `Planning again, because ${event.because}` : 'Planning';
    case 'testing':
      return `Testing ${subjectOf(event.pulls)}`;
    case 'tested':
      return `Tests ${event.passed ? 'pass' : 'fail'} on ${subjectOf(event.pulls)}`;
    case 'merged':
      return `Merged #${event.number}`;
    case 'queued':
      return `Handed #${event.number} to the merge queue`;
    case 'sent_back':
      return `Sent #${event.number} back to its session: it ${oneLine(event.message, 300)}`;
  }
}

/** Why a pull request is held back and who was told, unescaped. Empty for one that lands. */
export function holdText({ hold, sentBack, sendError }: PullReport): string {
  const told = sentBack && (sentBack === 'now' ? 'sent back' : 'sent back earlier');
  const failed = sendError && `not sent back: ${sendError.message}`;
  return [hold?.message, told, failed].filter(Boolean).join('; ');
}

/** What a landing came to, a sentence a line. */
export function landSummary(report: LandReport): string[] {
  const { pulls, base, merge, tested, testRuns, flaky } = report;
  if (pulls.length === 0) return [`No open Jules pull request is waiting for ${base.name}.`];
  const count = (state: PullReport['state']): number =>
    pulls.filter((pull) => pull.state === state).length;
  const landing = pulls.length - count('held');
  const outOf = `of ${plural(pulls.length, 'pull request')}`;
  const queued = count('queued') > 0 ? `, and ${count('queued')} in its merge queue` : '';
  const runs = testRuns > 0 ? plural(testRuns, 'test run') : 'remembered from an earlier run';
  return [
    merge
      ? `${count('merged')} ${outOf} merged into ${base.name}${queued}.`
      : `${landing} ${outOf} would land on ${base.name}. Nothing was changed.`,
    tested && `The tests pass on the result, tree ${report.tree?.slice(0, 12)} (${runs}).`,
    !tested && landing > 0 && 'The result was not tested.',
    flaky && 'The tests are flaky: they both passed and failed on one tree.',
  ].filter((line) => typeof line === 'string');
}

export function markdownLink(text: string, url: string): string {
  return `[${text}](${url.replace(/[\s()<>|\\]/g, (odd) => `%${Buffer.from(odd).toString('hex')}`)})`;
}

export function landMarkdown(report: LandReport): string {
  const { pulls, problem } = report;
  const rows = pulls.map((pull) => [
    markdownLink(`#${pull.number}`, pull.url),
    markdownText(pull.title),
    pull.state,
    markdownText(holdText(pull), 600),
  ]);
  const sections = [
    `## Landing on ${markdownText(report.base.name)}`,
    markdownText(landSummary(report).join(' '), 1000),
    problem &&
      `**Stopped.** ${markdownText(`${problem.message} ${problem.suggestion ?? ''}`, 1000)}`,
    problem?.log && codeBlock(problem.log, 'text'),
    rows.length > 0 && markdownTable(['PR', 'Title', 'Result', 'Why'], rows),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}
