import { ScrollText } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Link } from 'wouter-preact';
import type { Need, NeedAction } from '../../../src/views/needs.js';
import { count, paths } from '../../format.js';
import { Ago, Badge, Notice, OutboundLink, Pending } from '../../parts/basics.js';
import { Code } from '../../parts/code.js';
import { Diff } from '../../parts/diff.js';
import { Markdown, Steps } from '../../parts/markdown.js';
import { MessageBox } from '../../parts/message-box.js';
import { useStore } from '../../store.js';
import { useRead } from '../../use-read.js';
import { ACTIONS, BUTTONS, KINDS } from './kinds.js';
import { headMoves, shownHeads } from './perform.js';

export interface NeedControls {
  isBusy: boolean;
  start(this: void, action: NeedAction): void;
  send(this: void, text: string): Promise<boolean>;
}

function Buttons({ needs, controls }: { needs: Need[]; controls: NeedControls }): VNode {
  return (
    <div class="buttons">
      {BUTTONS.map((action) => {
        const fitting = needs.filter(({ actions }) => actions.includes(action));
        const isPrimary =
          action === 'approve' ||
          action === 'resume' ||
          (action === 'retry' && needs.every(({ kind }) => kind === 'failure'));
        const { label, key } = ACTIONS[action];
        return (
          fitting.length > 0 && (
            <button
              key={action}
              type="button"
              class={isPrimary ? 'primary' : undefined}
              disabled={controls.isBusy}
              aria-keyshortcuts={key}
              onClick={() => controls.start(action)}
            >
              {label}
              {needs.length > 1 && ` ${fitting.length}`}
              <kbd aria-hidden>{key}</kbd>
            </button>
          )
        );
      })}
    </div>
  );
}

function PullEvidence({ need, pull }: { need: Need; pull: NonNullable<Need['pull']> }): VNode {
  const { data, error } = useRead(
    'pull',
    { repo: pull.repo, number: pull.number },
    { version: useStore(headMoves) },
  );
  useEffect(() => {
    if (data) shownHeads.set(need.id, data.head);
  }, [data]);
  // With one finding in one file, the message and the diff say it all.
  const findings = data && data.findings.length + data.files.length > 2 ? data.findings : [];
  const recorded = need.evidence && !data?.findings.length && <Markdown text={need.evidence} />;
  return (
    <>
      {recorded}
      {findings.map(({ key, message, lines }) => (
        <div key={key} class="finding">
          <p>It {message}.</p>
          {lines && lines.length > 0 && <Code text={lines.join('\n')} />}
        </div>
      ))}
      {data?.diffIsCut && (
        <Notice>
          This is only the start of the diff of {count(data.files.length, 'file')}.{' '}
          <OutboundLink url={pull.url}>See all of it</OutboundLink> before you approve.
        </Notice>
      )}
      {data ? <Diff text={data.diff} /> : <Pending error={error} />}
    </>
  );
}

function Prompt({ sessionId }: { sessionId: string }): VNode | null {
  const { data } = useRead('prompt', { sessionId });
  if (!data?.text) return null;
  return (
    <div class="said user">
      <p class="speaker">
        <strong>Its prompt</strong>
      </p>
      <Markdown text={data.text} />
    </div>
  );
}

export function NeedDetail({ need, controls }: { need: Need; controls: NeedControls }): VNode {
  const { id, kind, title, message, steps, evidence, log, run, task, sessionId, pull, actions } =
    need;
  const { label, tone, ask, verb } = KINDS[kind];
  return (
    <article class="stack" aria-label={title}>
      <header>
        <div class="title">
          <h2>{title}</h2>
          <Badge tone={tone}>{label}</Badge>
        </div>
        <p class="meta">
          <Ago at={need.since} />
          {run && (
            <Link href={task ? paths.task(run.id, task) : paths.run(run.id)}>
              {task ? 'History' : 'Run'}
            </Link>
          )}
          {sessionId && <Link href={paths.session(sessionId)}>Session</Link>}
          {pull && (
            <OutboundLink url={pull.url}>
              {pull.repo}#{pull.number}
            </OutboundLink>
          )}
        </p>
      </header>
      {steps && steps.length > 0 ? (
        <Steps steps={steps} />
      ) : (
        <div class={`callout ${tone}`}>
          {kind === 'question' ? <Markdown text={message} /> : <p class="lines">{message}</p>}
        </div>
      )}
      {kind !== 'question' && <Buttons needs={[need]} controls={controls} />}
      {actions.includes('message') && (
        <MessageBox
          name={id}
          label={ask}
          verb={verb}
          isPrimary={kind === 'question'}
          send={controls.send}
        />
      )}
      {kind === 'question' && <Buttons needs={[need]} controls={controls} />}
      {run?.isIdle && kind !== 'stopped' && kind !== 'failure' && (
        <p class="muted">
          No process is at work on its run. Resume the run afterwards, so that the work lands.
        </p>
      )}
      {kind === 'hold' && pull ? (
        <PullEvidence need={need} pull={pull} />
      ) : (
        evidence && <Markdown text={evidence} />
      )}
      {log && run && (
        <p>
          <Link href={paths.log(run.id, log)} class="button">
            <ScrollText />
            Full test log
          </Link>
        </p>
      )}
      {sessionId && kind !== 'hold' && <Prompt sessionId={sessionId} />}
    </article>
  );
}

export function Selection({ needs, controls }: { needs: Need[]; controls: NeedControls }): VNode {
  const recipients = needs.filter(({ actions }) => actions.includes('message')).length;
  return (
    <section class="selection stack" aria-label="Selection">
      <h2>{needs.length} selected</h2>
      <Buttons needs={needs} controls={controls} />
      {recipients > 0 && (
        <MessageBox
          name="selection"
          label={`One note for ${count(recipients, 'session')}`}
          verb="Send"
          send={controls.send}
        />
      )}
    </section>
  );
}
