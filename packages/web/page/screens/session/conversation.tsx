import { Terminal } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Entry } from '../../../src/views/session.js';
import { read } from '../../api.js';
import { clock, count } from '../../format.js';
import { Badge, Notice } from '../../parts/basics.js';
import { Code } from '../../parts/code.js';
import { Markdown, Steps } from '../../parts/markdown.js';
import { poll } from '../../use-read.js';

const SHOWN_AT_ONCE = 200;
const SHORT_OUTPUT = 600;
const NEAR_END_PX = 160;

/** All that a session has said and done. Each read asks only for what is new. */
export function useConversation(sessionId: string, pauseMs: number | undefined): Entry[] {
  const [entries, setEntries] = useState<Entry[]>([]);
  const since = useRef<string>();
  useEffect(() => {
    if (pauseMs === undefined) return undefined;
    return poll(async (signal) => {
      const { result } = await read('activities', { sessionId, since: since.current }, { signal });
      if (signal.aborted) return undefined;
      if (!result?.success) return Math.max(pauseMs, 1000);
      const { data } = result;
      since.current = data.since;
      if (data.entries.length > 0)
        setEntries((known) => [
          ...new Map([...known, ...data.entries].map((one) => [one.id, one])).values(),
        ]);
      return data.hasMore ? 0 : pauseMs;
    });
  }, [sessionId, pauseMs]);
  return entries;
}

function Command({ command, output, exitCode }: Entry & { kind: 'command' }): VNode {
  const [isOpen, setOpen] = useState(Boolean(exitCode) || output.length < SHORT_OUTPUT);
  return (
    <details
      class="command"
      open={isOpen}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <Terminal />
        <code class={isOpen ? undefined : 'truncate'}>{command}</code>
        {Boolean(exitCode) && <Badge tone="bad">Exit {exitCode}</Badge>}
      </summary>
      {isOpen && output.trim() && <Code text={output} />}
    </details>
  );
}

function Item({ entry }: { entry: Entry }): VNode {
  if (entry.kind === 'command') return <Command {...entry} />;
  if (entry.kind === 'note')
    return (
      <p class="note muted">
        <span class="dot" />
        {entry.text}
      </p>
    );
  if (entry.kind === 'failure') return <Notice tone="bad">{entry.text}</Notice>;
  const speaker =
    entry.id === 'prompt'
      ? 'Prompt'
      : { user: 'Message', agent: 'Agent', plan: 'Plan' }[entry.kind];
  return (
    <div class={`said ${entry.kind}`}>
      <p class="speaker">
        <strong>{speaker}</strong> <span class="muted">{clock(entry.at)}</span>
      </p>
      {entry.kind === 'plan' ? <Steps steps={entry.steps} /> : <Markdown text={entry.text} />}
    </div>
  );
}

export function Conversation({ entries }: { entries: Entry[] }): VNode {
  const [earlier, setEarlier] = useState(0);
  const hidden = Math.max(0, entries.length - SHOWN_AT_ONCE - earlier);
  const page = document.documentElement;
  // Read before the new entries are drawn. Someone who has scrolled up stays there.
  const isAtEnd = page.scrollHeight - scrollY - innerHeight < NEAR_END_PX;
  useLayoutEffect(() => {
    if (isAtEnd) scrollTo(0, page.scrollHeight);
  }, [entries.length]);
  return (
    <div class="conversation" role="log" aria-label="Conversation">
      {hidden > 0 && (
        <button type="button" onClick={() => setEarlier(earlier + SHOWN_AT_ONCE)}>
          Show earlier ({count(hidden, 'entry', 'entries')})
        </button>
      )}
      {entries.slice(hidden).map((entry) => (
        <Item key={entry.id} entry={entry} />
      ))}
    </div>
  );
}
