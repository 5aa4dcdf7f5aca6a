import { FileDiff } from 'lucide-preact';
import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import type { Need } from '../../../src/views/needs.js';
import type { SessionView } from '../../../src/views/session.js';
import { runAction } from '../../api.js';
import { cost, paths, tokens } from '../../format.js';
import { useBusy, useParam } from '../../hooks.js';
import {
  Ago,
  Empty,
  Facts,
  FailureNotice,
  Heading,
  Notice,
  Pending,
  PullButton,
  Tabs,
} from '../../parts/basics.js';
import { confirm } from '../../parts/dialog.js';
import { Diff } from '../../parts/diff.js';
import { MessageBox } from '../../parts/message-box.js';
import { showResult } from '../../parts/toasts.js';
import { useRead } from '../../use-read.js';
import { SessionBadge } from '../sessions.js';
import { Conversation, useConversation } from './conversation.js';

const hasEnded = ({ status, archived }: SessionView): boolean =>
  archived || ['completed', 'failed', 'cancelled'].includes(status);

function Changes({ session }: { session: SessionView }): VNode {
  const { sessionId, status, updateTime } = session;
  const version = status === 'running' ? status : updateTime;
  const { data, error } = useRead('patch', { sessionId }, { version });
  if (!data) return <Pending error={error} />;
  if (data.diff) return <Diff text={data.diff} />;
  return (
    <Empty icon={FileDiff} title={hasEnded(session) ? 'It changed nothing' : 'No changes yet'}>
      {!hasEnded(session) && <p>The diff shows up when the agent ends its turn.</p>}
    </Empty>
  );
}

export function SessionScreen({ id: sessionId, needs }: { id: string; needs: Need[] }): VNode {
  const { data: session, error } = useRead(
    'session',
    { sessionId },
    { everyMs: ({ pauseMs }) => pauseMs },
  );
  const entries = useConversation(sessionId, session?.pauseMs);
  const [view] = useParam('view');
  const [isBusy, start] = useBusy();
  if (!session)
    return (
      <>
        <Heading title="Session" />
        <Pending error={error} />
      </>
    );

  const { title = sessionId, run, repo, status, prUrl, usage, attention, createTime } = session;
  const hold = needs.find((need) => need.sessionId === sessionId && need.kind === 'hold');
  const approve = async (): Promise<unknown> =>
    showResult(await runAction('session', { sessionId, action: 'approve' }), 'Approved the plan.');
  const cancel = async (): Promise<void> => {
    const body = <p>The agent stops, and its work is kept.</p>;
    if (
      await confirm({
        title: 'Cancel this session?',
        body,
        verb: 'Yes, cancel',
        isDestructive: true,
      })
    )
      showResult(
        await runAction('session', { sessionId, action: 'cancel' }),
        'Cancelled the session.',
      );
  };
  const send = async (text: string): Promise<boolean> =>
    showResult(await runAction('session', { sessionId, action: 'message', text }), 'Sent.');
  const isQuestion = status === 'awaiting_user_feedback';
  return (
    <div class="session">
      <div class="pinned">
        <Heading
          title={title}
          above={
            <>
              {run ? (
                <Link href={paths.task(run.id, run.task)}>{run.label}</Link>
              ) : (
                <Link href="/sessions">Sessions</Link>
              )}{' '}
              / {sessionId}
            </>
          }
          beside={<SessionBadge session={session} />}
        >
          {status === 'awaiting_plan' && (
            <button type="button" class="primary" disabled={isBusy} onClick={() => start(approve)}>
              Approve plan
            </button>
          )}
          {hold && (
            <Link href={paths.need(hold.id)} class="button primary">
              Review the hold
            </Link>
          )}
          {prUrl && <PullButton url={prUrl}>Open pull request</PullButton>}
          {!hasEnded(session) && (
            <button type="button" disabled={isBusy} onClick={() => start(cancel)}>
              Cancel
            </button>
          )}
        </Heading>
        <Tabs
          tabs={[
            { label: 'Conversation', href: paths.session(sessionId), isCurrent: !view },
            {
              label: 'Changes',
              href: `${paths.session(sessionId)}?view=changes`,
              isCurrent: view === 'changes',
            },
          ]}
        />
      </div>
      <Facts
        facts={[
          ['Repository', repo ?? 'None'],
          ['Started', <Ago at={Date.parse(createTime ?? '')} />],
          ['Model requests', usage?.requests ?? 'Not reported'],
          ['Tokens', tokens(usage)],
          ['Cost', cost(usage)],
        ]}
      />
      <div class="stack">
        {error && !error.recoverable && <FailureNotice error={error} />}
        {attention && <Notice>{attention}</Notice>}
        {view === 'changes' ? (
          <Changes session={session} />
        ) : (
          <>
            <Conversation entries={entries} />
            <MessageBox
              name={sessionId}
              label={isQuestion ? 'Your answer' : 'Message the agent'}
              verb="Send"
              isPrimary={isQuestion}
              send={send}
            />
          </>
        )}
      </div>
    </div>
  );
}
