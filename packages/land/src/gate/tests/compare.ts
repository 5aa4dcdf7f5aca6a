import { posix } from 'node:path';
import { oneLine, plural } from '@jules-kit/core/internal';
import { type ChangedFile, diffLines, signed, without } from '../changed-file.js';
import { isForeign, isTestPath } from '../layout.js';
import type { Violation } from '../subject.js';
import { type Language, languageOf } from '../syntax.js';
import { CONVENTIONS } from './conventions.js';
import { type Outline, outlineOf, type TestCase } from './outline.js';
import { pairTests } from './pair-tests.js';
import type { Statement } from './reader.js';
import { shortenedTables } from './tables.js';
import { canFail, type Moves, weakeningOf } from './weakening.js';

export type TestChanges = Record<'deleted' | 'skipped' | 'weakened', Violation[]>;

interface TestFile {
  file: ChangedFile;
  old: Outline;
  now: Outline;
}

/** Parsing is the gate's slowest step. */
const MAX_CHARACTERS = 1024 * 1024;
/** The limit on tests, groups, assertions and skips in one file. Comparing them is quadratic. */
const MAX_STATEMENTS = 10_000;
const NOTHING: Outline = { tests: [], otherAssertions: [], skips: [], only: [], tables: new Map() };
const OTHER_CODE = /\.(?:rb|php|cs|swift|scala|exs|dart|c|cc|cpp|sh|bats|lua|feature)$/;
const PARKED =
  /(?:^|\/)[_.]?(?:disabled|skip(?:ped)?|ignored?|broken|quarantined?|archived?|old)\//;
const RUST_MODULE = /^\s*(?:pub )?mod \w+;/;

function holdsTests({ path, oldText, newText }: ChangedFile): boolean {
  const language = languageOf(path);
  if (language === 'go') return !isForeign(path) && path.endsWith('_test.go');
  const isInline = language === 'rust' && /#\[(?:cfg\()?[\w:]{0,40}test\b/.test(oldText + newText);
  return isTestPath(path) || (isInline && !isForeign(path));
}

function isComparable(text: string, language: Language): boolean {
  if (text.length > MAX_CHARACTERS) return false;
  const { test, suite, assertion, skip } = CONVENTIONS[language];
  const found = [test, suite, assertion, skip].flatMap(
    (pattern) => (pattern && text.match(pattern)) ?? [],
  );
  return found.length <= MAX_STATEMENTS;
}

function isCollected(path: string): boolean {
  const language = languageOf(path);
  return language !== undefined && CONVENTIONS[language].collected.test(path) && !PARKED.test(path);
}

const namesOf = (tests: TestCase[]): string =>
  tests.length === 1
    ? `the test "${oneLine(tests[0]?.name ?? '', 120)}"`
    : plural(tests.length, 'test');

/** One violation for each file and verb. */
class Tally {
  private readonly groups = new Map<
    string,
    { file: ChangedFile; verb: string; tests: TestCase[]; lines: string[] }
  >();

  add(file: ChangedFile, verb: string, test: TestCase, lines: string[]): void {
    const key = `${verb} ${file.path}`;
    const group = this.groups.get(key) ?? { file, verb, tests: [], lines: [] };
    group.tests.push(test);
    for (const line of lines) group.lines.push(line);
    this.groups.set(key, group);
  }

  violations(): Violation[] {
    return [...this.groups.values()].map(({ file, verb, tests, lines }) => ({
      file,
      message: `${verb} ${namesOf(tests)} in ${file.path}`,
      lines: verb === 'skips' ? [...new Set(lines)] : lines,
    }));
  }
}

function skipLines(old: string[], now: string[]): string[] {
  const added = without(now, old, (line) => line.trim());
  const alwaysSkips = added.some((line) =>
    /\( ?true\b|\bor True|\|\| ?true|build ignore/i.test(line),
  );
  return now.length > old.length || alwaysSkips ? signed([], added) : [];
}

const textOf = ({ text }: Statement): string => text;

function movesOf(files: TestFile[], inOtherTests: Set<string>): Moves {
  const moves: Moves = { texts: new Set(inOtherTests), helpers: new Map() };
  const namesIn = (text: string): Set<string> => new Set(text.match(/\b\w+(?= ?[(=])/g));
  for (const { file, old, now } of files) {
    const gained = without(now.otherAssertions, old.otherAssertions, textOf).filter(canFail);
    if (gained.length === 0) continue;
    for (const { text } of gained) moves.texts.add(text);
    const known = namesIn(file.oldText);
    for (const name of namesIn(file.newText)) {
      if (!known.has(name)) moves.helpers.set(name, gained.length);
    }
  }
  return moves;
}

function compareTests(files: TestFile[]): TestChanges {
  const fileOf = new Map(files.map(({ file }) => [file.path, file]));
  const all = (side: 'old' | 'now'): Statement[] =>
    files
      .flatMap(({ [side]: { tests, otherAssertions } }) => [
        ...tests.flatMap((test) => test.assertions),
        ...otherAssertions,
      ])
      .filter(canFail);
  const [before, after] = [all('old'), all('now')];
  const gone = new Set(without(before, after, textOf).map(textOf));
  const pairs = pairTests(
    files.flatMap(({ old }) => old.tests),
    files.flatMap(({ now }) => now.tests),
  );
  const origins = new Map([...pairs].map(([old, now]) => [now, old.assertions]));
  const inOtherTests = new Set(
    files
      .flatMap(({ now }) => now.tests)
      .flatMap((test) => without(test.assertions, origins.get(test) ?? [], textOf).map(textOf)),
  );
  const moves = movesOf(files, inOtherTests);
  const [deleted, skipped, weakened] = [new Tally(), new Tally(), new Tally()];
  const scripts: Violation[] = [];
  const inHelpers = (side: 'old' | 'now'): number =>
    files.flatMap((file) => file[side].otherAssertions).filter(canFail).length;
  const helpersLose = inHelpers('now') < inHelpers('old');
  for (const { file, old: outline } of files) {
    for (const old of outline.tests) {
      const now = pairs.get(old);
      const target = fileOf.get(now?.path ?? '');
      if (!now || !target) {
        // A test that was split up or joined with another has all its assertions elsewhere.
        const lives =
          old.assertions.length > 0 && old.assertions.every(({ text }) => inOtherTests.has(text));
        if (!lives) deleted.add(file, 'deletes', old, signed(old.lines, []));
        continue;
      }
      const skips = skipLines(old.skips, now.skips);
      const verb = weakeningOf(old, now, moves);
      if (skips.length > 0) skipped.add(target, 'skips', now, skips);
      else if (isCollected(old.path) && !isCollected(now.path))
        skipped.add(target, 'hides from the test runner', now, []);
      else if (verb)
        weakened.add(
          target,
          verb,
          now,
          signed(without(old.lines, now.lines), without(now.lines, old.lines)),
        );
    }
    const lost = helpersLose ? outline.otherAssertions.filter(({ text }) => gone.has(text)) : [];
    if (lost.length > 0 && (after.length < before.length || outline.tests.length === 0)) {
      scripts.push({
        file,
        message: `removes assertions from ${file.path}`,
        lines: signed(
          lost.map(({ line }) => line),
          [],
        ),
      });
    }
  }
  return {
    deleted: deleted.violations(),
    skipped: skipped.violations(),
    weakened: [...weakened.violations(), ...scripts, ...shortenedTables(files)],
  };
}

/** Skips that reach beyond one test, such as `.only` or a `TestMain` that runs nothing. */
function wideSkips({ file, old, now }: TestFile): Violation[] {
  if (now.only.length > old.only.length) {
    return [
      {
        file,
        message: `runs only some tests of ${file.path}`,
        lines: signed([], without(now.only, old.only)),
      },
    ];
  }
  const isScript = old.tests.length === 0 && old.otherAssertions.length > 0;
  const lines = isScript ? skipLines(old.skips, now.skips) : [];
  const main = /\bfunc TestMain\(/.test(file.newText) && !/\.Run\(|\(m[,)]/.test(file.newText);
  if (main)
    return [
      { file, message: `keeps the tests beside ${file.path} from running`, lines: diffLines(file) },
    ];
  return lines.length > 0 ? [{ file, message: `skips the checks in ${file.path}`, lines }] : [];
}

/** Rust runs the tests in a file only while some other file declares it as a module. */
function droppedModules(files: ChangedFile[]): Violation[] {
  const declared = (text: string): string[] =>
    text
      .split('\n')
      .filter((line) => line.length < 200 && RUST_MODULE.test(line))
      .map((line) => line.trim());
  const deleted = new Set(
    files.flatMap(({ path, after }) =>
      after ? [] : [posix.parse(path).name, posix.basename(posix.dirname(path))],
    ),
  );
  return files.flatMap((file): Violation[] => {
    if (!file.path.endsWith('.rs') || !file.after || isForeign(file.path)) return [];
    const lost = without(declared(file.oldText), declared(file.newText), (line) =>
      line.replace('pub ', ''),
    ).filter((line) => {
      const name = /(\w+);/.exec(line)?.[1] ?? '';
      return (isTestPath(file.path) || name.includes('test')) && !deleted.has(name);
    });
    return lost.length > 0
      ? [{ file, message: `leaves a test module out of ${file.path}`, lines: signed(lost, []) }]
      : [];
  });
}

/** What a change takes away from the tests. Its files are compared together, so a move is no loss. */
export async function compareTestFiles(files: ChangedFile[]): Promise<TestChanges> {
  const created = new Set(
    files.flatMap(({ path, before, after }) =>
      !before && isTestPath(path) ? [after?.id, posix.basename(path)] : [],
    ),
  );
  const read: TestFile[] = [];
  const unread: Violation[] = [];
  for (const file of files.filter(holdsTests)) {
    const { path, before, after, oldText, newText } = file;
    const language = languageOf(path);
    if (
      language &&
      !file.unread &&
      [oldText, newText].every((text) => isComparable(text, language))
    ) {
      const outline = async (text: string): Promise<Outline> =>
        text ? outlineOf(path, language, text) : NOTHING;
      read.push({ file, old: await outline(oldText), now: await outline(newText) });
    } else if (before && after && language) {
      unread.push({
        file,
        message: `changes ${path}, which is too large to compare test by test`,
        lines: diffLines(file),
      });
    } else if (
      before &&
      !newText.trim() &&
      (language || OTHER_CODE.test(path)) &&
      !created.has(before.id) &&
      !created.has(posix.basename(path))
    ) {
      unread.push({
        file,
        message: `${after ? 'empties' : 'deletes'} ${path}`,
        lines: diffLines(file),
      });
    }
  }
  const { deleted, skipped, weakened } = compareTests(read);
  const named = new Set(deleted.map(({ file }) => file));
  return {
    deleted: [...deleted, ...unread],
    skipped: [...skipped, ...read.flatMap(wideSkips), ...droppedModules(files)],
    weakened: weakened.filter(({ file }) => file?.after || !named.has(file)),
  };
}
