import { formatBytes } from '@jules-kit/core/internal';
import { MAX_BLOB_BYTES } from '@jules-kit/git/internal';
import { type ChangedFile, without } from '../changed-file.js';
import { isLockfile } from '../layout.js';
import { MAX_VERSIONS } from '../read-changes.js';
import type { Violation, Subject } from '../subject.js';

const linesOf = (files: ChangedFile[], side: 'removed' | 'added'): string[] =>
  files.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk[side]));

function sizeOf(files: ChangedFile[]): { files: number; lines: number } {
  const edited = files.filter(({ before, after }) => before && after);
  const created = files.filter(({ before }) => !before);
  const deleted = files.filter(({ after }) => !after);
  const [written, lost] = [linesOf(created, 'added'), linesOf(deleted, 'removed')];
  const idOf = ({ before, after }: ChangedFile): unknown => (before ?? after)?.id;
  return {
    files: files.length - 2 * (created.length - without(created, deleted, idOf).length),
    lines:
      linesOf(edited, 'added').length +
      linesOf(edited, 'removed').length +
      without(written, lost).length +
      without(lost, written).length,
  };
}

export function sizeLimits({ files, config, unread }: Subject): Violation[] {
  if (unread) {
    return [{ message: `writes over ${MAX_VERSIONS} files, so their content was not inspected` }];
  }
  const { maxFiles, maxLines } = config.gate;
  const counted = files.filter(({ path }) => !isLockfile(path));
  const size = sizeOf(counted);
  const over = [
    size.files > maxFiles && `${size.files} files (the limit is ${maxFiles})`,
    size.lines > maxLines && `${size.lines} lines (the limit is ${maxLines})`,
  ].filter(Boolean);
  const limit = formatBytes(MAX_BLOB_BYTES);
  return [
    ...(over.length > 0 ? [{ message: `changes ${over.join(' and ')}` }] : []),
    ...counted
      .filter((file) => file.unread && file.after)
      .map((file) => ({
        file,
        message: `changes ${file.path}, which is too large to inspect (${limit})`,
      })),
  ];
}
