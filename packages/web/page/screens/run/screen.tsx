import { Search } from 'lucide-preact';
import type { VNode } from 'preact';
import { Link, useSearch } from 'wouter-preact';
import type { Need } from '../../../src/views/needs.js';
import type { RunTask, RunView } from '../../../src/views/run.js';
import { cost, duration, failureText, paths, tokens } from '../../format.js';
import { useNow, useParam, withParam } from '../../hooks.js';
import { doneCount, Facts, Heading, Notice, Pending, Progress, Tabs } from '../../parts/basics.js';
import { Code } from '../../parts/code.js';
import { STAGE_ORDER, STAGES } from '../../stages.js';
import { LIVE_MS, useRead } from '../../use-read.js';
import { RunBadge } from '../runs.js';
import { Train } from '../train/screen.js';
import { Controls } from './controls.js';
import { Graph } from './graph.js';
import { TaskPanel } from './task-panel.js';
import { TaskList } from './tasks.js';
import { Timeline } from './timeline.js';

function RunFacts({ run }: { run: RunView }): VNode {
  const now = useNow(1000, run.running);
  const tests = run.tests.filter(({ outcome }) => outcome === 'passed' || outcome === 'failed');
  return (
    <Facts
      facts={[
        ['Done', `${doneCount(run).toLocaleString('en')} of ${run.total.toLocaleString('en')}`],
        ['Time', duration(run.durationMs + (run.running ? now - run.readAt : 0))],
        ['Sessions', run.sessionsSpent],
        ['Repairs', run.repairs],
        ['Test runs', tests.length],
        ['Tokens', tokens(run.usage)],
        ['Cost', cost(run.usage)],
      ]}
    />
  );
}

const matches = ({ title, id, detail, prNumber, sessionId }: RunTask, words: string[]): boolean => {
  const text = [title, id, detail, prNumber && `#${prNumber}`, sessionId].join(' ').toLowerCase();
  return words.every((word) => text.includes(word));
};

export function RunScreen({
  id,
  isTrain,
  needs,
}: {
  id: string;
  isTrain: boolean;
  needs: Need[];
}): VNode {
  const { data: run, error } = useRead('run', { run: id }, { everyMs: LIVE_MS });
  const search = useSearch();
  const [view] = useParam('view');
  const [query, setQuery] = useParam('q', true);
  const [stage, setStage] = useParam('stage');
  const [taskKey, setTask] = useParam('task');
  if (!run)
    return (
      <>
        <Heading title="Run" />
        <Pending error={error} />
      </>
    );

  const linkWith = (name: string, value: string): string =>
    `${paths.run(id)}?${withParam(search, name, value)}`.replace(/\?$/, '');
  const words = query.toLowerCase().split(/\s+/);
  const tasks = run.tasks.filter(
    (task) => (!stage || task.stage === stage) && matches(task, words),
  );
  const shown = { run, tasks, linkTo: ({ key }: RunTask) => linkWith('task', key) };
  const task = run.tasks.find(({ key }) => key === taskKey);
  const views = [
    ['', 'Tasks'],
    ['timeline', 'Timeline'],
    ['graph', 'Dependencies'],
  ] as const;
  return (
    <>
      <Heading
        title={run.label}
        above={
          <>
            <Link href="/runs">Runs</Link> / {run.id} ·{' '}
            {run.kind === 'batch'
              ? 'a batch'
              : run.merges
                ? 'merges what passes'
                : 'does not merge'}
          </>
        }
        beside={<RunBadge run={run} />}
      >
        <Controls run={run} />
      </Heading>
      {run.waitingFor && <Notice>{run.waitingFor}</Notice>}
      {run.problems.map((problem) => (
        <Notice key={problem.code} tone={problem.code === 'ABORTED' ? 'quiet' : 'bad'}>
          {failureText(problem)}
          {problem.log && <Code text={problem.log} />}
        </Notice>
      ))}
      <RunFacts run={run} />
      <Progress run={run} />
      <Tabs
        tabs={[
          ...views.map(([name, label]) => ({
            label,
            href: linkWith('view', name),
            isCurrent: !isTrain && view === name,
          })),
          ...(run.kind === 'run'
            ? [{ label: 'Train', href: paths.train(id), isCurrent: isTrain }]
            : []),
        ]}
      />
      {isTrain ? (
        <Train run={run} />
      ) : (
        <>
          <div class="filters">
            <label class="search">
              <Search />
              <input
                type="search"
                aria-label="Search tasks"
                placeholder="Search tasks"
                value={query}
                onInput={({ currentTarget }) => setQuery(currentTarget.value)}
              />
            </label>
            {STAGE_ORDER.filter((one) => run.counts[one] || one === stage).map((one) => (
              <button
                key={one}
                type="button"
                class={`chip ${STAGES[one].tone}`}
                aria-pressed={stage === one}
                onClick={() => setStage(stage === one ? '' : one)}
              >
                <span class="dot" />
                {STAGES[one].label} <span class="muted">{run.counts[one] ?? 0}</span>
              </button>
            ))}
          </div>
          {tasks.length === 0 ? (
            <p class="pending">
              {run.total === 0 ? 'This run has no tasks yet.' : 'No task matches.'}
            </p>
          ) : view === 'timeline' ? (
            <Timeline {...shown} />
          ) : view === 'graph' ? (
            <Graph {...shown} />
          ) : (
            <TaskList {...shown} />
          )}
        </>
      )}
      {task && (
        <TaskPanel
          run={run.id}
          task={task}
          need={needs.find((need) => need.task === task.key)}
          onClose={() => setTask('')}
        />
      )}
    </>
  );
}
