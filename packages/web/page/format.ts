import type { Failure } from '@jules-kit/core';
import type { Usage } from '@jules-kit/jules-client';

export const count = (number: number, noun: string, nouns = `${noun}s`): string =>
  `${number.toLocaleString('en')} ${number === 1 ? noun : nouns}`;

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (minutes === 0) return `${seconds}s`;
  if (hours === 0) return `${minutes}m ${seconds % 60}s`;
  return hours < 48 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

export const ago = (ms: number): string =>
  ms < 60_000 ? 'just now' : `${duration(ms).split(' ')[0]} ago`;

export const clock = (at: number): string =>
  new Date(at).toLocaleTimeString([], {
    hour: '2-digit',
    minute: '2-digit',
    second: '2-digit',
    hourCycle: 'h23',
  });

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const tokens = (usage?: Usage): string =>
  usage && usage.inputTokens + usage.outputTokens > 0
    ? `${compact.format(usage.inputTokens)} in, ${compact.format(usage.outputTokens)} out`
    : 'Not reported';

export function cost(usage?: Usage): string {
  const usd = usage?.costUsd;
  if (usd === undefined) return 'Not reported';
  return usd > 0 && usd < 0.01 ? 'Under $0.01' : `$${usd.toFixed(2)}`;
}

export const failureText = ({ message, suggestion }: Failure): string =>
  [message, suggestion].filter(Boolean).join(' ');

/** Addresses come from untrusted text, so only http and https become links. */
export const webUrl = (url?: string | null): string | undefined =>
  url && /^https?:\/\//i.test(url) ? url : undefined;

export const paths = {
  need: (id: string) => `/needs/${id}`,
  run: (id: string) => `/run/${id}`,
  task: (run: string, task: string) => `/run/${run}?task=${encodeURIComponent(task)}`,
  train: (id: string, task?: string) =>
    `/run/${id}/train${task ? `?task=${encodeURIComponent(task)}` : ''}`,
  log: (run: string, name: string) => `/run/${run}/log/${encodeURIComponent(name)}`,
  session: (id: string) => `/session/${encodeURIComponent(id)}`,
};
