import { attempt, type Failure, unwrap } from '@jules-kit/core';
import type { GatedScanReport } from '@jules-kit/land';
import { ScanInputSchema } from '@jules-kit/merge-conflict/internal';
import { connectScan } from '@jules-kit/services/internal';
import type * as z from 'zod';
import type { State } from '../state/state.js';
import { pullOf } from './needs.js';
import { isOpen } from './train.js';

export const ScanSchema = ScanInputSchema.pick({ repo: true, base: true, prs: true });

export interface BranchScan {
  repo: string;
  report?: GatedScanReport;
  error?: Failure;
  /** Pull requests past the limit of one scan. */
  leftOut: number;
}

/** A larger matrix would be unreadable. */
const MAX_SCANNED = 50;

/** What `jules-merge scan` says. A scan of just two pull requests includes their conflicting hunks. */
export async function scan(
  { context, signal }: State,
  input: z.input<typeof ScanSchema>,
): Promise<GatedScanReport> {
  return unwrap(await (await connectScan(context)).execute(input, { signal }));
}

/** A scan of the run's open pull requests, for each branch. */
export async function conflicts(state: State, name: string): Promise<BranchScan[]> {
  const targets = new Map<string, { repo: string; base?: string; prs: number[] }>();
  for (const { task, report } of state.journals.find(name).tasks.filter(isOpen)) {
    const pull = pullOf(report.prUrl);
    if (!pull) continue;
    const key = `${pull.repo} ${task.branch}`;
    const target = targets.get(key) ?? { repo: pull.repo, base: task.branch, prs: [] };
    target.prs.push(pull.number);
    targets.set(key, target);
  }
  const scans: BranchScan[] = [];
  for (const { repo, base, prs: all } of targets.values()) {
    const prs = all.sort((a, b) => a - b).slice(0, MAX_SCANNED);
    const scanned = await attempt(() => scan(state, { repo, base, prs }));
    const outcome = scanned.success ? { report: scanned.data } : { error: scanned.error };
    scans.push({ repo, ...outcome, leftOut: all.length - prs.length });
  }
  return scans;
}
