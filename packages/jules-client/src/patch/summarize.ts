export interface FileChange {
  path: string;
  /** The earlier path of a renamed or copied file. */
  oldPath?: string;
  changeType: 'created' | 'modified' | 'deleted' | 'renamed';
  additions: number;
  deletions: number;
  binary: boolean;
}

const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** Undoes git's C-style quoting, whose octal escapes are UTF-8 bytes. */
function unquote(path: string): string {
  if (!path.startsWith('"')) return path;
  const bytes = Buffer.from(path.slice(1, -1))
    .toString('latin1')
    .replace(/\\(?:([0-7]{3})|(.))/gs, (_escape, octal?: string, letter = '') =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

/** The header names one path twice, unless a rename or copy line follows to correct it. */
function pathInHeader(header: string): string {
  const both = header.slice('diff --git '.length);
  return unquote(both.slice(Math.ceil(both.length / 2))).slice('b/'.length);
}

function readHeaderLine(file: FileChange, line: string): void {
  const [, action, side, path = ''] = /^(rename|copy) (from|to) (.*)/s.exec(line) ?? [];
  if (side === 'from') file.oldPath = unquote(path);
  if (side === 'to') file.path = unquote(path);
  if (action === 'rename') file.changeType = 'renamed';
  if (action === 'copy' || line.startsWith('new file mode')) file.changeType = 'created';
  if (line.startsWith('deleted file mode')) file.changeType = 'deleted';
  if (line === 'GIT binary patch' || line.startsWith('Binary files ')) file.binary = true;
}

/** The files that `git diff` text changes, with their line counts. */
export function summarizePatch(patch: string): FileChange[] {
  const files: FileChange[] = [];
  let file: FileChange | undefined;
  let inHunks = false;
  for (let start = 0, end = 0; start < patch.length; start = end + 1) {
    end = patch.indexOf('\n', start);
    if (end < 0) end = patch.length;
    if (patch.startsWith('diff --git ', start)) {
      const path = pathInHeader(patch.slice(start, end));
      file = { path, changeType: 'modified', additions: 0, deletions: 0, binary: false };
      files.push(file);
      inHunks = false;
    } else if (file && inHunks) {
      if (patch[start] === '+') file.additions++;
      if (patch[start] === '-') file.deletions++;
    } else if (file && !file.binary) {
      inHunks = patch.startsWith('@@ ', start);
      readHeaderLine(file, patch.slice(start, end));
    }
  }
  return files;
}
