import { isRecord, parseJson } from '@jules-kit/core/internal';
import { parse as parseToml } from 'smol-toml';

/** The lines of a file that govern tests. */
export type Part = (text: string, path: string) => string[] | Promise<string[]>;

export const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !/^(?:#|\/\/)/.test(line));

export const matching =
  (pattern: RegExp): Part =>
  (text) =>
    linesOf(text).filter((line) => pattern.test(line));

const MAX_DEPTH = 12;

/** A line such as `tool.pytest.addopts = "-q"` for each value. An item of a list gets its own. */
function flatten(value: unknown, path: string[] = []): string[] {
  if (path.length > MAX_DEPTH) return [`${path.join('.')} = …`];
  if (Array.isArray(value)) return value.flatMap((item) => flatten(item, [...path, '']));
  if (!isRecord(value)) return [`${path.filter(Boolean).join('.')} = ${String(value)}`];
  return Object.entries(value).flatMap(([key, item]) => flatten(item, [...path, key]));
}

export const jsonKeys =
  (pattern: RegExp): Part =>
  (text) =>
    flatten(parseJson(text.replace(/^\ufeff/, ''))).filter((line) => pattern.test(line));

export const tomlKeys =
  (pattern: RegExp): Part =>
  (text) => {
    try {
      return flatten(parseToml(text)).filter((line) => pattern.test(line));
    } catch {
      // If the file cannot be parsed, a change to any line counts.
      return linesOf(text);
    }
  };

/** The settings in some sections of an INI file, without its lists of dependencies. */
export const iniSections =
  (pattern: RegExp): Part =>
  (text) => {
    let [section, key] = ['', ''];
    return text.split('\n').flatMap((line) => {
      if (line.startsWith('[')) section = line.trim();
      else key = /^([\w.-]+) *[=:]/.exec(line)?.[1] ?? key;
      if (line.startsWith('[') || !pattern.test(section) || /^(?:deps|description)$/.test(key))
        return [];
      return linesOf(line).map((setting) => `${section} ${setting}`);
    });
  };

/** Each line that matches, with the indented lines under it. */
export const withIndented =
  (pattern: RegExp): Part =>
  (text) => {
    let isInside = false;
    return text.split('\n').flatMap((line) => {
      if (/^[^\s#)\]]/.test(line)) isInside = pattern.test(line);
      return isInside ? linesOf(line) : [];
    });
  };
