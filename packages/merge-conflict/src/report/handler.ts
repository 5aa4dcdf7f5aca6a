import {
  BranchSchema,
  type Clock,
  type ExecuteOptions,
  Handler,
  oneLine,
  PullNumberSchema,
  RepositorySchema,
  systemClock,
} from '@jules-kit/core/internal';
import type { NamedCommit } from '@jules-kit/git';
import { type GitHub, readOpenPulls } from '@jules-kit/pr/internal';
import type { Octokit } from '@octokit/rest';
import * as z from 'zod';
import { BaseField } from '../fields.js';
import { surveyChanges } from '../scan/survey.js';
import type { ChangeStatus, ScannedChange } from '../scan/types.js';
import { verdictText } from '../scan/verdict-text.js';
import { fetchChanges, pullSource } from '../sources/changes.js';
import { HostedRepository, type HostOptions } from '../sources/hosted-repository.js';

export const ReportInputSchema = z.object({
  repo: RepositorySchema,
  base: BaseField,
  pr: PullNumberSchema.optional().describe('One pull request (default: all that are open)'),
  pushed: BranchSchema.optional().describe(
    'Branch that was pushed: only its pull requests, or all if it is the base',
  ),
  runUrl: z.url().optional().describe('Where each status links to'),
});

type Input = z.output<typeof ReportInputSchema>;

export interface ReportData {
  base: NamedCommit;
  changes: ScannedChange[];
  /** A status that already says the same is not written again. */
  statusesWritten: number;
}

export interface ReportOptions extends HostOptions {
  clock?: Clock;
}

const MAX_ROUNDS = 3;
// GitHub allows 80 writes a minute.
const BURST = 20;
const WRITE_GAP_MS = 1000;

const STATES: Partial<Record<ChangeStatus, 'failure' | 'error'>> = {
  conflict: 'failure',
  unknown: 'error',
};

function statusOf(change: ScannedChange, base: string) {
  // GitHub refuses a description of over 140 characters, or with an emoji in it.
  const text = verdictText(change, base).replace(/[\u{10000}-\u{10ffff}]/gu, '?');
  return { state: STATES[change.status] ?? 'success', description: oneLine(text, 140) } as const;
}

/** Checks open pull requests against their base, and sets a commit status on each head. */
export class ReportHandler extends Handler<typeof ReportInputSchema, ReportData> {
  protected readonly schema = ReportInputSchema;

  constructor(
    private readonly github: GitHub | Octokit,
    private readonly options: ReportOptions = {},
  ) {
    super();
  }

  protected async run(input: Input, { signal }: ExecuteOptions): Promise<ReportData> {
    const host = new HostedRepository(this.github, input.repo, this.options, signal);
    let base = await host.branch(input.base);
    for (let round = 1; ; round++) {
      const changes = await this.check(host, base, input);
      // A verdict on an older base must not replace that of the run which the push started.
      const now = await host.branch(base.name);
      if (now.commit === base.commit || round === MAX_ROUNDS) {
        return { base, changes, statusesWritten: await this.publish(host, base, changes, input) };
      }
      base = now;
    }
  }

  private async check(
    host: HostedRepository,
    base: NamedCommit,
    { pr, pushed = base.name }: Input,
  ): Promise<ScannedChange[]> {
    const api = await host.api();
    const pulls = pr ? [await api.pull(pr)] : await readOpenPulls(api, base.name);
    const sources = pulls
      .filter(
        ({ baseRef, headRef }) => baseRef === base.name && [baseRef, headRef].includes(pushed),
      )
      .map(pullSource);
    if (sources.length === 0) return [];
    // No .gitattributes: the status tells whether GitHub, which ignores them, can merge.
    return host.withClone(async (git) => {
      const changes = await fetchChanges(git, base, sources);
      const survey = await surveyChanges(git, base.commit, changes);
      // Being a duplicate depends on the other pull requests, which one run may not have seen.
      return survey.changes.map((change) =>
        change.status === 'duplicate' ? { ...change, status: 'clean' } : change,
      );
    });
  }

  private async publish(
    host: HostedRepository,
    base: NamedCommit,
    changes: readonly ScannedChange[],
    { runUrl }: Input,
  ): Promise<number> {
    const { clock = systemClock } = this.options;
    const context = `jules-merge/${base.name}`;
    const api = await host.api();
    let written = 0;
    for (const change of changes) {
      const sha = change.head;
      if (!sha) continue;
      const status = statusOf(change, base.name);
      const current = (await api.statuses(sha)).find((existing) => existing.context === context);
      if (current?.state === status.state && current.description === status.description) continue;
      if (written++ >= BURST) await clock.sleep(WRITE_GAP_MS, host.signal);
      await api.setStatus(sha, { ...status, context, url: runUrl });
    }
    return written;
  }
}
