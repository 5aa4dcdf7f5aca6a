import type { Dequeuer } from '@jules-kit/dispatch';
import { dequeuer } from '@jules-kit/land';
import type { ServiceContext } from './context.js';
import { connectGitHub } from './github.js';

/** A cancel needs GitHub credentials only for a pull request in a merge queue. */
export function connectDequeuer(context: ServiceContext): Dequeuer {
  return async (prUrl, signal) => dequeuer(await connectGitHub(context))(prUrl, signal);
}
