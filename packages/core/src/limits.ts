/** Limits that more than one package enforces. Each is far above real use. */
export const LIMITS = {
  /** A prompt or a message. */
  promptBytes: 2 * 1024 * 1024,
  /** A text file or standard input that is read whole. */
  textInputBytes: 32 * 1024 * 1024,
} as const;

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes < 1024 ** 2) return `${Math.round(bytes / 1024)} KiB`;
  return `${Number((bytes / 1024 ** 2).toFixed(1))} MiB`;
}
