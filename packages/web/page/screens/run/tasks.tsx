import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import type { RunTask, RunView } from '../../../src/views/run.js';
import { cost, count, paths } from '../../format.js';
import { OutboundLink } from '../../parts/basics.js';
import { Rows } from '../../parts/lazy.js';
import { summaryOf } from '../../parts/markdown.js';
import { STAGE_ORDER, STAGES } from '../../stages.js';

export interface ShownTasks {
  run: RunView;
  /** Those that the filters let through. */
  tasks: RunTask[];
  linkTo(this: void, task: RunTask): string;
}

const effortOf = ({ attempts, repairs, usage }: RunTask): string =>
  [
    attempts > 1 && count(attempts, 'attempt'),
    repairs > 0 && count(repairs, 'repair'),
    usage?.costUsd !== undefined && cost(usage),
  ]
    .filter(Boolean)
    .join(' · ');

export const TaskList = ({ tasks, linkTo }: ShownTasks): VNode => (
  <div class="card">
    {STAGE_ORDER.map((stage) => {
      const own = tasks.filter((task) => task.stage === stage);
      const { label, tone } = STAGES[stage];
      return (
        own.length > 0 && (
          <section key={stage} aria-label={label}>
            <h2 class={`group ${tone}`}>
              <span class="dot" />
              {label} <span class="muted">{own.length}</span>
            </h2>
            <Rows items={own} rowHeight={38}>
              {(task) => (
                <div key={task.key} class="item task">
                  <Link href={linkTo(task)} class="truncate whole">
                    {task.title}
                  </Link>
                  <span class="truncate muted detail">{summaryOf(task.detail)}</span>
                  <span class="links muted">
                    <span class="wide-only">{effortOf(task)}</span>
                    {task.prUrl && <OutboundLink url={task.prUrl}>#{task.prNumber}</OutboundLink>}
                    {task.sessionId && <Link href={paths.session(task.sessionId)}>Session</Link>}
                  </span>
                </div>
              )}
            </Rows>
          </section>
        )
      );
    })}
  </div>
);
