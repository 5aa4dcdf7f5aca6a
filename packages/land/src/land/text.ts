import {
  codeBlock,
  markdownLink,
  markdownTable,
  markdownText,
  oneLine,
  plural,
} from '@jules-kit/core/internal';
import { CONFIG_FILE } from '@jules-kit/project/internal';
import type { Hold, LandEvent, LandReport, PullReport } from './types.js';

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
    case 'test_cancelled':
      return `Cancelled the tests on ${subjectOf(event.pulls)}`;
    case 'batch_opened':
      return `Opened #${event.number} to merge ${pullList(event.pulls)} in one step`;
    case 'branch_updated':
      return `Brought #${event.number} up to date, and waiting for its checks`;
    case 'merged':
      return `Merged #${event.number}`;
    case 'queued':
      return `Handed #${event.number} to the merge queue`;
    case 'dequeued':
      return `Took #${event.number} out of the merge queue: it ${oneLine(event.message, 300)}`;
    case 'marked_ready':
      return `Marked #${event.number} ready for review`;
    case 'commented':
      return `Commented on #${event.number}: it ${oneLine(event.message, 300)}`;
    case 'sent_back':
      return `Sent #${event.number} back to its session: it ${oneLine(event.message, 300)}`;
  }
}

/** Why a pull request is held back, who was told, and whether it has moved. Unescaped. */
export function holdText(pull: PullReport): string {
  const { hold, sentBack, commentUrl, sendError, movedFrom, head } = pull;
  const how = commentUrl ? 'told in a comment' : 'sent back';
  const told = sentBack && (sentBack === 'now' ? how : `${how} earlier`);
  const failed = sendError && `not sent back: ${sendError.message}`;
  const moved =
    movedFrom &&
    `was checked again, because its head moved from ${movedFrom.slice(0, 7)} to ${head.slice(0, 7)}`;
  return [hold?.message, told, failed, moved].filter(Boolean).join('; ');
}

export const UNTESTED_ADVICE = `Give --test, set "test" in ${CONFIG_FILE}, make your CI a required check, or give --untested.`;

export const UNCHECKED_ADVICE = 'Have CI run on every pull request, or give --test.';

export function approveCommand(repo: string, number: number, head: string): string {
  return `jules-merge approve ${number} --repo ${repo} --head ${head.slice(0, 12)}`;
}

/** What a person can do about a hold, where that is not plain from its reason. */
export function holdAdvice({ number, head, hold }: PullReport, repo: string): string | undefined {
  if (hold?.reason === 'untested') return hold.checks ? UNCHECKED_ADVICE : UNTESTED_ADVICE;
  if (hold?.reason !== 'needs_approval' && hold?.reason !== 'needs_review') return undefined;
  return `To let it through: ${approveCommand(repo, number, head)}`;
}

// GitHub drops a job summary of over 1 MiB.
const MAX_FINDINGS_TEXT = 200_000;

/** The lines that the gate has in question, as Markdown blocks. */
export function findingBlocks(held: { id: string; hold?: Hold }[]): string[] {
  let size = 0;
  return held
    .flatMap(({ id, hold }) =>
      (hold?.findings ?? []).flatMap(({ message, lines }) =>
        lines
          ? `${markdownText(`${id} ${message}`, 600)}:\n\n${codeBlock(lines.join('\n'), 'diff')}`
          : [],
      ),
    )
    .filter((block) => (size += block.length) <= MAX_FINDINGS_TEXT);
}

/** What a landing came to, a sentence a line. */
export function landSummary(report: LandReport): string[] {
  const { pulls, base, merge, tested, testRuns, flaky } = report;
  if (pulls.length === 0) return [`No open pull request is waiting for ${base.name}.`];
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
    report.partialChecks &&
      'This token cannot read check runs, so only Actions jobs and statuses were seen.',
    flaky && 'The tests are flaky: they both passed and failed on one tree.',
  ].filter((line) => typeof line === 'string');
}

export function landMarkdown(report: LandReport): string {
  const { pulls, problem } = report;
  const rows = pulls.map((pull) => [
    markdownLink(`#${pull.number}`, pull.url),
    markdownText(pull.title),
    pull.state,
    markdownText([holdText(pull), holdAdvice(pull, report.repo)].filter(Boolean).join('. '), 800),
  ]);
  const sections = [
    `## Landing on ${markdownText(report.base.name)}`,
    markdownText(landSummary(report).join(' '), 1000),
    problem &&
      `**Stopped.** ${markdownText(`${problem.message} ${problem.suggestion ?? ''}`, 1000)}`,
    problem?.log && codeBlock(problem.log, 'text'),
    rows.length > 0 && markdownTable(['PR', 'Title', 'Result', 'Why'], rows),
    ...findingBlocks(pulls.map(({ number, hold }) => ({ id: `#${number}`, hold }))),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}
