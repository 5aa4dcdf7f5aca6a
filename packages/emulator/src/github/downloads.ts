import { randomUUID } from 'node:crypto';
import { zipSync } from 'fflate';
import type { Artifact } from '../actions/records.js';
import type { Incoming, Reply } from '../http/exchange.js';
import { ARTIFACTS, JOB_LOGS } from '../http/paths.js';
import type { Context } from '../settings.js';
import type { CheckRun } from './checks.js';

const LIFE_MS = 60_000;

function logOf(job: CheckRun): Reply {
  if (job.log === undefined) return { status: 404 };
  const time = new Date(job.time).toISOString().replace('Z', '0000Z');
  const lines = job.log.replace(/\n$/, '').split('\n');
  const body = `\uFEFF${lines.map((line) => `${time} ${line}\n`).join('')}`;
  return { status: 200, headers: { 'content-type': 'text/plain' }, body };
}

export const archiveOf = ({ files }: Artifact): Buffer => Buffer.from(zipSync(files));

/** The storage that a request for a log or an artifact is redirected to. On GitHub it is another host. */
export class Downloads {
  private readonly signed = new Map<string, { reply: () => Reply; expires: number }>();

  constructor(private readonly context: Context) {}

  toLog(job: CheckRun): Reply {
    return this.redirect(`${JOB_LOGS}${job.id}.txt`, () => logOf(job));
  }

  toArtifact(artifact: Artifact): Reply {
    const headers = { 'content-type': 'application/zip' };
    return this.redirect(`${ARTIFACTS}${artifact.id}.zip`, () =>
      artifact.deleted ? { status: 404 } : { status: 200, headers, body: archiveOf(artifact) },
    );
  }

  /** The address is the only credential that it takes. */
  download({ query, headers }: Incoming): Reply {
    const { reply, expires = -Infinity } = this.signed.get(query.sig ?? '') ?? {};
    if (headers.authorization) return { status: 401 };
    return !reply || expires <= this.context.now() ? { status: 403 } : reply();
  }

  private redirect(path: string, reply: () => Reply): Reply {
    const signature = randomUUID();
    this.signed.set(signature, { reply, expires: this.context.now() + LIFE_MS });
    return { status: 302, headers: { location: `${this.context.url}${path}?sig=${signature}` } };
  }
}
