import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import type { RunTask } from '../../../src/views/run.js';
import type { TestRun } from '../../../src/views/train.js';
import { duration } from '../../format.js';
import { useNow } from '../../hooks.js';
import { Rows } from '../../parts/lazy.js';
import { ENDED, STAGES, type Tone } from '../../stages.js';
import { OUTCOMES } from '../train/screen.js';
import type { ShownTasks } from './tasks.js';

interface Span {
  from: number;
  to: number;
  tone: Tone;
  label: string;
}

const LEGEND = [
  'queued',
  'running',
  'waiting',
  'landing',
  'repairing',
  'merged',
  'failed',
] as const;
const TICKS = [0, 0.25, 0.5, 0.75, 1];

function spansOf({ states }: RunTask, end: number): Span[] {
  return states.map(([state, from], index) => ({
    ...STAGES[state],
    from,
    to: ENDED.includes(state) ? from : (states[index + 1]?.[1] ?? end),
  }));
}

/** Test runs that overlap get a row each. */
function testRows(tests: TestRun[], end: number): Span[][] {
  const rows: Span[][] = [];
  for (const { startedAt: from, endedAt, outcome, what: label } of tests) {
    const to = endedAt ?? (outcome === 'testing' ? end : from);
    const span = { from, to, label, tone: OUTCOMES[outcome].tone };
    const free = rows.find((row) => (row.at(-1)?.to ?? 0) <= from);
    if (free) free.push(span);
    else rows.push([span]);
  }
  return rows;
}

export function Timeline({ run, tasks, linkTo }: ShownTasks): VNode {
  const now = useNow(1000, run.running);
  const end = run.running ? now : run.updatedAt;
  const length = Math.max(1000, end - run.startedAt);
  const percent = (ms: number): string => `${(100 * Math.max(0, ms)) / length}%`;
  const track = (spans: Span[]): VNode => (
    <div
      class="track"
      role="img"
      aria-label={spans.map(({ label }) => label).join(', ') || 'Not started'}
    >
      {spans.map(({ from, to, tone, label }, index) => (
        <span
          key={index}
          class={`${tone} ${from === to ? 'moment' : ''}`}
          title={from === to ? label : `${label}: ${duration(to - from)}`}
          style={{
            left: percent(from - run.startedAt),
            width: from === to ? undefined : percent(to - from),
          }}
        />
      ))}
    </div>
  );
  return (
    <div class="card timeline">
      <div class="lane axis muted">
        <span />
        <div>
          {TICKS.map((part) => (
            <span key={part}>{duration(part * length)}</span>
          ))}
        </div>
      </div>
      {testRows(run.tests, end).map((spans, index) => (
        <div key={index} class="lane tests">
          <strong>{index === 0 && 'Test runs'}</strong>
          {track(spans)}
        </div>
      ))}
      <Rows items={tasks} rowHeight={28}>
        {(task) => (
          <div key={task.key} class="lane">
            <Link href={linkTo(task)} class="truncate">
              {task.title}
            </Link>
            {track(spansOf(task, end))}
          </div>
        )}
      </Rows>
      <p class="legend muted">
        {LEGEND.map((stage) => (
          <span key={stage} class={STAGES[stage].tone}>
            <span class="dot" />
            {STAGES[stage].label}
          </span>
        ))}
      </p>
    </div>
  );
}
