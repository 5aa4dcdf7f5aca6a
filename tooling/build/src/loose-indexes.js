import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';

const INDEX_FILE = /[\\/]src[\\/](.+[\\/])?(index|internal)\.ts$/;
const NAMED_EXPORT = /^export \{[^}]*\} from '[^']+';/gm;
const ANY_NAMED_EXPORT = /^\s*export\s*\{[^}]*\}\s*from\b/m;

/**
 * An esbuild plugin that lets a chunk load only the files that it uses.
 * esbuild looks through `export *`, but one `export { name } from` makes it load all that the
 * same index file exports. So each of those gets a module of its own. One that is written in
 * another form fails the build.
 */
export const looseIndexes = {
  name: 'loose-indexes',
  setup({ onLoad, onResolve }) {
    const namespace = 're-export';
    onLoad({ filter: INDEX_FILE, namespace: 'file' }, ({ path }) => {
      const contents = readFileSync(path, 'utf8').replace(
        NAMED_EXPORT,
        (statement) => `export * from ${JSON.stringify(`${namespace}:${statement}`)};`,
      );
      const [missed] = ANY_NAMED_EXPORT.exec(contents) ?? [];
      if (missed) return { errors: [{ text: `${path}: cannot split "${missed.trim()}".` }] };
      return { loader: 'ts', contents };
    });
    onResolve({ filter: /^re-export:/ }, ({ path, importer }) => ({
      namespace,
      path: JSON.stringify([importer, path.slice(namespace.length + 1)]),
      sideEffects: false,
    }));
    onLoad({ filter: /./, namespace }, ({ path }) => {
      const [importer, contents] = JSON.parse(path);
      return { loader: 'ts', contents, resolveDir: dirname(importer) };
    });
  },
};
