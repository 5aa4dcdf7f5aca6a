import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { commonJs } from './commonjs.js';
import { looseIndexes } from './loose-indexes.js';
import { notices } from './notices.js';
import { withoutBlobs } from './without-blobs.js';

const root = fileURLToPath(new URL('../../../', import.meta.url));
const shared = { format: ['esm'], target: 'node20', platform: 'node', clean: true, silent: true };

/** A publishable library: ESM with types, and its dependencies left to the installer. */
export function library(overrides = {}) {
  // By default, tsup resolves the workspace's path aliases from the package's own folder.
  const dts = { compilerOptions: { baseUrl: root } };
  const entry = ['src/index.ts', 'src/internal.ts'].filter((file) => existsSync(file));
  return { ...shared, entry, dts, ...overrides };
}

// Bundled CommonJS packages call require() for Node's own modules.
const REQUIRE =
  "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);";

/**
 * A program with every dependency inside, split so that a command loads only what it uses.
 * An app becomes CommonJS, which has no top-level await. Given an `entry`, it stays an ES module.
 */
export function binary({ entry, define, ...overrides } = {}) {
  return {
    ...shared,
    entry: entry ?? ['src/main.ts'],
    noExternal: [/.*/],
    splitting: true,
    minify: true,
    removeNodeProtocol: false,
    // write-file-atomic hashes __filename into its temporary names.
    define: { __filename: 'import.meta.url', ...define },
    esbuildPlugins: [looseIndexes, withoutBlobs, ...(entry ? [] : [commonJs]), notices],
    banner: { js: entry ? REQUIRE : '' },
    ...overrides,
  };
}

/** The scripts and styles of a page, with every dependency inside. */
export function browser(overrides) {
  return {
    ...shared,
    platform: 'browser',
    target: ['chrome111', 'firefox121', 'safari16.4'],
    noExternal: [/.*/],
    splitting: true,
    minify: true,
    // They may lie in the folder of a CommonJS app.
    outExtension: () => ({ js: '.mjs' }),
    esbuildPlugins: [notices],
    ...overrides,
  };
}
