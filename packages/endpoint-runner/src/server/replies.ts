import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Clock } from '@jules-kit/core';
import { FRAMES_TYPE, type Frame, HEARTBEAT_MS } from '../protocol.js';
import { NEWLINE } from '../run/log.js';
import type { ServedRun } from './runs.js';

const TEXT_TYPE = 'text/plain; charset=utf-8';

const HEADERS = {
  'Content-Type': TEXT_TYPE,
  'X-Content-Type-Options': 'nosniff',
  // Proxies must neither keep a log nor hold it back.
  'Cache-Control': 'no-store, no-transform',
  'X-Accel-Buffering': 'no',
};

interface StreamFormat {
  type: string;
  output(chunk: Buffer): Buffer | string;
  heartbeat(): string;
  end(run: ServedRun): Promise<string>;
}

export function textFormat(): StreamFormat {
  let midLine = false;
  const line = (text: string): string => {
    const start = midLine ? '\n' : '';
    midLine = false;
    return `${start}${text}\n`;
  };
  return {
    type: TEXT_TYPE,
    output: (chunk) => {
      midLine = chunk.at(-1) !== NEWLINE;
      return chunk;
    },
    heartbeat: () => line('[INFO] Still working...'),
    end: async (run) => line(`[INFO] Exit code: ${run.exitCode}`),
  };
}

export function framesFormat(): StreamFormat {
  const line = (frame: Frame): string => `${JSON.stringify(frame)}\n`;
  return {
    type: FRAMES_TYPE,
    output: (chunk) => line({ output: chunk.toString('base64') }),
    heartbeat: () => line({}),
    end: async (run) => {
      const result = await run.done;
      return line(result.success ? { outcome: result.data } : { error: result.error.message });
    },
  };
}

/** Aborts when the reply is over or the caller has gone. Hono's own signal would consume the body. */
export function closeSignal(response: ServerResponse): AbortSignal {
  const closed = new AbortController();
  if (response.destroyed) closed.abort();
  response.once('close', () => closed.abort());
  return closed.signal;
}

/** Writes a log to a caller no faster than the caller reads, through one reused buffer. */
export class LogReply {
  private readonly closed: AbortSignal;

  constructor(private readonly response: ServerResponse) {
    this.closed = closeSignal(response);
  }

  onClose(listener: () => void): void {
    if (this.closed.aborted) listener();
    else this.closed.addEventListener('abort', listener);
  }

  /** Sends what the run has printed so far, from `offset`. */
  send(run: ServedRun, status: number, offset = 0): Promise<void> {
    const { size } = run.spool;
    const headers = {
      'Content-Length': size - offset,
      'X-Next-Offset': size,
      'X-Run-State': run.state,
      ...(run.exitCode !== undefined && { 'X-Exit-Code': run.exitCode }),
    };
    return this.reply(run, status, headers, async () => {
      for await (const chunk of run.spool.read(offset, size, this.closed)) await this.write(chunk);
    });
  }

  /** Sends the log as it grows, and then the result. */
  stream(run: ServedRun, format: StreamFormat, clock: Clock): Promise<void> {
    const signal = this.closed;
    let silent = true;
    const beat = async (): Promise<void> => {
      for (;;) {
        await clock.sleep(HEARTBEAT_MS, signal);
        if (run.exitCode !== undefined) return;
        if (silent) await this.write(format.heartbeat());
        silent = true;
      }
    };
    return this.reply(run, 200, { 'Content-Type': format.type }, async () => {
      this.response.flushHeaders();
      beat().catch(() => {});
      for await (const chunk of run.spool.read(0, Number.POSITIVE_INFINITY, signal)) {
        silent = false;
        await this.write(format.output(chunk));
      }
      await this.write(await format.end(run));
    });
  }

  private async reply(
    run: ServedRun,
    status: number,
    headers: OutgoingHttpHeaders,
    writeBody: () => Promise<void>,
  ): Promise<void> {
    try {
      this.response.writeHead(status, { ...HEADERS, 'X-Run-Id': run.id, ...headers });
      await writeBody();
      this.response.end();
    } catch {
      // Either the caller has gone, or it must see that the reply is incomplete.
      this.response.destroy();
    }
  }

  private write(data: Buffer | string): Promise<void> {
    const signal = this.closed;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', reject);
      this.response.write(data, (error) => {
        signal.removeEventListener('abort', reject);
        if (error) reject(error);
        else resolve();
      });
    });
  }
}
