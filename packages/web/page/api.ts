import type { Failure, Result } from '@jules-kit/core';
import type { Actions, Reads } from '../src/http/methods.js';
import { store } from './store.js';

export const connection = store<'up' | 'lost' | 'signed-out'>('up');
/** Counts the actions, so that what is on the screen is read again after each. */
export const changes = store(0);

const TOKEN = 'jules-token';
/** The page's own network errors, as opposed to those that its server reports. */
const connectionFailures = new WeakSet<Failure>();

export const isLost = (error?: Failure): boolean =>
  error !== undefined && connectionFailures.has(error);

export interface Reply<Data> {
  /** Absent if nothing has changed since `etag`. */
  result?: Result<Data>;
  etag?: string;
}

async function request<Data>(path: string, init: RequestInit, etag?: string): Promise<Reply<Data>> {
  const headers = {
    'x-jules-token': localStorage.getItem(TOKEN) ?? '',
    ...(etag && { 'if-none-match': etag }),
  };
  try {
    const response = await fetch(`/api/${path}`, { ...init, headers });
    const result = response.status === 304 ? undefined : ((await response.json()) as Result<Data>);
    connection.set(response.status === 401 ? 'signed-out' : 'up');
    return { result, etag: response.headers.get('etag') ?? etag };
  } catch (error) {
    if (!(error instanceof DOMException && error.name === 'AbortError')) connection.set('lost');
    const message =
      init.method === 'POST'
        ? 'The connection was lost, so that may not have been done.'
        : 'The connection is lost.';
    const lost: Failure = { code: 'NETWORK_ERROR', message, recoverable: true };
    connectionFailures.add(lost);
    return { result: { success: false, error: lost } };
  }
}

export function read<Name extends keyof Reads>(
  name: Name,
  input: Reads[Name]['input'],
  { signal, etag }: { signal?: AbortSignal; etag?: string } = {},
): Promise<Reply<Reads[Name]['data']>> {
  return request(`${name}?input=${encodeURIComponent(JSON.stringify(input))}`, { signal }, etag);
}

async function post<Data>(
  name: string,
  input: unknown,
  signal?: AbortSignal,
): Promise<Result<Data>> {
  const { result } = await request<Data>(name, {
    method: 'POST',
    body: JSON.stringify(input),
    signal,
  });
  return result as Result<Data>;
}

export async function runAction<Name extends keyof Actions>(
  name: Name,
  input: Actions[Name]['input'],
  signal?: AbortSignal,
): Promise<Result<Actions[Name]['data']>> {
  const result = await post<Actions[Name]['data']>(name, input, signal);
  changes.set(changes.get() + 1);
  return result;
}

/** Exchanges the secret of a link, and takes it out of the address. */
export async function signIn(): Promise<void> {
  const secret = new URLSearchParams(location.hash.slice(1)).get('secret');
  if (!secret) return;
  history.replaceState(null, '', location.pathname + location.search);
  const result = await post<{ token: string }>('sign-in', { secret });
  if (result.success) localStorage.setItem(TOKEN, result.data.token);
  changes.set(changes.get() + 1);
}
