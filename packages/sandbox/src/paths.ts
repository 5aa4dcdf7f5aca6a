import { accessSync, constants, type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { invalid } from '@jules-kit/core/internal';

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The paths that are not inside another one. */
export function outermost(paths: Iterable<string>): string[] {
  const kept: string[] = [];
  for (const path of [...new Set(paths)].sort()) {
    if (!kept.some((folder) => isWithin(path, folder))) kept.push(path);
  }
  return kept;
}

/** A path that is missing or closed to this user is as good as absent. */
export function orAbsent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The real paths of those that exist. */
export function realPaths(paths: readonly (string | undefined)[]): string[] {
  return paths.flatMap((path) => (path && orAbsent(() => realpathSync.native(path))) || []);
}

export function entriesOf(folder: string): Dirent[] {
  return orAbsent(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function modeOf(path: string): number | undefined {
  return orAbsent(() => statSync(path).mode);
}

export function isProgram(path: string): boolean {
  const check = (): boolean => {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  };
  return orAbsent(check) ?? false;
}

export function findProgram(name: string, folders: readonly string[]): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

export function requireMounts(paths: readonly string[] = []): void {
  const missing = paths.find((path) => realPaths([path]).length === 0);
  if (missing !== undefined) throw invalid(`${missing} does not exist, so it cannot be mounted.`);
}
