import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';

/** A file of this package's build. All of its files lie side by side. */
export const built = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

export const ROOT = built('../../../');
export const BINARIES = ['jules', 'jules-merge', 'jules-dispatch'];

export interface Program {
  /** The binary of ours that it is, or stands beside. */
  binary: string;
  path: string;
  /** The name and version of someone else's package. */
  peer?: string;
}

const ManifestSchema = z.object({
  name: z.string(),
  version: z.string(),
  bin: z.union([z.string(), z.record(z.string(), z.string())]).default({}),
  files: z.array(z.string()).optional(),
  dependencies: z.record(z.string(), z.string()).default({}),
});

export type Package = z.output<typeof ManifestSchema> & { folder: string };

/** The nearest package at `relative`, in `folder` or above it. */
export function packageAbove(folder: string, relative = '.'): Package {
  const manifest = join(folder, relative, 'package.json');
  if (existsSync(manifest)) {
    const parsed = ManifestSchema.safeParse(JSON.parse(readFileSync(manifest, 'utf8')));
    if (parsed.success) return { ...parsed.data, folder: realpathSync(dirname(manifest)) };
  }
  if (dirname(folder) === folder) throw new Error(`No package.json was found for ${relative}.`);
  return packageAbove(dirname(folder), relative);
}

export const dependency = (name: string, of = built('.')): Package =>
  packageAbove(of, join('node_modules', name));

export const labelOf = ({ name, version }: Package): string => `${name} ${version}`;

export function ours(binary: string): Program {
  return { binary, path: join(ROOT, 'apps', binary, 'dist', 'main.js') };
}

/** Unless its package has a binary of the same name as one of ours, it is only an MCP server. */
export function peerAt(path: string): Program {
  if (!existsSync(path)) throw new Error(`There is no file ${path}.`);
  const found = packageAbove(dirname(path));
  const binary = BINARIES.find((name) => Object.keys(found.bin).includes(name)) ?? found.name;
  return { binary, path, peer: labelOf(found) };
}

/** What follows `node`. A peer can reach nothing but the testbed. */
export function nodeArguments({ path, peer }: Omit<Program, 'binary'>, probed = false): string[] {
  const preloads = [...(probed ? ['probe.cjs'] : []), ...(peer ? ['redirect.cjs'] : [])];
  return [...preloads.flatMap((name) => ['--require', built(name)]), path];
}
