import { posix } from 'node:path';
import { readTree, type TreeEntry } from '../../git/inspect.js';
import { json } from '../../http/exchange.js';
import { commitOf, type Routes } from '../call.js';
import { refuse } from '../errors.js';
import type { Resources } from '../resources.js';

const MEGABYTE = 1024 * 1024;
const MAX_ENTRIES = 1000;
const TYPES: Record<string, string> = {
  '040000': 'dir',
  '120000': 'symlink',
  '160000': 'submodule',
};

export function contentRoutes(resources: Resources): Routes {
  return {
    'GET /contents{/*path}': async (call) => {
      const { repository } = call;
      const commit = await commitOf(call, call.query.ref ?? repository.defaultBranch, 404);
      const path = call.param('path').replace(/\/$/, '');

      function describe({ mode, ...entry }: TreeEntry): object {
        const escaped = encodeURIComponent(entry.path);
        const self = `${resources.apiUrl(repository)}/contents/${escaped}?ref=${commit}`;
        const html = `${repository.htmlUrl}/blob/${commit}/${escaped}`;
        return {
          ...entry,
          name: posix.basename(entry.path),
          type: TYPES[mode] ?? 'file',
          url: self,
          html_url: html,
          git_url: null,
          download_url: null,
          _links: { self, html, git: null },
        };
      }

      const entry = path
        ? ((await readTree(repository, commit, path))[0] ?? refuse(404))
        : undefined;
      if (!entry || TYPES[entry.mode] === 'dir') {
        const entries = await readTree(repository, commit, path && `${path}/`);
        return json(200, entries.slice(0, MAX_ENTRIES).map(describe));
      }
      if (TYPES[entry.mode] === 'submodule') {
        return json(200, { ...describe(entry), submodule_git_url: repository.cloneUrl });
      }
      if (entry.size > 100 * MEGABYTE) refuse(403, 'This API returns blobs up to 100 MB in size.');
      const body = await repository.gitBytes(['cat-file', 'blob', entry.sha]);
      if (call.headers.accept?.includes('.raw')) {
        return { status: 200, headers: { 'content-type': 'application/vnd.github.raw' }, body };
      }
      if (TYPES[entry.mode] === 'symlink') {
        return json(200, { ...describe(entry), target: body.toString() });
      }
      const content =
        entry.size > MEGABYTE
          ? { encoding: 'none', content: '' }
          : { encoding: 'base64', content: body.toString('base64').replace(/.{1,60}/g, '$&\n') };
      return json(200, { ...describe(entry), ...content });
    },
  };
}
