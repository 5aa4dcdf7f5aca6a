import { parseArgs } from 'node:util';
import { KitError, nearest, oneLine } from '@jules-kit/core/internal';
import { type Flag, spellingOf } from './flags.js';

export type Token =
  | { kind: 'word'; index: number; value: string }
  | {
      kind: 'flag';
      index: number;
      typed: string;
      flag: Flag | undefined;
      value: string | undefined;
      inline: boolean;
    };

export function usageError(message: string, suggestion?: string): KitError {
  return new KitError('INVALID_OPTION', message, { suggestion });
}

// "- fix it" and "-5" start with a dash but are plainly not flags.
const DASHED_TEXT = /^-(?:\d|[^=]*\s)/;

export function tokenize(argv: string[], flags: Flag[]): Token[] {
  const named = flags.filter((flag) => !flag.positional);
  const byName = new Map(named.map((flag) => [spellingOf(flag), flag]));
  const options = Object.fromEntries(
    [...byName].map(([name, { type, short }]) => [
      name,
      {
        type: type === 'boolean' ? ('boolean' as const) : ('string' as const),
        ...(short && { short }),
      },
    ]),
  );
  const args = argv.map((word) => (DASHED_TEXT.test(word) ? 'text' : word));
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  return tokens.flatMap((token): Token[] => {
    const { index } = token;
    if (token.kind === 'option-terminator') return [];
    if (token.kind === 'positional') return [{ kind: 'word', index, value: argv[index] ?? '' }];
    const value = token.inlineValue === false ? argv[index + 1] : token.value;
    const inline = token.inlineValue === true;
    return [
      { kind: 'flag', index, typed: token.rawName, flag: byName.get(token.name), value, inline },
    ];
  });
}

function valueOf(flag: Flag, text: string): string | number {
  return flag.type === 'number' && /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text;
}

function flagValue({ typed, value, inline }: Token & { kind: 'flag' }, flag: Flag): unknown {
  if (flag.type === 'boolean') {
    if (value !== undefined) throw usageError(`${typed} is a switch and takes no value.`);
    return flag.default !== true;
  }
  const swallowedFlag =
    !inline && value !== undefined && /^-./.test(value) && !DASHED_TEXT.test(value);
  if (value === undefined || swallowedFlag) {
    throw usageError(
      `${typed} needs a value.`,
      `For a value that starts with a dash, write --${flag.name}=VALUE.`,
    );
  }
  return valueOf(flag, value);
}

function unknownFlag(typed: string, flags: Flag[]): KitError {
  const names = flags.filter((flag) => !flag.positional).map((flag) => `--${spellingOf(flag)}`);
  const similar = typed.startsWith('--') ? nearest(typed, names) : undefined;
  return usageError(
    `Unknown flag ${oneLine(typed, 60)}.`,
    similar
      ? `Did you mean ${similar}?`
      : 'See --help. Put -- before text that starts with a dash.',
  );
}

/** The value of each flag and positional argument that was given. Nothing is guessed or dropped. */
export function parseArguments(argv: string[], flags: Flag[]): Map<Flag, unknown> {
  const values = new Map<Flag, unknown>();
  const lists = new Map<Flag, unknown[]>();
  const add = (flag: Flag, value: unknown): void => {
    if (flag.multiple) {
      const list = lists.get(flag) ?? [];
      list.push(value);
      lists.set(flag, list);
    } else if (values.has(flag) && values.get(flag) !== value) {
      throw usageError(`--${flag.name} is given twice, with different values.`);
    }
    values.set(flag, lists.get(flag) ?? value);
  };

  const positionals = flags.filter((flag) => flag.positional);
  let collecting: Flag | undefined;
  for (const token of tokenize(argv, flags)) {
    if (token.kind === 'flag') {
      if (!token.flag) throw unknownFlag(token.typed, flags);
      add(token.flag, flagValue(token, token.flag));
      collecting = token.flag.variadic ? token.flag : undefined;
      continue;
    }
    const flag = collecting ?? (positionals[0]?.multiple ? positionals[0] : positionals.shift());
    if (!flag) {
      throw usageError(
        `Unexpected argument "${oneLine(token.value, 60)}".`,
        'Put quotes around text that has spaces, or see --help.',
      );
    }
    add(flag, valueOf(flag, token.value));
  }
  return values;
}
