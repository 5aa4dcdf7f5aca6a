import { KitError, unwrap } from '@jules-kit/core';
import { ApproveHandler, type ChangePreview } from '@jules-kit/land';
import { connectGitHub, optionsOf } from '@jules-kit/services/internal';
import type { State } from '../state/state.js';

/** What `jules-merge approve` shows before it asks. Nothing is approved. */
export async function pullPreview(
  { context, signal }: State,
  pull: { repo: string; number: number },
): Promise<ChangePreview> {
  let shown: ChangePreview | undefined;
  const beforeApprove = (preview: ChangePreview): never => {
    shown = preview;
    throw new KitError('DECLINED', 'Nothing was approved.');
  };
  const options = { ...(await optionsOf(context)), beforeApprove };
  const result = await new ApproveHandler(await connectGitHub(context), options).execute(pull, {
    signal,
  });
  return shown ?? unwrap(result);
}
