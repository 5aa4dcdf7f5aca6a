import { formatBytes, type RequestTrace } from '@jules-kit/core/internal';
import type { Output } from './output.js';
import { style } from './style.js';

/** A client's `onRequest`: one line for each request under `--verbose`. */
export function requestTracer(out: Output): (trace: RequestTrace) => void {
  return ({ method, url, status = 'no answer', bytes, ms }) => {
    out.note(style.dim(`${method} ${url} ${status} ${formatBytes(bytes)} ${ms} ms`));
  };
}
