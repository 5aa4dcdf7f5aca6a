import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const packages = fileURLToPath(new URL('packages', import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      {
        find: /^@jules-kit\/(?!build$|e2e$|terminal$)([a-z-]+)$/,
        replacement: `${packages}/$1/src/index.ts`,
      },
    ],
  },
  test: {
    include: ['{apps,packages,tooling}/*/test/**/*.test.ts'],
    // Tests spawn git and the binaries; the limit only has to catch a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: '100%',
  },
});
