import { formsOfSecret, redactValues } from '@jules-kit/core/internal';

// A shorter key is a word such as "ollama", which a model may have reason to write.
const MIN_KEY_LENGTH = 16;

/** How much of the end of `text` could be the start of `key`. */
function overlapOf(text: string, key: string): number {
  let length = Math.min(text.length, key.length - 1);
  while (length > 0 && !text.endsWith(key.slice(0, length))) length -= 1;
  return length;
}

/** The same bytes without the key in any form, even where it is split between chunks. */
export async function* hideKey(
  chunks: AsyncIterable<Buffer>,
  key: string | undefined,
): AsyncGenerator<Buffer> {
  if (!key || key.length < MIN_KEY_LENGTH) return yield* chunks;
  const forms = formsOfSecret(key);
  let held = '';
  for await (const chunk of chunks) {
    // Latin-1 keeps every byte as it is, and a key is ASCII.
    const text = redactValues(held + chunk.toString('latin1'), forms);
    const safe = text.length - Math.max(...forms.map((form) => overlapOf(text, form)));
    held = text.slice(safe);
    yield Buffer.from(text.slice(0, safe), 'latin1');
  }
  yield Buffer.from(held, 'latin1');
}
