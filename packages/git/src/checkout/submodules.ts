import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type GitOptions, gitFields } from '../plumbing/run-git.js';

export interface Submodule {
  name: string;
  path: string;
  url: string;
  commit: string;
}

/** The submodules that `git clone --recurse-submodules` would check out. */
export async function listSubmodules(folder: string, base: GitOptions): Promise<Submodule[]> {
  if (!existsSync(join(folder, '.gitmodules'))) return [];
  const options = { ...base, cwd: folder };
  const commits = new Map<string, string>();
  for (const entry of await gitFields(['ls-files', '--stage', '-z'], options)) {
    const [, commit, path] = /^160000 (\w+) 0\t(.+)$/s.exec(entry) ?? [];
    if (commit && path) commits.set(path, commit);
  }
  if (commits.size === 0) return [];

  const declared = new Map<string, Record<string, string>>();
  const read = ['config', '--no-includes', '--blob', 'HEAD:.gitmodules', '--list', '-z'];
  for (const entry of await gitFields(read, options)) {
    const [, name, key, value] =
      /^submodule\.([^\n]+)\.(path|url|update)\n(.*)$/s.exec(entry) ?? [];
    if (name && key && value) declared.set(name, { ...declared.get(name), [key]: value });
  }
  return [...declared].flatMap(([name, { path, url, update }]) => {
    const commit = path && commits.get(path);
    if (!path || !commit || !url || update === 'none') return [];
    commits.delete(path);
    return [{ name, path, url, commit }];
  });
}

/** A relative URL, or an SSH one on the parent's host, as it is reached from the parent's URL. */
export function submoduleUrl(url: string, parent: string | undefined): string {
  if (!parent || !/^https?:/.test(parent)) return url;
  const { hostname, origin, pathname } = new URL(parent);
  if (/^\.\.?\//.test(url)) return origin + posix.join(pathname, url);
  const [, host, path] = /^(?:ssh:\/\/)?git@([^:/]+)[:/](.+)$/.exec(url) ?? [];
  return host?.toLowerCase() === hostname ? `${origin}/${path}` : url;
}
