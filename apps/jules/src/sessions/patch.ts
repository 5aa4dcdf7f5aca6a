import { plural, unwrap } from '@jules-kit/core/internal';
import {
  claimedStatus,
  type FileChange,
  GetOutputsHandler,
  isFinished,
  type SessionOutputs,
} from '@jules-kit/jules-client/internal';
import { type Context, connectJules, diffLine, type Output } from '@jules-kit/terminal';

/** A session's outputs, with a warning if its patch may not be final. */
export async function readOutputs(sessionId: string, context: Context): Promise<SessionOutputs> {
  const handler = new GetOutputsHandler(await connectJules(context));
  const found = unwrap(await handler.execute({ sessionId }, { signal: context.signal }));
  const { patch, session } = found;
  if (patch?.stale) {
    context.out.warn('Jules reported later changes without a patch, so this one may lack them.');
  } else if (patch && session.state && !isFinished(claimedStatus(session))) {
    context.out.warn(`The session is ${session.state}, so this patch may change.`);
  }
  return found;
}

/** Exact bytes into a pipe or file; printable and in colour on a terminal. */
export async function printPatch(out: Output, patch: string): Promise<void> {
  if (out.stdout.isTTY) out.line(patch.slice(0, -1).split('\n').map(diffLine).join('\n'));
  else await out.raw(patch);
}

export function totalsText(files: FileChange[]): string {
  const total = (side: 'additions' | 'deletions'): number =>
    files.reduce((sum, file) => sum + file[side], 0);
  return `${plural(files.length, 'file')} changed, ${plural(total('additions'), 'insertion')}(+), ${plural(total('deletions'), 'deletion')}(-)`;
}
