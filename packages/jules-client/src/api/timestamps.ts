const NANOS_PER_MS = 1_000_000n;

/** Nanoseconds since the epoch. One list mixes precisions, so text order and `Date` mislead. */
export function nanosOf(timestamp: string | undefined): bigint {
  const ms = Date.parse(timestamp ?? '');
  if (Number.isNaN(ms)) return 0n;
  const belowMs = /\.\d{3}(\d{1,6})/.exec(timestamp ?? '')?.[1] ?? '';
  return BigInt(ms) * NANOS_PER_MS + BigInt(belowMs.padEnd(6, '0'));
}

export function millisOf(timestamp: string | undefined): number {
  return Date.parse(timestamp ?? '') || 0;
}

export function timestampOf(ms: number): string {
  return new Date(ms).toISOString();
}

interface Timed {
  createTime?: string;
}

export function byCreateTime(a: Timed, b: Timed): number {
  return (
    millisOf(a.createTime) - millisOf(b.createTime) ||
    Number(nanosOf(a.createTime) - nanosOf(b.createTime))
  );
}

/** Whether `a` exists and is later than `b`, or `b` does not exist. */
export function isNewer(a: Timed | undefined, b: Timed | undefined): boolean {
  return a !== undefined && (b === undefined || byCreateTime(a, b) > 0);
}

/** Whether it was surely made before `ms`. A time in whole seconds stands for all of its second. */
export function isBefore({ createTime }: Timed, ms: number): boolean {
  if (createTime === undefined) return false;
  return millisOf(createTime) + (createTime.includes('.') ? 0 : 999) < ms;
}
