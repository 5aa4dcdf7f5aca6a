import { clip } from '@jules-kit/core/internal';
import { blobIds, type CachedRepository, diffCommits } from '@jules-kit/git/internal';
import type { Pull } from '@jules-kit/pr';
import { shownCode } from '../gate/credentials.js';
import type { ChangePreview } from '../land/types.js';
import type { Inspector } from './inspector.js';

const MAX_DIFF = 200_000;
const CUT_NOTE = '\n[The diff is cut here. The rest is not shown.]';

/** What a person is shown before they decide on a pull request. */
export async function previewOf(
  git: CachedRepository,
  inspector: Inspector,
  { number, title, url, headSha: head }: Pull,
): Promise<ChangePreview> {
  const base = inspector.base.commit;
  const from = (await git.mergeBase(base, head)) ?? base;
  const files = (await diffCommits(git, [[from, head]])).flatMap((change) => change.files);
  await git.fetchBlobs(blobIds(files.flatMap((file) => [file.before, file.after])));
  const lines = await git.lines([
    'diff-tree',
    '-p',
    '-M',
    '--no-ext-diff',
    '--no-textconv',
    from,
    head,
  ]);
  const diff = shownCode(lines.join('\n'));
  const diffIsCut = diff.length > MAX_DIFF;
  return {
    number,
    title,
    url,
    head,
    findings: inspector.of(head)?.findings ?? [],
    files: files.map(({ path }) => path),
    diff: diffIsCut ? clip(diff, MAX_DIFF - CUT_NOTE.length) + CUT_NOTE : diff,
    diffIsCut,
  };
}
