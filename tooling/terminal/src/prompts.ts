import { Writable } from 'node:stream';
import type { Prompt } from '@clack/core';
import { KitError, oneLine } from '@jules-kit/core/internal';
import type { Context } from './context.js';
import { style } from './style.js';

type Clack = typeof import('@clack/core');

interface Asking {
  output: Writable;
  signal: AbortSignal;
  render: () => string;
}

/** How one kind of prompt reads keys and looks. */
interface Kind<Value, Input extends Prompt<Value>> {
  create: (clack: Clack, asking: Asking) => Input;
  lines: (input: Input) => string[];
  answer: (input: Input) => string;
  cursor: string;
}

export interface AskOptions {
  /** What the question is about. It stays above the question while other output scrolls. */
  about?: string;
}

const CARET = '█';
const CHOSEN = '●';
const TYPING_PAUSE_MS = 1500;

const optionText = (label: string, isChosen: boolean): string =>
  isChosen ? `${style.green(CHOSEN)} ${label}` : style.dim(`○ ${label}`);

const withCaret = (text: string, at: number): string => text.slice(0, at) + CARET + text.slice(at);

/** Clack reads the keys. The frame is drawn in the live area, so that a table there goes on. */
async function ask<Value, Input extends Prompt<Value>>(
  { out, signal }: Context,
  question: string,
  { about }: AskOptions,
  kind: Kind<Value, Input>,
): Promise<Value> {
  const [clack, area] = await Promise.all([import('@clack/core'), out.questionArea()]);
  const cancelled = new KitError('ABORTED', 'Cancelled.');
  if (signal.aborted) throw cancelled;
  const close = new AbortController();
  const input: Input = kind.create(clack, {
    output: new Writable({ write: (_chunk, _encoding, done) => done() }),
    signal: close.signal,
    render: () => {
      if (signal.aborted) return '';
      const lines = kind.lines(input).map((line) => `   ${line}`);
      const text = [`${style.cyan('◆')}  ${question}`, ...lines].join('\n');
      area.show({ about, text, cursor: kind.cursor });
      return '';
    },
  });
  // A withdrawn prompt takes the keys until the typing pauses, or a "y" would answer the next one.
  let typing: NodeJS.Timeout | undefined;
  const withdraw = (): void => {
    area.close();
    if (!typing) close.abort();
  };
  input.on('key', () => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      typing = undefined;
      if (signal.aborted) withdraw();
    }, TYPING_PAUSE_MS);
  });
  signal.addEventListener('abort', withdraw);
  const value = await input.prompt();
  signal.removeEventListener('abort', withdraw);
  clearTimeout(typing);

  const isAnswered = !clack.isCancel(value) && !signal.aborted;
  const answer = `${style.green('◇')}  ${question} ${style.dim(kind.answer(input))}`;
  area.close(isAnswered ? answer : undefined);
  if (isAnswered) return value as Value;
  // While a prompt reads keys, Ctrl-C is a key and no signal. It must still stop the whole command.
  if (clack.isCancel(value) && !close.signal.aborted) process.emit('SIGINT');
  throw cancelled;
}

// Check `context.interactive` before calling any of these, and ask one question at a time.

export function confirm(
  context: Context,
  question: string,
  options: AskOptions = {},
): Promise<boolean> {
  return ask(context, question, options, {
    create: (clack, asking) =>
      new clack.ConfirmPrompt({ ...asking, active: 'Yes', inactive: 'No', initialValue: false }),
    lines: ({ value }) => [`${optionText('Yes', value === true)} / ${optionText('No', !value)}`],
    answer: ({ value }) => (value ? 'Yes' : 'No'),
    cursor: CHOSEN,
  });
}

export function askText(
  context: Context,
  question: string,
  defaultValue = '',
  options: AskOptions = {},
): Promise<string> {
  return ask(context, question, options, {
    create: (clack, asking) => new clack.TextPrompt({ ...asking, defaultValue }),
    lines: ({ userInput, cursor }) => [
      userInput ? withCaret(userInput, cursor) : CARET + style.dim(defaultValue),
    ],
    answer: ({ value = '' }) => value,
    cursor: CARET,
  });
}

/** Resolves to the key of the chosen label. */
export function askChoice<Value extends string>(
  context: Context,
  question: string,
  labels: Record<Value, string>,
  options: AskOptions = {},
): Promise<Value> {
  const choices = (Object.keys(labels) as Value[]).map((value) => ({ value }));
  return ask(context, question, options, {
    create: (clack, asking) => new clack.SelectPrompt({ ...asking, options: choices }),
    lines: ({ cursor }) =>
      choices.map(({ value }, index) => optionText(oneLine(labels[value]), index === cursor)),
    answer: ({ value }) => (value ? labels[value] : ''),
    cursor: CHOSEN,
  });
}

export function askSecret(context: Context, question: string): Promise<string> {
  return ask(
    context,
    question,
    {},
    {
      create: (clack, asking) => new clack.PasswordPrompt({ ...asking, mask: '▪' }),
      lines: ({ masked, cursor }) => [withCaret(masked, cursor)],
      answer: ({ masked }) => masked,
      cursor: CARET,
    },
  );
}
