import MarkdownIt, { type Token } from 'markdown-it';
import { type ComponentChild, Fragment, h, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { webUrl } from '../format.js';
import { OutboundLink } from './basics.js';
import { Code } from './code.js';

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });
// File names such as main.py would be taken for hosts.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

const MAX_PARSED = 50_000;
const TAGS = new Set('p ul ol li blockquote em strong s table thead tbody tr th td'.split(' '));

const linkTo = (url: unknown, children: ComponentChild): ComponentChild =>
  webUrl(String(url)) ? <OutboundLink url={String(url)}>{children}</OutboundLink> : children;

function element(token: Token, children: ComponentChild[]): ComponentChild {
  const { tag, hidden } = token;
  if (tag === 'a') return linkTo(token.attrGet('href'), children);
  // A heading element would break the page's own outline.
  if (/^h\d$/.test(tag)) return <p class="subject">{children}</p>;
  if (hidden || !TAGS.has(tag)) return h(Fragment, null, children);
  return h(tag, tag === 'ol' ? { start: token.attrGet('start') ?? 1 } : null, children);
}

function leaf(token: Token): ComponentChild {
  const { type, content } = token;
  if (type === 'inline') return nodesOf(token.children ?? []);
  if (type === 'fence' || type === 'code_block') return <Code text={content} />;
  if (type === 'code_inline') return <code>{content}</code>;
  if (type === 'softbreak' || type === 'hardbreak') return <br />;
  if (type === 'hr') return <hr />;
  // Loading it would tell its host whatever the agent put in the address.
  if (type === 'image') return linkTo(token.attrGet('src'), `[image: ${content}]`);
  return content;
}

function nodesOf(tokens: Token[]): ComponentChild[] {
  const open: { token: Token; outer: ComponentChild[] }[] = [];
  let nodes: ComponentChild[] = [];
  for (const token of tokens) {
    const closed = token.nesting < 0 && open.pop();
    if (closed) {
      closed.outer.push(element(closed.token, nodes));
      nodes = closed.outer;
    } else if (token.nesting > 0) {
      open.push({ token, outer: nodes });
      nodes = [];
    } else nodes.push(leaf(token));
  }
  return nodes;
}

/** For untrusted text. It builds only allow-listed elements, and never parses HTML. */
export function Markdown({ text }: { text: string }): VNode {
  const nodes = useMemo(
    () => (text.length > MAX_PARSED ? <Code text={text} /> : nodesOf(parser.parse(text, {}))),
    [text],
  );
  return <div class="prose">{nodes}</div>;
}

export const Steps = ({ steps }: { steps: { title: string; description?: string }[] }): VNode => (
  <ol class="steps">
    {steps.map(({ title, description }, index) => (
      <li key={index}>
        <Markdown text={title} />
        {description && (
          <div class="muted">
            <Markdown text={description} />
          </div>
        )}
      </li>
    ))}
  </ol>
);

const MAX_SUMMARY = 300;

/** The start of a text without its markup, for one line of a list. */
export const summaryOf = (text: string): string =>
  (parser.parseInline(text.slice(0, MAX_SUMMARY), {})[0]?.children ?? [])
    .map(({ type, content }) => (type.endsWith('break') ? ' ' : content))
    .join('');
