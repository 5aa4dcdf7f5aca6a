import { ArrowLeft, CircleCheck, Keyboard } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Link, useLocation } from 'wouter-preact';
import type { Need, NeedAction } from '../../../src/views/needs.js';
import type { Overview } from '../../../src/views/overview.js';
import { count, paths } from '../../format.js';
import { useBusy } from '../../hooks.js';
import { Ago, Empty, Heading, Pending } from '../../parts/basics.js';
import { Rows } from '../../parts/lazy.js';
import { summaryOf } from '../../parts/markdown.js';
import { FirstVisit, RunList } from '../runs.js';
import { type NeedControls, NeedDetail, Selection } from './detail.js';
import { ACTIONS, BUTTONS, KINDS } from './kinds.js';
import { perform } from './perform.js';
import { ShortcutsDialog, useShortcuts } from './shortcuts.js';

/** When another need takes the place of one, a key or a click that comes this soon was meant for the old one. */
const IGNORE_INPUT_MS = 400;

function Row({
  need,
  isCurrent,
  isSelected,
  onSelect,
}: {
  need: Need;
  isCurrent: boolean;
  isSelected: boolean;
  onSelect: () => void;
}): VNode {
  const { label, icon: Icon, tone } = KINDS[need.kind];
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isCurrent) return;
    row.current?.scrollIntoView({ block: 'nearest' });
    if (document.activeElement?.matches('.need a')) row.current?.querySelector('a')?.focus();
  }, [isCurrent]);
  return (
    <div ref={row} class={`need ${isCurrent ? 'current' : ''}`}>
      <input
        type="checkbox"
        aria-label={`Select ${need.title}`}
        checked={isSelected}
        onChange={onSelect}
      />
      <Link href={paths.need(need.id)} aria-current={isCurrent || undefined}>
        <strong class="truncate">{need.title}</strong>
        <span class="muted">
          <Ago at={need.since} />
        </span>
        <span class="truncate muted summary">
          <span class={`kind ${tone}`}>
            <Icon />
            {label}
          </span>{' '}
          {summaryOf(need.steps?.map(({ title }) => title).join(' · ') || need.message)}
        </span>
      </Link>
    </div>
  );
}

function NoNeeds({ overview }: { overview: Overview }): VNode {
  const { runs, isLoaded, hasSessions, problem } = overview;
  if (!isLoaded) return <Pending error={problem} />;
  if (runs.length === 0 && !hasSessions) return <FirstVisit />;
  const running = runs.filter((run) => run.running);
  return (
    <>
      <Empty icon={CircleCheck} title="Nothing needs you">
        <p>Plans, questions, held pull requests and failures show up here.</p>
        {running.length === 0 && (
          <Link href="/new" class="button">
            Start new tasks
          </Link>
        )}
      </Empty>
      {runs.length > 0 && <RunList runs={running.length > 0 ? running : runs.slice(0, 3)} />}
    </>
  );
}

export function NeedsScreen({ overview, id }: { overview: Overview; id?: string }): VNode {
  const { needs } = overview;
  const [, navigate] = useLocation();
  const [selectedIds, setSelected] = useState<string[]>([]);
  const [showsKeys, setShowsKeys] = useState(false);
  const [isBusy, run] = useBusy();
  const place = useRef({ id: '', index: 0, replacedAt: 0 });

  // The need on the screen stays while others come and go. Once it is gone, the next is shown.
  const indexOf = (wanted?: string): number => needs.findIndex((need) => need.id === wanted);
  const index =
    [indexOf(id), indexOf(place.current.id), Math.min(place.current.index, needs.length - 1)].find(
      (one) => one >= 0,
    ) ?? 0;
  const current = needs[index];
  if (current?.id !== place.current.id) {
    const isReplaced = place.current.id !== '' && indexOf(place.current.id) < 0;
    place.current = { id: current?.id ?? '', index, replacedAt: isReplaced ? Date.now() : 0 };
  }
  place.current.index = index;
  useEffect(() => {
    if (id && overview.isLoaded && id !== current?.id)
      navigate(current ? paths.need(current.id) : '/', { replace: true });
  }, [id, current?.id, overview.isLoaded]);

  const chosen = new Set(selectedIds);
  const selected = needs.filter((need) => chosen.has(need.id));
  const targets = selected.length > 0 ? selected : current ? [current] : [];
  const toggle = (one: string): void =>
    setSelected((ids) =>
      ids.includes(one) ? ids.filter((other) => other !== one) : [...ids, one],
    );
  const toggleAll = (): void =>
    setSelected(selected.length === needs.length ? [] : needs.map((need) => need.id));
  const applyAction = async (action: NeedAction, text?: string): Promise<boolean> => {
    const done = await perform(action, targets, text);
    setSelected((ids) => ids.filter((one) => !done.includes(one)));
    return done.length === targets.filter(({ actions }) => actions.includes(action)).length;
  };
  const controls: NeedControls = {
    isBusy,
    start: (action) => {
      if (Date.now() - place.current.replacedAt > IGNORE_INPUT_MS) run(() => applyAction(action));
    },
    send: (text) => applyAction('message', text),
  };

  const move = (by: number): void => {
    const next = needs[index + by];
    if (next) navigate(paths.need(next.id), { replace: id !== undefined });
  };
  const keys: Record<string, () => unknown> = {
    j: () => move(1),
    k: () => move(-1),
    x: () => current && toggle(current.id),
    '*': toggleAll,
    o: () => current?.sessionId && navigate(paths.session(current.sessionId)),
    r: () => document.querySelector('textarea')?.focus(),
    '?': () => setShowsKeys(true),
    Escape: () => setSelected([]),
    ...Object.fromEntries(
      BUTTONS.map((action) => [ACTIONS[action].key, () => controls.start(action)]),
    ),
  };
  useShortcuts(keys);

  if (!current)
    return (
      <>
        <Heading title="Needs you" />
        <NoNeeds overview={overview} />
      </>
    );
  return (
    <div class={`needs ${selected.length > 0 ? 'selecting' : id ? 'reading' : ''}`}>
      <div class="need-list">
        <Heading title="Needs you">
          <button
            type="button"
            class="icon wide-only"
            aria-label="Keyboard shortcuts"
            onClick={() => setShowsKeys(true)}
          >
            <Keyboard />
          </button>
        </Heading>
        <label class="all muted">
          <input
            type="checkbox"
            aria-label="Select all"
            checked={selected.length === needs.length}
            indeterminate={selected.length > 0 && selected.length < needs.length}
            onChange={toggleAll}
          />
          {count(needs.length, 'item')}, oldest first
        </label>
        <Rows items={needs} rowHeight={61} keep={index}>
          {(need) => (
            <Row
              key={need.id}
              need={need}
              isCurrent={need === current}
              isSelected={chosen.has(need.id)}
              onSelect={() => toggle(need.id)}
            />
          )}
        </Rows>
      </div>
      <div class="need-detail">
        {selected.length > 0 && <Selection needs={selected} controls={controls} />}
        {selected.length === 0 && (
          <>
            <Link href="/" class="back">
              <ArrowLeft />
              Needs you
            </Link>
            <NeedDetail key={current.id} need={current} controls={controls} />
          </>
        )}
        {selected.length > 0 && (
          <div class="aside">
            <NeedDetail key={current.id} need={{ ...current, actions: [] }} controls={controls} />
          </div>
        )}
      </div>
      {showsKeys && <ShortcutsDialog onClose={() => setShowsKeys(false)} />}
    </div>
  );
}
