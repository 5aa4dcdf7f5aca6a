import { readFileSync, statSync } from 'node:fs';
import { clip } from '@jules-kit/core/internal';
import { MAX_BLOB_BYTES } from '@jules-kit/git/internal';
import { hideTokens } from '@jules-kit/pr/internal';
import { hunkMarkers } from '../conflicts/hunks.js';
import type { ConflictDetail } from '../conflicts/types.js';

const SEPARATOR = '\n---\n';
const MAX_CHARACTERS = 1024 * 1024;

/** Markers made from the hunks; where there are none, a note that says why. */
export function markersOf({ hunks, kind, content }: ConflictDetail): string {
  if (hunks.length > 0) return hunks.map((hunk) => hunkMarkers(hunk)).join(SEPARATOR);
  return `[No conflict markers for this ${kind} conflict. Ours: ${content.ours}. Theirs: ${content.theirs}.]`;
}

/** The marker blocks in a text. A block ends at a marker as long as the one that opened it. */
export function markerBlocks(text: string): string[] {
  const blocks: string[] = [];
  let open: { closer: string; lines: string[] } | undefined;
  for (const line of text.replace(/^\ufeff/, '').split(/\r?\n/)) {
    const opener = /^<{7,}(?= |$)/.exec(line)?.[0];
    if (opener) open ??= { closer: '>'.repeat(opener.length), lines: [] };
    open?.lines.push(line);
    if (open && line.split(' ', 1)[0] === open.closer) {
      blocks.push(open.lines.join('\n'));
      open = undefined;
    }
  }
  return blocks;
}

/** The markers that git left in a working file, or else those of its versions in the index. */
export function markersInFile(path: string, conflict: ConflictDetail): string {
  const blocks = conflict.hunks.length > 0 ? markerBlocks(hideTokens(textOf(path))) : [];
  return blocks.length > 0 ? clip(blocks.join(SEPARATOR), MAX_CHARACTERS) : markersOf(conflict);
}

/** Empty for a file that is gone or too large. Synchronous, because a merge can leave hundreds. */
function textOf(path: string): string {
  try {
    const file = statSync(path);
    return file.isFile() && file.size <= 3 * MAX_BLOB_BYTES ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}
