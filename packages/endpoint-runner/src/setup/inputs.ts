import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { digest } from '@jules-kit/core/internal';
import type { TreeEntry } from '@jules-kit/git';
import * as z from 'zod';

/** Every file of a commit, by path. */
export type Files = ReadonlyMap<string, TreeEntry>;

/** What package managers look for by name, so that adding one counts, though none was read. */
const DEPENDENCY_FILES = [
  /^(?:package(?:-lock)?\.json5?|package\.yaml|npm-shrinkwrap\.json|\.npmrc|.*\.gyp|.*\.prisma)$/,
  /^(?:pnpm-(?:lock|workspace)\.yaml|\.pnpmfile\.[cm]js|\.yarn(?:rc|rc\.yml|clean)|bunfig\.toml)$/,
  /^(?:(?:requirements|constraints).*\.(?:txt|in)|(?:pyproject|uv|poetry)\.toml|setup\.(?:py|cfg))$/,
  /^(?:go\.(?:mod|sum|work)|Cargo\.toml|.*\.gradle(?:\.kts)?|.*\.versions\.toml|.*\.lockb?)$/,
  /^(?:\.(?:nvmrc|node-version|python-version|tool-versions|gitattributes)|\.?mise\.toml)$/,
];

/** The paths that an install opened, and those that it made. The top folder is `.`. */
export const FootprintSchema = z.object({
  files: z.array(z.string()),
  folders: z.array(z.string()),
  outputs: z.array(z.string()),
});

export type Footprint = z.infer<typeof FootprintSchema>;

const isDependencyFile = (path: string): boolean =>
  DEPENDENCY_FILES.some((name) => name.test(posix.basename(path)));

/** A path and each folder above it, without the top one. */
export function lineage(path: string): string[] {
  return path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
}

export function dependenciesOf(files: Files): string {
  return digest([...files].filter(([path]) => isDependencyFile(path)));
}

/** A package manager that has one of these in its cache takes that copy, and never reads the file. */
export function packagesIn(files: Files): string {
  return digest([...files].filter(([path]) => /\.(?:tgz|tar|tar\.gz|whl)$/.test(path)));
}

/** Gives a function that finds the files with some content. */
export function finderOf(files: Files): (content: Buffer) => string[] {
  const byId = new Map<string, string[]>();
  for (const [path, { id }] of files) {
    const paths = byId.get(id) ?? [];
    paths.push(path);
    byId.set(id, paths);
  }
  const algorithm = [...byId.keys()][0]?.length === 64 ? 'sha256' : 'sha1';
  return (content) =>
    byId.get(
      createHash(algorithm).update(`blob ${content.length}\0`).update(content).digest('hex'),
    ) ?? [];
}

/** Equal for two commits only if an install with this footprint sees no difference between them. */
export function inputsOf(files: Files, footprint: Footprint): string {
  const paths = new Set([...footprint.files, ...footprint.outputs]);
  const folders = new Set(footprint.folders);
  const names = new Set<string>();
  const contents = [...files].filter(([path, { mode }]) => {
    const steps = lineage(path);
    for (const step of steps) if (folders.has(posix.dirname(step))) names.add(step);
    // What is read through a link or in a submodule is not watched.
    const isPlain = mode.startsWith('100');
    return !isPlain || isDependencyFile(path) || steps.some((step) => paths.has(step));
  });
  return digest(contents, [...names]);
}
