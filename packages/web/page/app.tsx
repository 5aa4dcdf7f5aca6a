import type { Failure } from '@jules-kit/core';
import {
  Compass,
  GitMerge,
  Inbox,
  KeyRound,
  Layers,
  type LucideIcon,
  MessagesSquare,
  Plus,
} from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { Link, Route, Switch, useLocation } from 'wouter-preact';
import type { Overview } from '../src/views/overview.js';
import { connection } from './api.js';
import { failureText, paths } from './format.js';
import {
  type Children,
  doneCount,
  Empty,
  Heading,
  Notice,
  Pending,
  Progress,
} from './parts/basics.js';
import { Confirmation } from './parts/dialog.js';
import { Toasts } from './parts/toasts.js';
import { LogScreen } from './screens/log.js';
import { NeedsScreen } from './screens/needs/screen.js';
import { NewTasksScreen } from './screens/new-tasks/screen.js';
import { RunScreen } from './screens/run/screen.js';
import { RunsScreen } from './screens/runs.js';
import { SessionScreen } from './screens/session/screen.js';
import { SessionsScreen } from './screens/sessions.js';
import { LatestTrain } from './screens/train/screen.js';
import { useStore } from './store.js';
import { LIVE_MS, useRead } from './use-read.js';

const SECTIONS: { label: string; href: string; icon: LucideIcon; at: RegExp }[] = [
  { label: 'Needs you', href: '/', icon: Inbox, at: /^\/(?:$|needs)/ },
  { label: 'Runs', href: '/runs', icon: Layers, at: /^\/runs$|^\/run\/[^/]+$/ },
  { label: 'Train', href: '/train', icon: GitMerge, at: /\/train$|\/log\// },
  { label: 'Sessions', href: '/sessions', icon: MessagesSquare, at: /^\/session/ },
  { label: 'New tasks', href: '/new', icon: Plus, at: /^\/new$/ },
];
const RECENT_RUNS = 6;
const OVERVIEW_TIMEOUT_MS = 10_000;

function Sidebar({ overview, path }: { overview?: Overview; path: string }): VNode {
  const { needs = [], runs = [] } = overview ?? {};
  return (
    <nav class="sidebar" aria-label="Main">
      <p class="brand">
        <img src="/assets/icon.svg" alt="" width={22} height={22} />
        jules-kit
      </p>
      {SECTIONS.map(({ label, href, icon: Icon, at }) => (
        <Link
          key={href}
          href={href}
          class="section"
          aria-current={at.test(path) ? 'page' : undefined}
        >
          <Icon />
          {label}
          {href === '/' && needs.length > 0 && <span class="count">{needs.length}</span>}
        </Link>
      ))}
      {runs.length > 0 && (
        <div class="recent">
          <p class="label">Recent runs</p>
          {runs.slice(0, RECENT_RUNS).map((run) => (
            <Link key={run.id} href={paths.run(run.id)}>
              <span class="truncate">{run.label}</span>
              <span class="muted">
                {doneCount(run)}/{run.total}
              </span>
              <Progress run={run} />
            </Link>
          ))}
        </div>
      )}
    </nav>
  );
}

function Boundary({ children }: Children): VNode {
  const [error] = useErrorBoundary();
  return error ? (
    <Notice tone="bad">This screen cannot be shown: {String(error)}</Notice>
  ) : (
    <>{children}</>
  );
}

const Screens = ({ overview, error }: { overview?: Overview; error?: Failure }): VNode => (
  <Switch>
    <Route path={/^\/(?:needs\/(?<id>\w+))?$/}>
      {({ id }) =>
        overview ? <NeedsScreen overview={overview} id={id} /> : <Pending error={error} />
      }
    </Route>
    <Route path="/runs">
      {overview ? <RunsScreen runs={overview.runs} /> : <Pending error={error} />}
    </Route>
    <Route path="/run/:id/log/:name">{({ id, name }) => <LogScreen run={id} name={name} />}</Route>
    <Route path="/run/:id/:view?">
      {({ id, view }) => (
        <RunScreen key={id} id={id} isTrain={view === 'train'} needs={overview?.needs ?? []} />
      )}
    </Route>
    <Route path="/train">
      {overview ? <LatestTrain runs={overview.runs} /> : <Pending error={error} />}
    </Route>
    <Route path="/sessions">
      <SessionsScreen />
    </Route>
    <Route path="/session/:id">
      {({ id }) => <SessionScreen key={id} id={id} needs={overview?.needs ?? []} />}
    </Route>
    <Route path="/new">
      <NewTasksScreen />
    </Route>
    <Route>
      <Heading title="Not found" />
      <Empty icon={Compass} title="There is nothing at this address">
        <Link href="/" class="button">
          See what needs you
        </Link>
      </Empty>
    </Route>
  </Switch>
);

const SignedOut = (): VNode => (
  <main class="alone">
    <h1 class="sr-only">jules-kit</h1>
    <Empty icon={KeyRound} title="This browser is not signed in">
      <p>
        Open the link that <code>jules ui</code> printed in your terminal. This tab then goes on by
        itself.
      </p>
    </Empty>
  </main>
);

export function App(): VNode {
  const { data: overview, error } = useRead(
    'overview',
    {},
    { everyMs: LIVE_MS, timeoutMs: OVERVIEW_TIMEOUT_MS },
  );
  const state = useStore(connection);
  const [path] = useLocation();
  const section = SECTIONS.find(({ at }) => at.test(path))?.label;
  const waiting = overview?.needs.length;
  const screen = path.replace(/^\/needs\/.*/, '/');
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ''}${section ? `${section} · ` : ''}jules-kit`;
  }, [waiting, section]);
  useEffect(() => scrollTo(0, 0), [path]);
  if (state === 'signed-out') return <SignedOut />;
  const problem = overview && (error ?? overview.problem);
  return (
    <div class="shell">
      <Sidebar overview={overview} path={path} />
      <main>
        <div class="banner" role="alert">
          {state === 'lost' ? (
            <Notice>
              The connection is lost, so this may be out of date. It recovers by itself once{' '}
              <code>jules ui</code> answers.
            </Notice>
          ) : (
            problem && <Notice>This may be out of date. {failureText(problem)}</Notice>
          )}
        </div>
        <Boundary key={screen.replace(/\/train$/, '')}>
          <Screens overview={overview} error={error} />
        </Boundary>
      </main>
      <Confirmation />
      <Toasts />
    </div>
  );
}
