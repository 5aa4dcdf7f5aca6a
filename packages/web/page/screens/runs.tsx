import { Sparkles } from 'lucide-preact';
import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import type { RunRow } from '../../src/views/overview.js';
import { paths } from '../format.js';
import { Ago, Badge, doneCount, Empty, Heading, Progress } from '../parts/basics.js';
import { Rows } from '../parts/lazy.js';
import { ENDED, STAGE_ORDER, STAGES } from '../stages.js';

export const FirstVisit = (): VNode => (
  <Empty icon={Sparkles} title="No runs yet">
    <p>
      Give your agent a prompt or a checklist. Each task gets a session and a pull request, and you
      decide what is merged.
    </p>
    <Link href="/new" class="button primary">
      Start new tasks
    </Link>
    <p>
      Runs that you start with <code>jules-dispatch run</code> or over MCP show up here too.
    </p>
  </Empty>
);

/** How many tasks have neither ended nor been held back. */
export const openCount = ({ total, counts }: RunRow): number =>
  ENDED.reduce((left, stage) => left - (counts[stage] ?? 0), total - (counts.held ?? 0));

export function RunBadge({ run }: { run: RunRow }): VNode {
  const { running, total, kind, counts } = run;
  if (running || (kind === 'batch' && counts.running)) return <Badge tone="active">Running</Badge>;
  if (doneCount(run) === total) return <Badge tone="good">Done</Badge>;
  const hasEnded = kind === 'batch' || (openCount(run) === 0 && !counts.cancelled);
  return <Badge tone="quiet">{hasEnded ? 'Ended' : 'Stopped'}</Badge>;
}

const summaryOf = ({ counts }: RunRow): string =>
  STAGE_ORDER.flatMap((stage) =>
    counts[stage] ? `${counts[stage]} ${STAGES[stage].label.toLowerCase()}` : [],
  ).join(' · ');

export const RunList = ({ runs }: { runs: RunRow[] }): VNode => (
  <div class="card">
    <Rows items={runs} rowHeight={61}>
      {(run) => (
        <Link key={run.id} href={paths.run(run.id)} class="item run-item">
          <span class="what">
            <strong class="truncate">{run.label}</strong>
            <span class="truncate muted">{summaryOf(run)}</span>
          </span>
          <Progress run={run} />
          <span>
            <RunBadge run={run} />
          </span>
          <span class="muted when">
            <Ago at={run.updatedAt} />
          </span>
        </Link>
      )}
    </Rows>
  </div>
);

export const RunsScreen = ({ runs }: { runs: RunRow[] }): VNode => (
  <>
    <Heading title="Runs" />
    {runs.length > 0 ? <RunList runs={runs} /> : <FirstVisit />}
  </>
);
