import type { Incoming } from './exchange.js';

export const PREFIXES = { jules: '/v1alpha', github: '/api/v3', git: '' } as const;
export const JOB_LOGS = '/job-logs/';
export const ARTIFACTS = '/artifact-storage/';
const GRAPHQL = '/api/graphql';

export const isDownload = (path: string): boolean =>
  [JOB_LOGS, ARTIFACTS].some((prefix) => path.startsWith(prefix));

export function destinationOf(pathname: string): Pick<Incoming, 'service' | 'path'> {
  if (pathname === GRAPHQL) return { service: 'github', path: '/graphql' };
  if (isDownload(pathname)) return { service: 'github', path: pathname };
  const apis = ['jules', 'github'] as const;
  const service = apis.find((name) => pathname.startsWith(`${PREFIXES[name]}/`)) ?? 'git';
  return { service, path: pathname.slice(PREFIXES[service].length) };
}
