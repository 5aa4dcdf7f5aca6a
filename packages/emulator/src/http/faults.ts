import { hexId } from '../ids.js';
import type { Incoming, ServiceName } from './exchange.js';

export const FAULT_KINDS = [
  'status',
  'drop',
  'lose-reply',
  'cut-body',
  'slow-body',
  'hang',
  'html',
  'repeat-page-token',
] as const;

export interface RequestMatch {
  service?: ServiceName;
  method?: string;
  /** The whole path without the service's prefix, such as `/sessions`, or a pattern. */
  path?: string | RegExp;
}

export interface Fault extends RequestMatch {
  /** Default `status`. With `status`, `drop`, `hang` and `html` the request is not handled. */
  kind?: (typeof FAULT_KINDS)[number];
  /** For `status` (default 503), `html` (default 200) and `lose-reply` (default: no reply). */
  status?: number;
  message?: string;
  /** The `Retry-After` header: seconds or a date. */
  retryAfter?: number | string;
  /** How long `slow-body` pauses half way. Default 1,000. */
  delayMs?: number;
  /** How often it applies. Default 1, or without end when `probability` is given. */
  times?: number;
  /** Matching requests to let through first. */
  skip?: number;
  probability?: number;
  seed?: number;
}

export function matches(wanted: RequestMatch, request: Incoming): boolean {
  const { service = request.service, method = request.method, path = request.path } = wanted;
  return (
    service === request.service &&
    method.toUpperCase() === request.method &&
    (typeof path === 'string' ? path === request.path : request.path.search(path) >= 0)
  );
}

export class Faults {
  private readonly active = new Set<{ fault: Fault; seen: number; left: number }>();

  /** Returns a function that removes the fault. */
  add(fault: Fault): () => void {
    const left = fault.times ?? (fault.probability === undefined ? 1 : Infinity);
    const entry = { fault, seen: 0, left };
    this.active.add(entry);
    return () => void this.active.delete(entry);
  }

  clear(): void {
    this.active.clear();
  }

  /** The first fault that applies to this request. */
  take(request: Incoming): Fault | undefined {
    for (const [position, entry] of [...this.active].entries()) {
      const { skip = 0, probability = 1, seed = 0 } = entry.fault;
      if (entry.left <= 0 || !matches(entry.fault, request) || entry.seen++ < skip) continue;
      const roll = Number.parseInt(hexId(`${seed}/${position}/${entry.seen}`, 8), 16) / 2 ** 32;
      if (roll >= probability) continue;
      entry.left--;
      return entry.fault;
    }
    return undefined;
  }
}
