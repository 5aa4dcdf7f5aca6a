import { stripVTControlCharacters } from 'node:util';
import { KitError, RepositorySchema, redact } from '@jules-kit/core/internal';
import * as z from 'zod';
import { download } from '../github/download.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';

export const CheckLogInputSchema = z.strictObject({
  repo: RepositorySchema,
  jobId: z.int().positive().describe('The jobId of a check'),
  maxBytes: z
    .int()
    .min(1000)
    .default(2_000_000)
    .describe('A longer log keeps its start and its end'),
});

const DOWNLOAD_TIMEOUT_MS = 120_000;
const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm;
const STEP_FAILED = '##[error]Process completed with exit code';

/** Holds no more than `maxBytes` and a chunk, however long the log is. */
async function readEnds(
  body: AsyncIterable<Buffer | string> | string[],
  maxBytes: number,
): Promise<string> {
  const half = Math.floor(maxBytes / 2);
  let [start, end, total] = [Buffer.of(), Buffer.of(), 0];
  for await (const piece of body) {
    const chunk = Buffer.from(piece);
    const room = half - start.length;
    if (room > 0) start = Buffer.concat([start, chunk.subarray(0, room)]);
    end = Buffer.concat([end, chunk.subarray(room)]).subarray(-half);
    total += chunk.length;
  }
  if (total === start.length + end.length) return Buffer.concat([start, end]).toString();
  // Whole lines only: part of a secret would not be recognised as one.
  const first = start.subarray(0, start.lastIndexOf('\n') + 1).toString();
  const last = end.subarray(end.indexOf('\n') + 1 || end.length).toString();
  return `${first}[the middle of the log is left out]\n${last}`;
}

async function downloadLog(url: string, maxBytes: number, signal?: AbortSignal): Promise<string> {
  const options = { what: "The job's log", timeoutMs: DOWNLOAD_TIMEOUT_MS, signal };
  const log = await download(url, { ...options, read: (body) => readEnds(body, maxBytes) });
  if (log !== undefined) return log;
  throw new KitError('NOT_FOUND', 'GitHub has no log of this job.', { status: 404 });
}

/** What follows the last failed step is the runner's cleaning up. */
function upToFailure(log: string): string {
  const failure = log.lastIndexOf(STEP_FAILED);
  return failure < 0 ? log : log.slice(0, log.indexOf('\n', failure) + 1 || undefined);
}

/** The log of an Actions job, as plain text without timestamps. It is other people's text. */
export class CheckLogHandler extends RepositoryHandler<
  typeof CheckLogInputSchema,
  { log: string }
> {
  protected readonly schema = CheckLogInputSchema;

  protected async runIn(
    { octokit, scope, signal }: RepositoryApi,
    { jobId, maxBytes }: z.output<typeof CheckLogInputSchema>,
  ): Promise<{ log: string }> {
    const { headers, data } = await octokit.rest.actions.downloadJobLogsForWorkflowRun({
      ...scope,
      job_id: jobId,
      request: { signal, redirect: 'manual' },
    });
    const text = headers.location
      ? await downloadLog(headers.location, maxBytes, signal)
      : await readEnds([String(data)], maxBytes);
    const plain = stripVTControlCharacters(text.replace(TIMESTAMP, '')).replaceAll('\r\n', '\n');
    return { log: redact(upToFailure(plain)) };
  }
}
