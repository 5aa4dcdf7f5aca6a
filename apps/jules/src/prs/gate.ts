import { mergeGate } from '@jules-kit/land';
import type { GitHub, MergeGate } from '@jules-kit/pr';
import type { Context } from '@jules-kit/terminal';
import { optionsOf } from '@jules-kit/services/internal';

/** The gate of `jules-merge land`, with the same clone and the same records. */
export async function connectGate(github: GitHub, context: Context): Promise<MergeGate> {
  return mergeGate(github, { ...(await optionsOf(context)), stateDir: context.folders.state });
}
