import { attempt, digest, KitError, oneLine, plural, unwrap } from '@jules-kit/core/internal';
import type { RunOutcome } from '@jules-kit/endpoint-runner';
import { type Check, type Checks, ChecksHandler } from '@jules-kit/pr';
import { CONFIG_FILE } from '@jules-kit/project/internal';
import { UNCHECKED_ADVICE } from '../../land/text.js';
import { mergeableStateOf } from '../../merging/refusals.js';
import { CHECKS_FINISH_MS, CHECKS_POLL_MS } from '../../plan/check-times.js';
import { hold } from '../../plan/holds.js';
import { namesOf } from '../../plan/verdict.js';
import { addJobLogs } from '../../send-back/job-logs.js';
import type { TestJob, TestRunner } from '../runners.js';
import { type ChecksResult, evaluateChecks, type Seen } from './evaluate-checks.js';
import { keepsItsTree, type Trial, type TrialPlace, withTrial } from './trial.js';

export interface CiOptions {
  /** Trials at once. Default: 1. */
  jobs?: number;
  /** Seconds that the checks of one trial may take, their queue included. Default: two hours. */
  timeout?: number;
}

export interface CiParts extends TrialPlace, CiOptions {
  /** The base. */
  branch: string;
  /** Names of checks that do not count. */
  ignore: string[];
  secrets: Iterable<string>;
}

/** `moved`: GitHub may have checked a merge with a newer base, which is another tree. */
type Ending = ChecksResult | { is: 'moved' };

const MAX_TRIALS = 3;
const FIRST_POLL_MS = 1000;
/** For its owner to clean up, and for clocks that differ. */
const EXPIRY_MARGIN_MS = 15 * 60_000;
const IGNORE_ADVICE = `List checks that test nothing under "gate.ignoreChecks" in ${CONFIG_FILE}.`;

/** Has the checks that the repository gives any pull request test each commit. */
export class CiTests implements TestRunner {
  readonly pushes = true;
  readonly advice =
    `A check may also fail on a trial for its title, branch or author. ${IGNORE_ADVICE}`;
  readonly key: string;
  readonly jobs?: number;
  readonly #timeoutMs: number;

  constructor(private readonly parts: CiParts) {
    const { jobs, timeout, ignore } = parts;
    this.jobs = jobs;
    this.#timeoutMs = timeout === undefined ? CHECKS_FINISH_MS : timeout * 1000;
    this.key = digest('ci', ignore, this.#timeoutMs);
  }

  async run(job: TestJob): Promise<RunOutcome> {
    const { github, branch } = this.parts;
    const startedAt = github.clock.now();
    for (let trials = 1; ; trials++) {
      const expiresAt = github.clock.now() + this.#timeoutMs + EXPIRY_MARGIN_MS;
      const [ending, url] = await withTrial(
        this.parts,
        job,
        { branch, expiresAt },
        async (trial) => [await this.#wait(job, trial), trial.url] as const,
      );
      if (trials < MAX_TRIALS && (ending.is === 'cancelled' || ending.is === 'moved')) continue;
      const log = await this.#logOf(ending, url, job.signal);
      return {
        exitCode: ending.is === 'passed' ? 0 : 1,
        timedOut: ending.is === 'pending',
        durationMs: github.clock.now() - startedAt,
        logTail: log,
      };
    }
  }

  async #wait(job: TestJob, trial: Trial): Promise<Ending> {
    const { github, host } = this.parts;
    const { clock } = github;
    const openedAt = clock.now();
    let hasStarted = false;
    const poll = async (waitedMs: number): Promise<Ending> => {
      const { checks, partial } = await this.#read(trial.commit, job.signal);
      if (!hasStarted && !(await keepsItsTree(host, job.git, trial))) return { is: 'moved' };
      hasStarted ||= checks.some(({ awaited }) => !awaited);
      const seen = { checks, expected: job.checks ?? [], waitedMs };
      const checksResult = await this.#withChecksOfBase(job, trial, evaluateChecks(seen), seen);
      if (checksResult.is !== 'passed' || !partial) return checksResult;
      if ((await mergeableStateOf(host, trial.number)) !== 'unstable') return checksResult;
      throw new KitError(
        'CHECKS_HIDDEN',
        `${trial.url} has a check that has not passed, and that this token cannot read.`,
        { recoverable: true, suggestion: 'Use a classic token or an App, which can read checks.' },
      );
    };
    for (let pause = FIRST_POLL_MS; ; pause = Math.min(2 * pause, CHECKS_POLL_MS)) {
      await clock.sleep(pause, job.signal);
      const waitedMs = clock.now() - openedAt;
      const isLate = waitedMs >= this.#timeoutMs;
      const polled = await attempt(() => poll(waitedMs));
      job.signal?.throwIfAborted();
      // An outage must not cost a run that is under way.
      if (!polled.success && polled.error.recoverable && !isLate) continue;
      const ending = unwrap(polled);
      if (ending.is !== 'pending') return ending;
      if (!isLate) continue;
      if (ending.checks.some(({ awaited }) => !awaited)) return ending;
      return { is: 'unchecked', checks: ending.checks };
    }
  }

  /** A trial of the base alone changes no file, so it starts no workflow that filters by path. */
  async #withChecksOfBase(
    { git, commit, signal }: TestJob,
    { base }: Trial,
    checksResult: ChecksResult,
    seen: Seen,
  ): Promise<ChecksResult> {
    if (checksResult.is !== 'passed' && checksResult.is !== 'unchecked') return checksResult;
    const ran = seen.checks.filter(({ awaited, skipped }) => !awaited && !skipped);
    const missing = seen.expected.filter((name) => !ran.some((check) => check.name === name));
    if (missing.length === 0 || (await git.treeOf(commit)) !== (await git.treeOf(base.commit)))
      return checksResult;
    const { checks } = await this.#read(base.commit, signal);
    const own = checks.filter(({ name, awaited }) => missing.includes(name) && !awaited);
    const others = seen.checks.filter(({ name }) => !own.some((check) => check.name === name));
    return evaluateChecks({ ...seen, checks: [...others, ...own] });
  }

  async #read(commit: string, signal?: AbortSignal): Promise<Checks> {
    const { github, host, branch, ignore } = this.parts;
    const request = { repo: host.name, base: branch, ignore, heads: [commit] };
    const found = unwrap(await new ChecksHandler(github).execute(request, { signal }));
    return found[commit] ?? { state: 'none', checks: [] };
  }

  /** Throws where the checks have said nothing of the commit, for or against. */
  async #logOf(ending: Ending, url: string, signal?: AbortSignal): Promise<string> {
    const { github, host, branch, secrets } = this.parts;
    if (ending.is === 'passed') return '';
    if (ending.is === 'moved') {
      const message = `${branch} moved before the checks of ${MAX_TRIALS} trials in a row had started.`;
      throw new KitError('UNSETTLED', message, { recoverable: true });
    }
    const { checks } = ending;
    const names = oneLine(namesOf(checks), 300);
    switch (ending.is) {
      case 'failed':
        await addJobLogs(
          github,
          host.name,
          hold('checks_failing', '', { checks }),
          secrets,
          signal,
        );
        return checks.map(failureText).join('\n\n');
      case 'pending':
        return `These checks had not ended after ${plural(this.#timeoutMs / 1000, 'second')}: ${names}`;
      case 'cancelled':
        throw new KitError(
          'CHECKS_CANCELLED',
          `Checks were cancelled on ${MAX_TRIALS} trials in a row, last on ${url}: ${names}.`,
          {
            recoverable: true,
            suggestion:
              'If pull requests share a concurrency group, add the ref to its name, or give --test-jobs 1.',
          },
        );
      case 'blocked':
        throw new KitError('CHECKS_BLOCKED', `Checks of ${url} waited for a person: ${names}.`, {
          suggestion: `What a workflow's own GITHUB_TOKEN opens needs an approval, so use a personal token or an App. ${IGNORE_ADVICE}`,
        });
      case 'unchecked':
        throw new KitError(
          'NO_CHECKS',
          names
            ? `Required checks did not start on ${url}: ${names}.`
            : `No check ran on ${url} that tests its code.`,
          { suggestion: UNCHECKED_ADVICE },
        );
    }
  }
}

/** With the mark of an error, an excerpt of the whole would keep only the first job's step. */
function failureText({ name, url, summary = '' }: Check): string {
  return [`The check "${name}" failed.`, url, summary.replaceAll('##[error]', '')]
    .filter(Boolean)
    .join('\n');
}
