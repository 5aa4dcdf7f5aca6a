import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const SUITES: Record<string, string> = {
  test: '{apps,packages,tooling}/*/test/**/*.test.ts',
  // Packs and installs everything, which needs the npm registry.
  release: 'tooling/e2e/release/*.test.ts',
  // Installs the real agent programs from npm, and runs them against a scripted model.
  agents: 'tooling/e2e/agents/*.test.ts',
  // Drives the page of `jules ui` in the Chromium that is on PATH.
  browser: 'packages/web/browser/*.test.ts',
  // Prints the figures of docs/ui.md.
  'browser-speed': 'packages/web/browser/speed.ts',
  // Reads from the real Jules API. CI never runs it.
  live: 'tooling/e2e/live/*.test.ts',
};

export default defineConfig(({ mode }) => ({
  resolve: {
    alias: [
      { find: '@jules-kit/e2e', replacement: fromRoot('tooling/e2e/src/index.ts') },
      {
        find: /^@jules-kit\/([a-z-]+)\/internal$/,
        replacement: `${fromRoot('packages')}/$1/src/internal.ts`,
      },
      {
        find: /^@jules-kit\/(?!build$|terminal$)([a-z-]+)$/,
        replacement: `${fromRoot('packages')}/$1/src/index.ts`,
      },
    ],
  },
  test: {
    include: [SUITES[mode] ?? mode],
    // Tests spawn git and the binaries; the limit only has to catch a hang.
    testTimeout: mode === 'release' || mode === 'browser' ? 900_000 : 180_000,
    hookTimeout: mode === 'release' ? 900_000 : 180_000,
    // Much of a test is waiting for a child process or a poll.
    maxWorkers: availableParallelism() * (mode === 'test' ? 2 : 1),
  },
}));
