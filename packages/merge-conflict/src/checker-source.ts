import { readFileSync } from 'node:fs';
import { KitError, messageOf } from '@jules-kit/core/internal';

/** Set by a release build to its own `name@version`. */
declare const RELEASED_PACKAGE: string | undefined;

export const releasedPackage = typeof RELEASED_PACKAGE === 'string' ? RELEASED_PACKAGE : undefined;

/** The one-file program that a workflow runs when it is given no package. */
export function checkerSource(): string {
  try {
    // The same path from src/ and from dist/, in this package and in a binary that bundles it.
    return readFileSync(new URL('../dist/checker.mjs', import.meta.url), 'utf8');
  } catch (error) {
    throw new KitError('CHECKER_MISSING', `This build lacks its checker: ${messageOf(error)}`, {
      suggestion: 'Build the package again, or name a package for the workflow to run.',
    });
  }
}
