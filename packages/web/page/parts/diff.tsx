import parseDiff, { type Change, type File } from 'parse-diff';
import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { count } from '../format.js';
import { store, useStore } from '../store.js';
import { LongText, escapeInvisible } from './code.js';
import type { highlight } from './highlight.js';
import { chunks, Lazy, Rows } from './lazy.js';

const LINE_HEIGHT = 20;
const LINES_AT_ONCE = 100;
/** Longer lines are minified or data, and some grammars take seconds over them. */
const MAX_HIGHLIGHTED = 500;
const MAX_LISTED_FILES = 40;
const SIGNS = { add: '+', del: '-', normal: ' ' };

const highlighter = store<typeof highlight | undefined>(undefined);

const isNote = ({ content }: Change): boolean => content.startsWith('\\');

function Lines({ path, changes }: { path: string; changes: Change[] }): VNode {
  const colour = useStore(highlighter);
  const rows = useMemo(() => {
    const isPlain = (change: Change): boolean =>
      isNote(change) || change.content.length > MAX_HIGHLIGHTED;
    // Each side is highlighted separately, since a comment may open on one and not on the other.
    const [before, after] = ['add', 'del'].map((other) =>
      colour?.(
        path,
        changes.map((one) =>
          one.type === other || isPlain(one) ? '' : escapeInvisible(one.content.slice(1)),
        ),
      ),
    );
    return changes.map((change, index) => {
      const { type, content } = change;
      if (isNote(change)) return <div class="hunk">{content}</div>;
      const pieces = !isPlain(change) && (type === 'del' ? before : after)?.[index];
      return (
        <div class={`line ${type}`}>
          <span class="number">{type === 'normal' ? change.ln1 : type === 'del' && change.ln}</span>
          <span class="number">{type === 'normal' ? change.ln2 : type === 'add' && change.ln}</span>
          <span class="sign">{SIGNS[type]}</span>
          <code>{pieces || <LongText text={content.slice(1)} step={2000} />}</code>
        </div>
      );
    });
  }, [path, changes, colour]);
  return <>{rows}</>;
}

const pathOf = ({ from = '', to = '', deleted }: File): string => (deleted ? from : to);

function noteOf(file: File): string {
  const { from, to, oldMode, newMode } = file;
  if (file.new) return 'new';
  if (file.deleted) return 'deleted';
  if (from !== to) return `renamed from ${from}`;
  return oldMode !== newMode ? `mode ${oldMode} to ${newMode}` : '';
}

const Counts = ({ additions, deletions }: Pick<File, 'additions' | 'deletions'>): VNode => (
  <span class="counts">
    <span class="plus">+{additions.toLocaleString('en')}</span>{' '}
    <span class="minus">−{deletions.toLocaleString('en')}</span>
  </span>
);

function FileDiff({ file, id }: { file: File; id: string }): VNode {
  const path = pathOf(file);
  const hunks = useMemo(
    () =>
      file.chunks.map(({ content, changes }) => ({
        content,
        parts: chunks(changes, LINES_AT_ONCE),
      })),
    [file],
  );
  return (
    <details class="file" id={id} open>
      <summary>
        <span class="path">{escapeInvisible(path)}</span>
        <span class="muted">{escapeInvisible(noteOf(file))}</span>
        <Counts {...file} />
      </summary>
      {hunks.length === 0 && (
        <div class="hunk">No lines to show. It is binary, empty or unchanged.</div>
      )}
      <Rows items={hunks} rowHeight={8 * LINE_HEIGHT}>
        {({ content, parts }) => (
          <div key={content}>
            <div class="hunk">{escapeInvisible(content)}</div>
            {parts.map((changes, index) => (
              <Lazy key={index} height={changes.length * LINE_HEIGHT}>
                {() => <Lines path={path} changes={changes} />}
              </Lazy>
            ))}
          </div>
        )}
      </Rows>
    </details>
  );
}

export function Diff({ text }: { text: string }): VNode {
  const files = useMemo(
    () => parseDiff(text).map((file, index) => ({ file, id: `file-${index}` })),
    [text],
  );
  useEffect(() => {
    // Without it the lines are plain, which is no reason for an error.
    import('./highlight.js').then(
      (loaded) => highlighter.set(loaded.highlight),
      () => {},
    );
  }, []);
  const sum = (side: 'additions' | 'deletions'): number =>
    files.reduce((all, { file }) => all + file[side], 0);
  return (
    <div class="diff">
      <div class="diff-summary">
        <strong>{count(files.length, 'file')}</strong>
        <Counts additions={sum('additions')} deletions={sum('deletions')} />
        {files.length > 2 &&
          files.length <= MAX_LISTED_FILES &&
          files.map(({ file, id }) => (
            <button
              key={id}
              type="button"
              class="chip"
              onClick={() => document.getElementById(id)?.scrollIntoView()}
            >
              {pathOf(file).split('/').at(-1)}
            </button>
          ))}
      </div>
      <Rows items={files} rowHeight={12 * LINE_HEIGHT}>
        {({ file, id }) => <FileDiff key={id} file={file} id={id} />}
      </Rows>
    </div>
  );
}
