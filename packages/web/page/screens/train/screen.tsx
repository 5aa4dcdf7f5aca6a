import { GitMerge } from 'lucide-preact';
import type { VNode } from 'preact';
import { Link, Redirect } from 'wouter-preact';
import type { RunRow } from '../../../src/views/overview.js';
import type { RunView } from '../../../src/views/run.js';
import type { TestRun, TrainPull } from '../../../src/views/train.js';
import { duration, paths } from '../../format.js';
import { useNow } from '../../hooks.js';
import {
  Ago,
  Badge,
  type Children,
  Empty,
  Heading,
  OutboundLink,
  Pending,
  StageBadge,
} from '../../parts/basics.js';
import { Rows } from '../../parts/lazy.js';
import { Markdown } from '../../parts/markdown.js';
import type { Tone } from '../../stages.js';
import { LIVE_MS, useRead } from '../../use-read.js';
import { Conflicts } from './conflicts.js';

export const OUTCOMES: Record<TestRun['outcome'], { label: string; tone: Tone }> = {
  testing: { label: 'Testing', tone: 'active' },
  passed: { label: 'Passed', tone: 'good' },
  failed: { label: 'Failed', tone: 'bad' },
  cancelled: { label: 'Cancelled', tone: 'quiet' },
};

export function LatestTrain({ runs }: { runs: RunRow[] }): VNode {
  const withTrain = runs.filter(({ kind }) => kind === 'run');
  const latest = withTrain.find(({ running }) => running) ?? withTrain[0];
  if (latest) return <Redirect href={paths.train(latest.id)} replace />;
  return (
    <>
      <Heading title="Train" />
      <Empty icon={GitMerge} title="Nothing has been tested yet">
        <p>
          The pull requests of a run are tested together and merged in order. You can follow that
          here.
        </p>
        <Link href="/new" class="button primary">
          Start new tasks
        </Link>
      </Empty>
    </>
  );
}

const Section = ({
  title,
  total,
  none,
  children,
}: Children & { title: string; total: number; none: string }): VNode => (
  <section class="card" aria-label={title}>
    <h2 class="group">
      {title} <span class="muted">{total}</span>
    </h2>
    {total > 0 ? children : <p class="item muted">{none}</p>}
  </section>
);

function Test({ test, run }: { test: TestRun; run: RunView }): VNode {
  const { pulls, outcome, startedAt, endedAt, log, what } = test;
  const now = useNow(1000, outcome === 'testing');
  const took = (outcome === 'testing' ? now : (endedAt ?? startedAt)) - startedAt;
  return (
    <div class="item test">
      <span>
        <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].label}</Badge>
      </span>
      <span class="batch" title={what}>
        {pulls.length > 0 || what.endsWith('alone') ? <span class="chip base">base</span> : what}
        {pulls.map(({ number, task }) => (
          <Link
            key={number}
            href={paths.train(run.id, task)}
            class="chip"
            title={run.tasks.find(({ key }) => key === task)?.title}
          >
            #{number}
          </Link>
        ))}
      </span>
      <span class="links muted">
        {log && <Link href={paths.log(run.id, log)}>Full log</Link>}
        {took > 0 && <span>{duration(took)}</span>}
      </span>
    </div>
  );
}

const Pulls = ({ pulls, run }: { pulls: TrainPull[]; run: string }): VNode => (
  <Rows items={pulls} rowHeight={38}>
    {({ task, number, url, title, stage, since, detail }) => (
      <div key={task} class="item pull">
        <OutboundLink url={url}>#{number}</OutboundLink>
        <Link href={paths.train(run, task)} class="truncate whole" title={detail}>
          {title}
        </Link>
        <span class="muted">
          {stage === 'merged' ? <Ago at={since} /> : <StageBadge stage={stage} />}
        </span>
      </div>
    )}
  </Rows>
);

export function Train({ run }: { run: RunView }): VNode {
  const { data, error } = useRead('train', { run: run.id }, { everyMs: LIVE_MS });
  if (!data) return <Pending error={error} />;
  const { tests, open, landed, sentBack } = data;
  const testList = (shown: TestRun[]): VNode => (
    <Rows items={shown.toReversed()} rowHeight={42}>
      {(test) => (
        <Test
          key={`${test.startedAt} ${test.pulls.map(({ number }) => number).join()}`}
          test={test}
          run={run}
        />
      )}
    </Rows>
  );
  const [testing, ended] = [
    tests.filter((one) => one.outcome === 'testing'),
    tests.filter((one) => one.outcome !== 'testing'),
  ];
  return (
    <div class="train">
      <div class="stack">
        <Section title="Being tested" total={testing.length} none="No test is running.">
          {testList(testing)}
        </Section>
        <Conflicts run={run.id} open={open} />
        <Section
          title={run.merges ? 'Sent back' : 'Would be sent back'}
          total={sentBack.length}
          none="Nothing has needed a repair."
        >
          <Rows items={sentBack.toReversed()} rowHeight={60}>
            {({ at, title, why, evidence, log }) => (
              <details key={at + why} class="sent-back">
                <summary>
                  <span class="what">
                    <strong class="truncate">{title}</strong>
                    <span class="muted">{why}</span>
                  </span>
                </summary>
                <div class="stack">
                  {evidence && <Markdown text={evidence} />}
                  {log && <Link href={paths.log(run.id, log)}>Full log</Link>}
                </div>
              </details>
            )}
          </Rows>
        </Section>
        <Section title="Earlier test runs" total={ended.length} none="None has ended yet.">
          {testList(ended)}
        </Section>
      </div>
      <div class="stack">
        <Section title="Open pull requests" total={open.length} none="None is open.">
          <Pulls pulls={open} run={run.id} />
        </Section>
        <Section
          title="Landed"
          total={landed.length}
          none={run.merges ? 'Nothing has landed yet.' : 'This run does not merge.'}
        >
          <Pulls pulls={landed.toReversed()} run={run.id} />
        </Section>
      </div>
    </div>
  );
}
