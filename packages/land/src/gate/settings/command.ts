import { posix } from 'node:path';
import { isRecord, parseJson } from '@jules-kit/core/internal';
import { blobIds, type GitRepository, readBlobs, type TreeEntry } from '@jules-kit/git/internal';
import { textOf } from '../changed-file.js';
import { isTestPath } from '../layout.js';
import { languageOf } from '../syntax.js';
import { reachedLines } from './makefile.js';

/** What the test command runs, by name. Names count in every package of a workspace. */
export interface Reach {
  scripts: Set<string>;
  targets: Set<string>;
  files: Set<string>;
}

interface Command {
  text: string;
  folder: string;
}

export const PACKAGE_FILE = /(?:^|\/)package\.json$/;
export const MAKEFILE = /(?:^|\/)(?:(?:GNUm|[Mm])akefile|\.?[Jj]ustfile|[^/]+\.mk)$/;

const MAX_ROUNDS = 10;
const SCRIPT_RUNNER =
  /^(?:p?npm|yarn|bun|turbo|nx|lerna|run-[sp]|npm-run-all2?|concurrently|--run)$/;
const INTERPRETER =
  /^(?:(?:ba|z|da)?sh|source|\.|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|pwsh|run|exec)$/;
const SETTINGS_FLAG =
  /^(?:-[cr]|--(?:config(?:-file)?|require|import|loader|rcfile|setup\w*|settings|env-file|test-reporter))$/;
const INSTALL_SCRIPTS = ['install', 'prepare'];

/** The scripts of a package that some names reach, with the scripts that those run. */
export function reachedScripts(text: string, names: Iterable<string>): Map<string, string> {
  const manifest = parseJson(text.replace(/^\ufeff/, ''));
  const all = new Map(
    Object.entries(isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {}),
  );
  const reached = new Map<string, string>();
  const wanted = new Set(names);
  for (const name of wanted) {
    const [prefix = '', wildcard] = name.split('*');
    const matches =
      wildcard === undefined
        ? [`pre${name}`, name, `post${name}`]
        : [...all.keys()].filter((key) => prefix && key.startsWith(prefix));
    for (const key of matches) {
      const script = all.get(key);
      if (typeof script !== 'string' || reached.has(key)) continue;
      reached.set(key, script);
      for (const inner of segmentsOf(script).flatMap(scriptsIn)) wanted.add(inner);
    }
  }
  return reached;
}

/** Quotes are dropped and not parsed, so that the command in `sh -c "npm test"` is seen too. */
function segmentsOf(text: string): string[][] {
  return text
    .replace(/\\\n/g, ' ')
    .split(/[\n;&|]/)
    .filter((segment) => !/^\s*#/.test(segment))
    .map((segment) => segment.split(/[\s"'`()=]+/).filter(Boolean));
}

function scriptsIn(words: string[]): string[] {
  const start = words.findIndex((word) => SCRIPT_RUNNER.test(word));
  const names = start < 0 ? [] : words.slice(start + 1).map((word) => word.replace(/^p?npm:/, ''));
  return names.flatMap((name) =>
    /^(?:ci|i|install)$/.test(name) ? INSTALL_SCRIPTS : name === 't' ? 'test' : name,
  );
}

function targetsIn(words: string[]): string[] {
  const start = words.findIndex((word) => /^@?(?:g?make|MAKE|just)$/.test(word));
  if (start < 0) return [];
  const names = words.slice(start + 1).filter((word) => !/^[-\d]/.test(word));
  return names.length > 0 ? names : [''];
}

/** The files that a command runs or reads settings from. Other rules cover tests and source. */
function filesIn(words: string[], folders: string[], exists: (path: string) => boolean): string[] {
  const interpreter = words.findIndex((word) => INTERPRETER.test(word));
  return words.flatMap((word, at) => {
    // A script often names its neighbours as "$(dirname "$0")/other.sh" or "$ROOT/other.sh".
    const name = word.replace(/^[@-]?(?:\$\{?\w+\}?)?\/|^@/, '');
    const isSettings = SETTINGS_FLAG.test(words[at - 1] ?? '') && !name.endsWith('.txt');
    const isProgram =
      at === 0 || /\.(?:ba)?sh$/.test(name) || (word.startsWith('./') && !posix.extname(name));
    const isInterpreted = interpreter >= 0 && at > interpreter && languageOf(name) !== undefined;
    return folders
      .map((folder) => posix.join(folder, name))
      .filter(exists)
      .filter((path) => {
        const isRunner = /(?:^|\/)run[\w-]*\.\w+$|^(?:scripts?|tools|bin)\//.test(path);
        const isOrdinary =
          languageOf(path) && !isRunner && (isTestPath(path) || /(?:^|\/)(?:src|lib)\//.test(path));
        return isSettings || ((isProgram || isInterpreted) && !isOrdinary);
      });
  });
}

/** Follows commands through the base's package scripts, make targets and shell scripts. */
export async function followCommands(
  git: GitRepository,
  baseFiles: Map<string, TreeEntry>,
  commands: string[],
): Promise<Reach> {
  // CI is likely to run these two, whatever the test command is.
  const reach: Reach = { scripts: new Set(['test']), targets: new Set(['test']), files: new Set() };
  const texts = new Map<string, string>();
  const folders = new Set(['.']);
  const seen = new Set<string>();
  const exists = (path: string): boolean => baseFiles.has(path);
  const manifests = [...baseFiles.keys()].filter(
    (path) => PACKAGE_FILE.test(path) || MAKEFILE.test(path),
  );
  let pending: Command[] = commands.map((text) => ({ text, folder: '.' }));
  for (let round = 0; round < MAX_ROUNDS && (round === 0 || pending.length > 0); round++) {
    for (const { text, folder } of pending) {
      seen.add(`${folder}\n${text}`);
      for (const words of segmentsOf(text)) {
        for (const [at, word] of words.entries()) {
          if (/^(?:cd|-C|--prefix|--dir)$/.test(word))
            folders.add(posix.join(folder, words[at + 1] ?? ''));
        }
        for (const name of scriptsIn(words)) reach.scripts.add(name);
        for (const name of targetsIn(words)) reach.targets.add(name);
        for (const path of filesIn(words, [folder, ...folders], exists)) reach.files.add(path);
      }
    }
    const unread = [...manifests, ...reach.files].filter(
      (path) => !texts.has(path) && !languageOf(path),
    );
    const blobs = await readBlobs(git, blobIds(unread.map((path) => baseFiles.get(path))));
    for (const path of unread) texts.set(path, textOf(blobs, baseFiles.get(path)));
    pending = [...texts]
      .flatMap(([path, text]): Command[] => {
        const folder = posix.dirname(path);
        if (PACKAGE_FILE.test(path))
          return [{ folder, text: [...reachedScripts(text, reach.scripts).values()].join('\n') }];
        if (MAKEFILE.test(path))
          return [{ folder, text: reachedLines(text, reach.targets).join('\n') }];
        return /\.(?:ba)?sh$/.test(path) || text.startsWith('#!') ? [{ folder, text }] : [];
      })
      .filter(({ folder, text }) => text && !seen.has(`${folder}\n${text}`));
  }
  return reach;
}
