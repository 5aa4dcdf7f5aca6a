import type { Failure } from '@jules-kit/core';
import { useEffect, useState } from 'preact/hooks';
import type { Reads } from '../src/http/methods.js';
import { changes, isLost, read } from './api.js';

export const LIVE_MS = 300;
const HIDDEN_MS = 5000;
const RECONNECT_MS = 1000;

/**
 * Calls `step` again after the pause that it gives, until that is undefined. It polls, because a
 * browser has only six connections to a host, and each tab with a stream would keep one.
 */
export function poll(step: (signal: AbortSignal) => Promise<number | undefined>): () => void {
  const stop = new AbortController();
  const { signal } = stop;
  let [isDue, wake] = [false, (): void => {}];
  const pollNow = (): void => {
    isDue = true;
    wake();
  };
  signal.addEventListener('abort', changes.listen(pollNow));
  document.addEventListener('visibilitychange', pollNow, { signal });
  void (async () => {
    while (!signal.aborted) {
      isDue = false;
      const pause = await step(signal);
      if (pause === undefined) return;
      if (isDue) continue;
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, document.hidden ? Math.max(pause, HIDDEN_MS) : pause);
      });
    }
  })();
  return () => stop.abort();
}

export interface Read<Data> {
  data?: Data;
  /** If there is `data` too, that is from the last read that worked. */
  error?: Failure;
}

interface ReadOptions<Data> {
  /** Without it, there is one read, which is repeated only if the connection is lost. */
  everyMs?: number | ((data: Data) => number);
  /** It is read again when this changes, and the earlier data stays until then. */
  version?: unknown;
  timeoutMs?: number;
}

export function useRead<Name extends keyof Reads>(
  name: Name,
  input: Reads[Name]['input'],
  { everyMs, version, timeoutMs }: ReadOptions<Reads[Name]['data']> = {},
): Read<Reads[Name]['data']> {
  type Data = Reads[Name]['data'];
  const key = JSON.stringify([name, input]);
  const [state, setState] = useState<Read<Data> & { key: string }>({ key });
  useEffect(() => {
    let etag: string | undefined;
    let pause: number | undefined;
    return poll(async (stopped) => {
      const signal = timeoutMs ? eitherOf(stopped, AbortSignal.timeout(timeoutMs)) : stopped;
      const { result, etag: latest } = await read(name, input, { signal, etag });
      if (stopped.aborted) return undefined;
      if (result?.success) {
        etag = latest;
        pause = typeof everyMs === 'function' ? everyMs(result.data) : everyMs;
        setState({ key, data: result.data });
      } else if (result) {
        etag = undefined;
        const { error } = result;
        setState((was) => ({ key, error, data: was.key === key ? was.data : undefined }));
        if (isLost(error) || everyMs) return Math.max(pause ?? 0, RECONNECT_MS);
      }
      return pause;
    });
  }, [key, version]);
  return state.key === key ? state : {};
}

/** `AbortSignal.any` is newer than the browsers that the page supports. */
function eitherOf(...signals: AbortSignal[]): AbortSignal {
  const either = new AbortController();
  for (const one of signals)
    one.addEventListener('abort', () => either.abort(one.reason), { signal: either.signal });
  return either.signal;
}
