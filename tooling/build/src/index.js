import { fileURLToPath } from 'node:url';
import { notices } from './notices.js';

const root = fileURLToPath(new URL('../../../', import.meta.url));
const shared = { format: ['esm'], target: 'node20', platform: 'node', clean: true, silent: true };

/** A publishable library: ESM with types, and its dependencies left to the installer. */
export function library(overrides = {}) {
  // Left alone, tsup resolves the workspace's path aliases from the package's own folder.
  const dts = { compilerOptions: { baseUrl: root } };
  return { ...shared, entry: ['src/index.ts'], dts, ...overrides };
}

/** A binary with every dependency inside, split so that a command loads only what it uses. */
export function binary({ define, ...overrides } = {}) {
  return {
    ...shared,
    entry: ['src/main.ts'],
    noExternal: [/.*/],
    splitting: true,
    minify: true,
    removeNodeProtocol: false,
    // write-file-atomic hashes __filename into its temporary names.
    define: { __filename: 'import.meta.url', ...define },
    esbuildPlugins: [notices],
    // Bundled CommonJS packages call require() for Node's own modules.
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
    ...overrides,
  };
}
