const TIMESTAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)$/;

export function toNanos(ms: number): bigint {
  return BigInt(Math.floor(ms)) * 1_000_000n;
}

export function toMillis(nanos: bigint): number {
  return Number(nanos / 1_000_000n);
}

export function parseTime(text: string): bigint | undefined {
  const [, seconds, fraction = '', zone] = TIMESTAMP.exec(text) ?? [];
  const ms = Date.parse(`${seconds}${zone}`);
  return Number.isNaN(ms) ? undefined : toNanos(ms) + BigInt(fraction.padEnd(9, '0'));
}

/** A seed's time, given as RFC 3339 or in milliseconds. */
export function seededTime(time: string | number): bigint {
  const nanos = typeof time === 'number' ? toNanos(time) : parseTime(time);
  if (nanos === undefined) throw new Error(`"${time}" is not an RFC 3339 time.`);
  return nanos;
}

/** With 0, 3, 6 or 9 decimals, as proto3 JSON writes it. */
export function formatTime(nanos: bigint): string {
  const seconds = new Date(toMillis(nanos)).toISOString().slice(0, 19);
  const fraction = String(nanos % 1_000_000_000n)
    .padStart(9, '0')
    .replace(/(000)+$/, '');
  return `${seconds}${fraction && '.'}${fraction}Z`;
}

/** A time within the millisecond `ms`, or else just after `last`. `nano` adds digits, so that it prints with nine decimals. */
export function nextTime(ms: number, last: bigint, precision: 'micro' | 'nano'): bigint {
  const from = toNanos(ms) > last ? toNanos(ms) : last;
  return (from / 1000n + 1n) * 1000n + (precision === 'nano' ? 137n : 0n);
}
