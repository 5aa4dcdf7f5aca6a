export type FileMode = '100644' | '100755' | '120000' | '160000';

/** A file's new content, or `null` to delete it. A submodule's content is its commit id. */
export type Edit = string | Buffer | null | { content: string | Buffer; mode: FileMode };
export type Edits = Record<string, Edit>;

export interface CommitSpec {
  parents: string[];
  /** The tree that the edits start from. Default: that of the first parent. */
  tree?: string;
  edits?: Edits;
  message: string;
  author: string;
}

const SCRATCH_REF = 'refs/emulator/scratch';

export function quotePath(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

function data(content: string | Buffer): (string | Buffer)[] {
  return [`data ${Buffer.byteLength(content)}\n`, content, '\n'];
}

export function fileOf(edit: NonNullable<Edit>): { content: string | Buffer; mode: FileMode } {
  return typeof edit === 'string' || Buffer.isBuffer(edit)
    ? { content: edit, mode: '100644' }
    : edit;
}

/** Input for `git fast-import` that writes one commit, prints its id and moves no ref. */
export function commitStream(spec: CommitSpec, time: number): Buffer {
  const identity = `${spec.author} <${spec.author}@users.noreply.example.com>`;
  const edits = Object.entries(spec.edits ?? {});
  const parts = [
    `commit ${SCRATCH_REF}\nmark :1\ncommitter ${identity} ${Math.floor(time / 1000)} +0000\n`,
    ...data(`${spec.message.trimEnd()}\n`),
    ...spec.parents.map((parent, index) => `${index === 0 ? 'from' : 'merge'} ${parent}\n`),
    spec.tree ? `M 040000 ${spec.tree} ""\n` : '',
    // Deletions go first, so that a file can take the place of a folder.
    ...edits.map(([path, edit]) => (edit === null ? `D ${quotePath(path)}\n` : '')),
    ...edits.flatMap(([path, edit]) => {
      if (edit === null) return [];
      const { content, mode } = fileOf(edit);
      if (mode === '160000') return [`M ${mode} ${content.toString()} ${quotePath(path)}\n`];
      return [`M ${mode} inline ${quotePath(path)}\n`, ...data(content)];
    }),
    `\nget-mark :1\nreset ${SCRATCH_REF}\n\n`,
  ];
  return Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : part)));
}
