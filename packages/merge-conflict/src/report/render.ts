import {
  type Environment,
  markdownTable,
  markdownText,
  plural,
  printable,
} from '@jules-kit/core/internal';
import { markdownConflicts, markdownName } from '../scan/markdown.js';
import { verdictText } from '../scan/verdict-text.js';
import type { ReportData } from './handler.js';

const escapeWith = (text: string, special: RegExp): string =>
  printable(text).replace(special, encodeURIComponent);

/** A workflow command. Escaping keeps it on one line, so its text cannot start another. */
export function annotation(
  level: 'error' | 'warning' | 'notice',
  message: string,
  properties: Record<string, string | number | undefined> = {},
): string {
  const fields = Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escapeWith(String(value), /[%\n:,]/g)}`);
  return `::${level}${fields.length > 0 ? ' ' : ''}${fields.join(',')}::${escapeWith(message, /[%\n]/g)}`;
}

function headline({ base, changes }: ReportData): string {
  const conflicted = changes.filter(({ status }) => status === 'conflict').length;
  return `Conflicts with ${base.name}: ${conflicted} of ${plural(changes.length, 'pull request')}.`;
}

/** What a job prints: an annotation for each conflict, at its line in the pull request. */
export function reportAnnotations(report: ReportData): string {
  const base = report.base.name;
  const lines = report.changes.flatMap((change) => {
    if (change.status === 'unknown' || change.status === 'undoes_base') {
      return [annotation('warning', `${change.id} ${verdictText(change, base)}`)];
    }
    return change.conflicts.map(({ filePath, kind, conflictReason, hunks }) =>
      annotation('error', `${filePath}: ${conflictReason}`, {
        file: filePath,
        line: hunks[0]?.ours.startLine,
        title: `${change.id} conflicts with ${base} (${kind})`,
      }),
    );
  });
  return `${[...lines, annotation('notice', headline(report))].join('\n')}\n`;
}

export function reportMarkdown(report: ReportData): string {
  const { base, changes } = report;
  const rows = changes.map((change) => [
    markdownName(change),
    markdownText(change.title, 100),
    markdownText(verdictText(change, base.name), 400),
  ]);
  const blocks = [
    '## Merge conflicts',
    markdownText(headline(report), 400),
    ...(rows.length > 0 ? [markdownTable(['Pull request', 'Title', 'Verdict'], rows)] : []),
    ...markdownConflicts(changes, base.name),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** A run over all pull requests belongs to the base branch, so a conflict must not fail it. */
export function reportExitCode({ changes }: ReportData, pr: number | undefined): 0 | 1 | 6 {
  const status = pr === undefined ? undefined : changes[0]?.status;
  if (status === 'conflict') return 6;
  return status === 'unknown' ? 1 : 0;
}

/** The page of the Actions run that these variables describe. */
export function runUrlOf(env: Environment): string | undefined {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repo, GITHUB_RUN_ID: run } = env;
  return server && repo && run ? `${server}/${repo}/actions/runs/${run}` : undefined;
}
