import { MessagesSquare } from 'lucide-preact';
import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import type { ListedSession } from '../../src/state/sessions.js';
import { paths } from '../format.js';
import { Ago, Badge, Empty, Heading, Pending } from '../parts/basics.js';
import { summaryOf } from '../parts/markdown.js';
import type { Tone } from '../stages.js';
import { LIVE_MS, useRead } from '../use-read.js';

const STATUSES: Record<ListedSession['status'], [string, Tone]> = {
  running: ['Working', 'active'],
  awaiting_plan: ['Plan waits', 'attention'],
  awaiting_user_feedback: ['Question waits', 'attention'],
  paused: ['Paused', 'quiet'],
  completed: ['Completed', 'good'],
  failed: ['Failed', 'bad'],
  cancelled: ['Cancelled', 'quiet'],
  error: ['Cannot be read', 'bad'],
};

export function SessionBadge({ session }: { session: ListedSession }): VNode {
  const [label, tone] = session.queued ? (['Queued', 'quiet'] as const) : STATUSES[session.status];
  return <Badge tone={tone}>{label}</Badge>;
}

export function SessionsScreen(): VNode {
  const { data, error } = useRead('sessions', {}, { everyMs: LIVE_MS });
  return (
    <>
      <Heading
        title="Sessions"
        beside={data?.sessions.length === 100 && <span class="muted">The newest 100</span>}
      />
      {!data?.isLoaded ? (
        <Pending error={error} />
      ) : data.sessions.length === 0 ? (
        <Empty icon={MessagesSquare} title="No sessions yet">
          <p>A session is one agent at work on one task.</p>
          <Link href="/new" class="button primary">
            Start new tasks
          </Link>
        </Empty>
      ) : (
        <div class="card">
          {data.sessions.map((session) => (
            <Link
              key={session.sessionId}
              href={paths.session(session.sessionId)}
              class="item session-item"
            >
              <span class="what">
                <strong class="truncate">{session.title ?? session.sessionId}</strong>
                <span class="truncate muted">
                  {[session.repo, session.status !== 'completed' && summaryOf(session.lastActivity)]
                    .filter(Boolean)
                    .join(' · ')}
                </span>
              </span>
              <span>
                <SessionBadge session={session} />
              </span>
              <span class="muted when">
                <Ago at={Date.parse(session.updateTime ?? '')} />
              </span>
            </Link>
          ))}
        </div>
      )}
    </>
  );
}
