import { type ExecuteOptions, KitError } from '@jules-kit/core';
import type { Session, SessionOutput } from '../api/resources.js';
import { ClientHandler, type SessionInput, SessionInputSchema } from '../client-handler.js';
import { findPatch, type SessionPatch } from '../patch/find-patch.js';

export interface SessionOutputs {
  session: Session;
  /** The session's own, and then a patch that only its activities hold, marked by `from`. */
  outputs: SessionOutput[];
  /** Its text ends in a line break, as `git apply` needs. */
  patch?: SessionPatch;
}

/** What a session has produced so far. */
export class GetOutputsHandler extends ClientHandler<typeof SessionInputSchema, SessionOutputs> {
  protected readonly schema = SessionInputSchema;

  protected async run(
    { sessionId }: SessionInput,
    { signal }: ExecuteOptions,
  ): Promise<SessionOutputs> {
    const session = await this.client.getSession(sessionId, { signal });
    const own = session.outputs ?? [];
    const found = await findPatch(this.client, session, { signal });
    if (!found) return { session, outputs: own };
    const { from, stale, ...gitPatch } = found;
    const outputs = from === 'outputs' ? own : [...own, { changeSet: { gitPatch }, from, stale }];
    const text = found.unidiffPatch;
    return {
      session,
      outputs,
      patch: { ...found, unidiffPatch: text.endsWith('\n') ? text : `${text}\n` },
    };
  }
}

/** The patch, for a caller that cannot do without one. */
export function requirePatch({ session, patch }: SessionOutputs): SessionPatch {
  if (patch) return patch;
  const ended = session.state === 'COMPLETED' || session.state === 'FAILED';
  throw new KitError('NO_PATCH', `Session ${session.id} has no patch${ended ? '' : ' yet'}.`, {
    recoverable: !ended,
    suggestion: ended ? 'Its activities show what it did.' : 'Try again when it has finished.',
  });
}
