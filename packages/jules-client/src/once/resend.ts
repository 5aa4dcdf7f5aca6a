import { messageOf, toFailure } from '@jules-kit/core/internal';
import { RequestError } from '../api/errors.js';
import type { Retrier } from '../api/retrier.js';
import { interrupted, outcomeUnknown } from './deliver-once.js';

export interface Resend<Reply> {
  /** What the write creates, for error messages: "the session". */
  what: string;
  /** Sends the same body with the same request id each time. */
  send: () => Promise<Reply>;
  signal?: AbortSignal | undefined;
}

// The server looks a request id up first, so these refusals hold for every send with that id.
const FINAL_STATUSES = [400, 403, 404];

/** Settles a write with a request id whose reply was lost, by sending it again. */
export async function resend<Reply>(
  retrier: Retrier,
  { what, send, signal }: Resend<Reply>,
): Promise<Reply> {
  try {
    return await retrier.while(send, (error) => error.recoverable && error.status !== 400, signal);
  } catch (error) {
    if (error instanceof RequestError && FINAL_STATUSES.includes(error.status ?? 0)) throw error;
    if (signal?.aborted) throw interrupted(what);
    throw outcomeUnknown(
      what,
      `sending it again failed. ${messageOf(error)}`,
      toFailure(error).code,
    );
  }
}
