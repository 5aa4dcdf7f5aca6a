import { resolve } from 'node:path';

const CONVERSION = {
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  minify: true,
  // import() would start the ESM loader after all.
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__fileUrl' },
};
const FILE_URL = "const __fileUrl=require('node:url').pathToFileURL(__filename).href;";

/**
 * An esbuild plugin that turns each chunk into CommonJS, which Node loads much faster.
 * esbuild itself splits only ES modules, and tsup's conversion breaks on minified code.
 */
export const commonJs = {
  name: 'commonjs',
  setup({ initialOptions, onEnd, esbuild }) {
    onEnd(async ({ outputFiles = [] }) => {
      const file = (path, text) => ({ path, text, contents: Buffer.from(text) });
      for (const [index, { path, text }] of outputFiles.entries()) {
        const banner = text.includes('import.meta.url') ? FILE_URL : '';
        outputFiles[index] = file(
          path,
          (await esbuild.transform(text, { ...CONVERSION, banner })).code,
        );
      }
      outputFiles.push(
        file(resolve(initialOptions.outdir, 'package.json'), '{ "type": "commonjs" }\n'),
      );
    });
  },
};
