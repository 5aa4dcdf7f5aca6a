import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../format.js';

const SHOWN_AT_ONCE = 50_000;
const INVISIBLE =
  // oxlint-disable-next-line no-control-regex
  /[\u0000-\u0008\u000b\u000c\u000e-\u001f\u200b\u202a-\u202e\u2066-\u2069]|\r(?!$)/gm;

/** Shows control and bidirectional characters, which could disguise what code does. */
export const escapeInvisible = (text: string): string =>
  text.replace(
    INVISIBLE,
    (one) => `<U+${one.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`,
  );

/** A text of any length, a part at a time. */
export function LongText({ text, step = SHOWN_AT_ONCE }: { text: string; step?: number }): VNode {
  const [shown, setShown] = useState(step);
  const rest = text.length - shown;
  return (
    <>
      {escapeInvisible(text.slice(0, shown))}
      {rest > 0 && (
        <button type="button" class="more" onClick={() => setShown(shown + SHOWN_AT_ONCE)}>
          Show more ({count(rest, 'character')} left)
        </button>
      )}
    </>
  );
}

export const Code = ({ text }: { text: string }): VNode => (
  <pre class="code" tabIndex={0}>
    <LongText text={text.trimEnd()} />
  </pre>
);
