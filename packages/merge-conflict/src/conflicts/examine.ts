import { isUtf8 } from 'node:buffer';
import { plural } from '@jules-kit/core/internal';
import {
  type BlobPair,
  blobIds,
  diffBlobs,
  type GitRepository,
  readBlobs,
  type TreeEntry,
} from '@jules-kit/git/internal';
import type { Clash } from './clashes.js';
import { findHunks } from './hunks.js';
import type { ConflictDetail, ConflictKind, ContentState, Hunk } from './types.js';

const MAX_CONTENT_BYTES = 1024 * 1024;
const MAX_HUNKS = 100;

export interface Examined {
  detail: ConflictDetail;
  theirText: string | null;
}

const REASONS: Record<ConflictKind, string> = {
  content: 'Both sides changed this file in ways that do not combine.',
  binary: 'Both sides changed this file, and git does not merge it line by line.',
  'add/add': 'Both sides added this file, with different content or modes.',
  'modify/delete': 'One side changed this file and the other deleted it.',
  'rename/delete': 'One side renamed this file and the other deleted it.',
  'rename/rename': 'The two sides gave one file different new names.',
  'rename/collision': 'A renamed file and another file both need this name.',
  'directory-rename': 'One side put a file in a directory that the other side moved.',
  'file/directory': 'One side has a file here and the other a directory.',
  'distinct-types': 'The sides have different types of file here, such as a file and a link.',
  submodule: 'The sides point this submodule at different commits.',
};

// Git's own heuristic: a zero byte near the start.
const isBinary = (blob: Buffer): boolean => blob.subarray(0, 8000).includes(0);

function stateOf(entry: TreeEntry, blob: Buffer | undefined): ContentState {
  if (entry.mode === '160000') return 'submodule';
  if (entry.mode === '120000') return 'symlink';
  if (blob && isBinary(blob)) return 'binary';
  if (!blob || blob.length > MAX_CONTENT_BYTES) return 'too_large';
  return isUtf8(blob) ? 'text' : 'not_utf8';
}

function reasonFor(clash: Clash, kind: ConflictKind, hunks: readonly Hunk[]): string {
  if (kind === 'modify/delete') {
    const [deleter, changer] = clash.ours ? ['Their', 'our'] : ['Our', 'their'];
    return `${deleter} side deleted this file, and ${changer} side changed it.`;
  }
  return kind === 'content' && hunks.length > 0
    ? `Both sides changed the same lines, in ${plural(hunks.length, 'place')}.`
    : REASONS[kind];
}

/** Reads the versions of all clashes at once. The result gives the details of each. */
export async function examine(
  git: GitRepository,
  clashes: readonly Clash[],
): Promise<(clash: Clash) => Examined> {
  const blobs = await readBlobs(
    git,
    clashes.flatMap(({ base, ours, theirs }) => blobIds([base, ours, theirs])),
  );
  const hasLines = (entry: TreeEntry | undefined): boolean => {
    const blob = entry?.mode.startsWith('100') && blobs.get(entry.id);
    return blob instanceof Buffer && !isBinary(blob);
  };
  const hasHunks = ({ kind, base, ours, theirs }: Clash): boolean =>
    kind !== 'binary' && hasLines(ours) && hasLines(theirs) && (!base || hasLines(base));
  const pair = (clash: Clash, side: 'ours' | 'theirs'): BlobPair => [
    clash.base?.id,
    clash[side]?.id,
  ];
  const editsOf = await diffBlobs(
    git,
    clashes.filter(hasHunks).flatMap((clash) => [pair(clash, 'ours'), pair(clash, 'theirs')]),
  );
  const text = (entry: TreeEntry | undefined): string =>
    blobs.get(entry?.id ?? '')?.toString() ?? '';

  return (clash) => {
    const { base, ours, theirs } = clash;
    const state = (entry: TreeEntry | undefined, missing: ContentState): ContentState =>
      entry ? stateOf(entry, blobs.get(entry.id)) : missing;
    const gone = clash.kind === 'file/directory' ? 'directory' : base ? 'deleted' : 'absent';
    const content = {
      base: state(base, 'absent'),
      ours: state(ours, gone),
      theirs: state(theirs, gone),
    };
    const edits = (side: 'ours' | 'theirs') => editsOf(pair(clash, side)) ?? [];
    const hunks = hasHunks(clash)
      ? findHunks(
          { base: text(base), ours: text(ours), theirs: text(theirs) },
          { ours: edits('ours'), theirs: edits('theirs') },
        )
      : [];
    const binary = clash.kind === 'content' && Object.values(content).includes('binary');
    const kind = binary ? 'binary' : clash.kind;
    return {
      theirText: content.theirs === 'text' ? text(theirs) : null,
      detail: {
        filePath: clash.path,
        kind,
        conflictReason: reasonFor(clash, kind, hunks),
        relatedPaths: clash.relatedPaths,
        content,
        hunks: hunks.slice(0, MAX_HUNKS),
        omittedHunks: Math.max(0, hunks.length - MAX_HUNKS),
      },
    };
  };
}
