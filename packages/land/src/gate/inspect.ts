import { posix } from 'node:path';
import { clip, digest, oneLine, plural } from '@jules-kit/core/internal';
import { type GitRepository, listFiles } from '@jules-kit/git/internal';
import { pathMatcher } from '../config/paths.js';
import { shownCode } from './credentials.js';
import { readChanges } from './read-changes.js';
import { RULES } from './rules/table.js';
import { followCommands } from './settings/command.js';
import { loadedFiles } from './settings/loaded-files.js';
import type { Violation, Subject } from './subject.js';
import { compareTestFiles } from './tests/compare.js';
import type { Finding, GateRule, Inspection, InspectRequest } from './types.js';

const MAX_LINES = 40;
const MAX_LINE_LENGTH = 200;
/** For each rule. */
const MAX_FINDINGS = 20;

function quote(lines: string[]): string[] {
  // Together, because the last line of a key is known only by those before it.
  const text = lines.slice(0, MAX_LINES).map((line) => line.replaceAll('\n', ' '));
  const shown = shownCode(text.join('\n'))
    .split('\n')
    .map((line) => clip(line, MAX_LINE_LENGTH));
  const more = lines.length - text.length;
  return more > 0 ? [...shown, `… and ${plural(more, 'more line')}`] : shown;
}

function findingsOf(rule: GateRule, violations: Violation[], fingerprint: string): Finding[] {
  const { action } = RULES[rule];
  const keyOf = ({ file }: Violation): string => digest(rule, file?.digest ?? fingerprint);
  const findings = violations.slice(0, MAX_FINDINGS).map((violation): Finding => {
    const { file, message, lines = [] } = violation;
    return {
      rule,
      action,
      ...(file && { path: shownCode(file.path) }),
      message: oneLine(shownCode(message), 400),
      ...(lines.length > 0 && { lines: quote(lines) }),
      key: keyOf(violation),
    };
  });
  const rest = violations.slice(MAX_FINDINGS);
  if (rest.length === 0) return findings;
  const message = `does the same in ${plural(rest.length, 'more place')}`;
  const lines = quote(rest.map((violation) => ` ${violation.message}`));
  return [...findings, { rule, action, message, lines, key: digest(rest.map(keyOf)) }];
}

function foldersOf(paths: Iterable<string>): Map<string, string[]> {
  const folders = new Map<string, string[]>();
  for (const path of paths) {
    for (let up = posix.dirname(path); !folders.has(up); up = posix.dirname(up))
      folders.set(up, []);
    folders.get(posix.dirname(path))?.push(posix.basename(path));
  }
  return folders;
}

/** Applies the gate's rules to each change's diff against its merge base. The result is by id. */
export async function inspectChanges(
  git: GitRepository,
  { base, changes, config, testCommand }: InspectRequest,
): Promise<Map<string, Inspection>> {
  const inspections = new Map<string, Inspection>();
  if (changes.length === 0) return inspections;
  const baseFiles = await listFiles(git, base);
  const commands = [config.setup, config.test, testCommand].filter((text) => text !== undefined);
  const shared = {
    git,
    config,
    reach: await followCommands(git, baseFiles, commands),
    loaded: await loadedFiles(git, baseFiles),
    baseFolders: foldersOf(baseFiles.keys()),
    isAllowed: pathMatcher(config.gate.allow),
  };
  const heads = changes.map(({ head }) => head);
  for (const [index, change] of (await readChanges(git, base, heads)).entries()) {
    const subject: Subject = { ...change, ...shared, tests: await compareTestFiles(change.files) };
    const { fingerprint } = change;
    const findings: Finding[] = [];
    for (const rule of Object.keys(RULES) as GateRule[]) {
      findings.push(...findingsOf(rule, await RULES[rule].find(subject), fingerprint));
    }
    inspections.set(changes[index]?.id ?? '', { findings, fingerprint });
  }
  return inspections;
}
