import type { Incoming, ServiceName } from './exchange.js';
import { type Fault, matches, type RequestMatch } from './faults.js';

export interface LoggedRequest extends Incoming {
  /** The emulator's clock on arrival. */
  time: number;
  /** 0 until a reply is sent, and when none is. */
  status: number;
  /** The reply's body as sent. */
  wireBytes: number;
  /** The reply's body before compression. */
  bytes: number;
  fault?: Fault['kind'];
}

export interface Totals {
  requests: number;
  wireBytes: number;
  bytes: number;
}

export class RequestLog {
  private entries: LoggedRequest[] = [];

  record(request: Incoming, time: number): LoggedRequest {
    const entry = { ...request, time, status: 0, wireBytes: 0, bytes: 0 };
    this.entries.push(entry);
    return entry;
  }

  /** In order of arrival. */
  list(wanted: RequestMatch = {}): LoggedRequest[] {
    return this.entries.filter((entry) => matches(wanted, entry));
  }

  totals(service?: ServiceName): Totals {
    const entries = this.list({ service });
    return {
      requests: entries.length,
      wireBytes: entries.reduce((sum, entry) => sum + entry.wireBytes, 0),
      bytes: entries.reduce((sum, entry) => sum + entry.bytes, 0),
    };
  }

  reset(): void {
    this.entries = [];
  }
}
