import { headerSecret } from '@jules-kit/core/internal';
import { describeOrigin, type Layer, type Setting } from '@jules-kit/services/internal';
import type { Context } from '../context.js';
import { askSecret } from '../prompts.js';

const MAX_KEY_BYTES = 4096;

export interface KeyRequest {
  question: string;
  from: 'terminal' | 'stdin' | 'fallback';
  /** Taken when none is given. */
  fallback: Setting | undefined;
}

/** A key without an `origin` was typed or piped. */
export type FoundKey = Pick<Setting, 'value'> & Partial<Setting>;

/** The first of `names` that a layer sets. */
export function keyIn(layer: Layer | undefined, ...names: string[]): Setting | undefined {
  const [found] = names.flatMap((name) => {
    const value = layer?.values[name]?.trim();
    return layer && value ? { name, value, origin: layer.origin, path: layer.path } : [];
  });
  return found;
}

export async function readKey(
  context: Context,
  { question, from, fallback }: KeyRequest,
): Promise<FoundKey | undefined> {
  const hint = fallback ? ` (Enter for the one in ${describeOrigin(fallback)})` : '';
  let given = '';
  if (from === 'terminal') given = await askSecret(context, question + hint);
  if (from === 'stdin' && !process.stdin.isTTY) given = await context.readStdin(MAX_KEY_BYTES);
  const key = given.trim() ? { value: given } : fallback;
  if (!key) return undefined;
  const value = headerSecret(key.value, 'The API key');
  context.out.hide(value);
  return { ...key, value };
}
