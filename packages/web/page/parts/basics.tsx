import type { Failure } from '@jules-kit/core';
import { CircleAlert, ExternalLink, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { Link } from 'wouter-preact';
import type { RunRow, Stage } from '../../src/views/overview.js';
import { isLost } from '../api.js';
import { ago, failureText, webUrl } from '../format.js';
import { useNow } from '../hooks.js';
import { DONE, STAGE_ORDER, STAGES, type Tone } from '../stages.js';

export type Children = { children?: ComponentChildren };

export const Badge = ({ tone, children }: Children & { tone: Tone }): VNode => (
  <span class={`badge ${tone}`}>{children}</span>
);

export const StageBadge = ({ stage }: { stage: Stage }): VNode => (
  <Badge tone={STAGES[stage].tone}>{STAGES[stage].label}</Badge>
);

export function Ago({ at }: { at: number }): VNode | null {
  const now = useNow(20_000);
  if (!at) return null;
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {ago(now - at)}
    </time>
  );
}

export const OutboundLink = ({
  url,
  children,
  ...rest
}: Children & { url?: string; class?: string }): VNode => (
  <a {...rest} href={webUrl(url)} target="_blank" rel="noreferrer">
    {children}
  </a>
);

export const PullButton = ({ url, children }: Children & { url?: string }): VNode => (
  <OutboundLink url={url} class="button">
    {children}
    <ExternalLink />
  </OutboundLink>
);

export const Notice = ({ tone = 'attention', children }: Children & { tone?: Tone }): VNode => (
  <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
    <CircleAlert />
    <div>{children}</div>
  </div>
);

export const FailureNotice = ({ error }: { error: Failure }): VNode => (
  <Notice tone="bad">{failureText(error)}</Notice>
);

/** In place of data that has not come. A lost connection is said once, above all screens. */
export const Pending = ({ error }: { error?: Failure }): VNode =>
  error && !isLost(error) ? <FailureNotice error={error} /> : <p class="pending">Loading…</p>;

export const Empty = ({
  icon: Icon,
  title,
  children,
}: Children & { icon: LucideIcon; title: string }): VNode => (
  <div class="empty">
    <Icon />
    <h2>{title}</h2>
    {children}
  </div>
);

export const Heading = ({
  title,
  above,
  beside,
  children,
}: Children & { title: string; above?: ComponentChildren; beside?: ComponentChildren }): VNode => (
  <header class="heading">
    <div>
      {above && <p class="crumbs">{above}</p>}
      <div class="title">
        <h1>{title}</h1>
        {beside}
      </div>
    </div>
    {children && <div class="buttons">{children}</div>}
  </header>
);

export const Facts = ({ facts }: { facts: [string, ComponentChildren][] }): VNode => (
  <dl class="facts">
    {facts.map(([name, value]) => (
      <div key={name}>
        <dt>{name}</dt>
        <dd class={value === 'Not reported' ? 'muted' : undefined}>{value}</dd>
      </div>
    ))}
  </dl>
);

export const Tabs = ({
  tabs,
}: {
  tabs: { label: string; href: string; isCurrent: boolean }[];
}): VNode => (
  <nav class="tabs" aria-label="Views">
    {tabs.map(({ label, href, isCurrent }) => (
      <Link key={href} href={href} aria-current={isCurrent ? 'page' : undefined}>
        {label}
      </Link>
    ))}
  </nav>
);

export const doneCount = ({ counts }: RunRow): number =>
  DONE.reduce((sum, stage) => sum + (counts[stage] ?? 0), 0);

export const Progress = ({ run }: { run: RunRow }): VNode => (
  <div class="progress" role="img" aria-label={`${doneCount(run)} of ${run.total} done`}>
    {[...new Set([...DONE, ...STAGE_ORDER])].map(
      (stage) =>
        run.counts[stage] && (
          <span key={stage} class={STAGES[stage].tone} style={{ flexGrow: run.counts[stage] }} />
        ),
    )}
  </div>
);
