import { Deadline, httpFetch, KitError } from '@jules-kit/core';

export interface Download<Value> {
  /** As in "The job's log". */
  what: string;
  timeoutMs: number;
  /** How long nothing may arrive. */
  silenceMs?: number | undefined;
  signal?: AbortSignal | undefined;
  read(body: AsyncIterable<Buffer | string>): Promise<Value>;
}

const SILENCE_MS = 60_000;

async function* restarting<Chunk>(
  deadline: Deadline,
  chunks: AsyncIterable<Chunk>,
): AsyncGenerator<Chunk> {
  for await (const chunk of chunks) {
    deadline.restart();
    yield chunk;
  }
}

/**
 * The address is signed and on another host, so it gets no token and is never quoted.
 * Undefined if nothing is there.
 */
export async function download<Value>(
  url: string,
  { what, timeoutMs, silenceMs = SILENCE_MS, signal, ...reader }: Download<Value>,
): Promise<Value | undefined> {
  const limit = new Deadline(timeoutMs, signal);
  const silence = new Deadline(silenceMs, limit.signal);
  let status: number | undefined;
  try {
    const response = await httpFetch(url, { signal: silence.signal, redirect: 'follow' });
    // A proxy's own page can come as a success.
    const isPage = response.headers.get('content-type')?.startsWith('text/html');
    if (response.ok && response.body && !isPage)
      return await reader.read(restarting(silence, response.body));
    status = response.status;
    response.body?.resume();
  } catch {
    signal?.throwIfAborted();
  } finally {
    silence.clear();
    limit.clear();
  }
  if (status === 404) return undefined;
  throw new KitError(
    'NETWORK_ERROR',
    `${what} could not be downloaded from ${new URL(url).host}.`,
    {
      status,
      recoverable: true,
      suggestion: 'Check that the network and the proxy let that host through, then try again.',
    },
  );
}
