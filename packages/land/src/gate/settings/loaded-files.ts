import { posix } from 'node:path';
import { isRecord, parseJson } from '@jules-kit/core/internal';
import { blobIds, type GitRepository, readBlobs, type TreeEntry } from '@jules-kit/git/internal';
import { textOf } from '../changed-file.js';
import { isForeign } from '../layout.js';
import { PACKAGE_FILE } from './command.js';
import { RUNNER_FILES } from './runner-files.js';

const MAX_ROUNDS = 5;
const RUNNER_CONFIG =
  /(?:^|\/)(?:(?:vitest|jest|playwright|cypress|ava|karma|wdio|web-test-runner)[.-](?:[\w-]+\.)?(?:config|conf|workspace)(?:\.[\w-]+){1,2}|\.mocharc\.\w+)$/;
const VITE_CONFIG = /(?:^|\/)vite\.config\.\w+$/;
const SOURCE = /(?:^|\/)(?:src|lib)\//;
const IMPORT = /\b(?:from|import|require) ?\(? ?["'](\.\.?\/[^"'\n]{1,200})["']/g;
/** The value is a list, a list in YAML, a string or a call with one, or a bare word. */
const SETUP =
  /\b(?:setupFiles(?:AfterEnv)?|global(?:Setup|Teardown)|test(?:Environment|Runner|Sequencer)|supportFile|preset|require)["']? ?:\s{0,20}(\[[^\]]{0,2000}|(?:- [^\n]{1,200}\s{0,20}){1,20}|[^\n"']{0,80}["'][^\n"']{1,200}|[^\s,]{1,200})/g;
const ENDINGS = [
  '',
  '.ts',
  '.js',
  '.mts',
  '.mjs',
  '.cts',
  '.cjs',
  '.tsx',
  '.jsx',
  '.json',
  '/index.ts',
  '/index.js',
];

function settingsIn(path: string, text: string): string {
  if (!PACKAGE_FILE.test(path)) return text;
  const manifest = parseJson(text.replace(/^\ufeff/, ''));
  return isRecord(manifest) ? JSON.stringify([manifest.jest, manifest.mocha, manifest.ava]) : '';
}

/** The files that the base's JavaScript test runners load: parts of their settings, and set-up files. */
export async function loadedFiles(
  git: GitRepository,
  baseFiles: Map<string, TreeEntry>,
): Promise<Set<string>> {
  const resolve = (from: string, name: string): string[] => {
    const path = posix.join(posix.dirname(from), name.replace('<rootDir>', '.'));
    const found = [...ENDINGS.map((end) => path + end), path.replace(/js$/, 'ts')].find((one) =>
      baseFiles.has(one),
    );
    return found ? [found] : [];
  };
  const loaded = new Set<string>();
  let pending = [...baseFiles.keys()].filter(
    (path) =>
      [RUNNER_CONFIG, VITE_CONFIG, PACKAGE_FILE].some((name) => name.test(path)) &&
      !isForeign(path),
  );
  const seen = new Set(pending);
  for (let round = 0; round < MAX_ROUNDS && pending.length > 0; round++) {
    const blobs = await readBlobs(git, blobIds(pending.map((path) => baseFiles.get(path))));
    const next: string[] = [];
    for (const path of pending) {
      const text = settingsIn(path, textOf(blobs, baseFiles.get(path)));
      const named = [...text.matchAll(SETUP)].flatMap(
        ([, value = '']) => value.match(/[\w./<>@-]+/g) ?? [],
      );
      // What a set-up file imports is mostly the code under test, so that is not followed.
      for (const file of named.flatMap((name) => resolve(path, name))) loaded.add(file);
      const imported = [...text.matchAll(IMPORT)]
        .map(([, name = '']) => name)
        // Vite's settings are also those of the build.
        .filter((name) => !VITE_CONFIG.test(path) || name.includes('test'))
        .flatMap((name) => resolve(path, name));
      for (const file of imported) {
        loaded.add(file);
        if (!seen.has(file) && !SOURCE.test(file)) next.push(file);
        seen.add(file);
      }
    }
    pending = next;
  }
  // Of a shared file such as package.json, only the part that governs tests counts.
  return new Set([...loaded].filter((file) => !RUNNER_FILES.some(({ path }) => path.test(file))));
}
