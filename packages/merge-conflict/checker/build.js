import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { binary } from '@jules-kit/build';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Builds the checker as one file in dist/, for this package and for each binary with `init`. */
export const checker = binary({
  entry: { checker: here('main.ts').replaceAll('\\', '/') },
  splitting: false,
  clean: false,
  outExtension: () => ({ js: '.mjs' }),
});

// All packages share one version. Only a release may name it: before that it is not ours.
const { version } = JSON.parse(readFileSync(here('../package.json'), 'utf8'));
const released = process.env.JULES_KIT_RELEASE === '1';

/** What the main build beside the checker needs. */
export const besideChecker = {
  clean: ['!checker.mjs'],
  define: { RELEASED_PACKAGE: released ? JSON.stringify(`jules-merge@${version}`) : 'undefined' },
};
