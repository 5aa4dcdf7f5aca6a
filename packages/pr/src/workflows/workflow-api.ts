import { buffer } from 'node:stream/consumers';
import {
  formatBytes,
  GITHUB_PAGE_SIZE,
  isKitError,
  KitError,
  oneLine,
} from '@jules-kit/core/internal';
import * as z from 'zod';
import { download } from '../github/download.js';
import { ignoreInaccessible, isLostReply } from '../github/errors.js';
import type { RepositoryApi } from '../pulls/repository-api.js';

const DOWNLOAD_TIMEOUT_MS = 900_000;
/** GitHub gives no more than this of a filtered list. */
const MAX_PAGES = 10;

export interface DispatchedRun {
  id: number;
  title: string;
  url: string;
  hasStarted: boolean;
  /** Set once it has ended. */
  conclusion?: string | undefined;
}

export interface RunFailure {
  failedStep?: string | undefined;
  /** The job's error annotations. Absent where the credentials cannot read check runs. */
  notes?: string[] | undefined;
}

interface RunData {
  id: number;
  event: string;
  display_title: string;
  html_url: string;
  status: string | null;
  conclusion: string | null;
}

const DispatchReply = z.object({ workflow_run_id: z.number() });

function toRun({ id, display_title: title, html_url: url, ...data }: RunData): DispatchedRun {
  const conclusion = data.status === 'completed' ? (data.conclusion ?? 'failure') : undefined;
  return { id, title, url, conclusion, hasStarted: data.status === 'in_progress' };
}

function ignoreMissing(error: unknown): undefined {
  if (!isKitError(error) || (error.status !== 404 && error.status !== 410)) throw error;
}

/** One workflow of a repository, and the runs that were dispatched to it. */
export class WorkflowApi {
  constructor(
    private readonly api: RepositoryApi,
    /** Its file's name, without the folder. */
    private readonly file: string,
  ) {}

  /** `active` or a kind of disabled. Undefined if the default branch has no such workflow. */
  async state(): Promise<string | undefined> {
    const { octokit, scope } = this.api;
    const request = { ...scope, workflow_id: this.file };
    return (await octokit.actions.getWorkflow(request).catch(ignoreMissing))?.data.state;
  }

  /** The run's id. Undefined if the reply was lost or has no id, though a run may have started. */
  async dispatch(ref: string, inputs: Record<string, string>): Promise<number | undefined> {
    const { octokit, scope } = this.api;
    const request = { ...scope, workflow_id: this.file, ref, inputs, return_run_details: true };
    try {
      const { data } = await octokit.actions.createWorkflowDispatch(request);
      return DispatchReply.safeParse(data).data?.workflow_run_id;
    } catch (error) {
      if (isLostReply(error)) return undefined;
      throw error;
    }
  }

  /** The newest page. While nothing on it changes, a read does not count against the rate limit. */
  async newestRuns(): Promise<DispatchedRun[]> {
    return (await this.#page({})).runs;
  }

  async runsSince(time: number): Promise<DispatchedRun[]> {
    const created = `>=${new Date(time).toISOString().slice(0, 19)}Z`;
    const all: DispatchedRun[] = [];
    for (let page = 1; page <= MAX_PAGES; page++) {
      const { runs, isFull } = await this.#page({ created, page });
      all.push(...runs);
      if (!isFull) break;
    }
    return all;
  }

  /** Undefined if it was deleted. */
  async run(id: number): Promise<DispatchedRun | undefined> {
    const { octokit, scope } = this.api;
    const reply = await octokit.actions
      .getWorkflowRun({ ...scope, run_id: id })
      .catch(ignoreMissing);
    return reply && toRun(reply.data);
  }

  /** A run that has ended, or is gone, is no error. */
  async cancel(id: number): Promise<void> {
    const { octokit, scope } = this.api;
    const request = { ...scope.request, repeatable: true };
    await octokit.actions
      .cancelWorkflowRun({ ...scope, run_id: id, request })
      .catch(
        (error: unknown) => (isKitError(error) && error.status === 409) || ignoreMissing(error),
      );
  }

  /** The zip file of a run's artifact. Undefined if there is none, or it has expired. */
  async artifact(id: number, name: string, maxBytes: number): Promise<Buffer | undefined> {
    const { octokit, scope, signal } = this.api;
    const listed = await octokit.actions
      .listWorkflowRunArtifacts({ ...scope, run_id: id, name })
      .catch(ignoreMissing);
    const artifact = listed?.data.artifacts.find(({ expired }) => !expired);
    if (!artifact) return undefined;
    if (artifact.size_in_bytes > maxBytes)
      throw new KitError('TOO_LARGE', `The artifact is over ${formatBytes(maxBytes)}.`);
    const reply = await octokit.actions
      .downloadArtifact({
        ...scope,
        artifact_id: artifact.id,
        archive_format: 'zip',
        request: { signal, redirect: 'manual' },
      })
      .catch(ignoreMissing);
    const url = reply?.headers.location;
    const silenceMs = this.api.github.timeoutMs;
    const options = { what: "The job's artifact", timeoutMs: DOWNLOAD_TIMEOUT_MS, signal };
    return url ? download(url, { ...options, silenceMs, read: buffer }) : undefined;
  }

  /** Why a run did not succeed, as far as GitHub tells. */
  async failureOf(id: number): Promise<RunFailure> {
    const { octokit, scope } = this.api;
    const listed = await octokit.actions
      .listJobsForWorkflowRun({ ...scope, run_id: id })
      .catch(ignoreMissing);
    const job = listed?.data.jobs.find(({ conclusion }) => conclusion !== 'success');
    if (!job) return { notes: [] };
    const annotations = await octokit.checks
      .listAnnotations({ ...scope, check_run_id: job.id })
      .catch(ignoreInaccessible);
    return {
      failedStep: job.steps?.find(({ conclusion }) => conclusion === 'failure')?.name,
      notes: annotations?.data
        .filter(({ annotation_level: level }) => level === 'failure')
        .map(({ message }) => oneLine(message ?? '', 400)),
    };
  }

  async #page(query: {
    created?: string;
    page?: number;
  }): Promise<{ runs: DispatchedRun[]; isFull: boolean }> {
    const { octokit, scope } = this.api;
    const { data } = await octokit.actions.listWorkflowRuns({
      ...scope,
      ...query,
      workflow_id: this.file,
      per_page: GITHUB_PAGE_SIZE,
      exclude_pull_requests: true,
    });
    // Anyone's pull request can start a run of its own copy of the file, with any title.
    const dispatched = data.workflow_runs.filter(({ event }) => event === 'workflow_dispatch');
    return { runs: dispatched.map(toRun), isFull: data.workflow_runs.length === GITHUB_PAGE_SIZE };
  }
}
