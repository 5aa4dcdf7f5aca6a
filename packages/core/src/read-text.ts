import { createReadStream } from 'node:fs';
import { invalid, isKitError, KitError, messageOf, systemCodeOf } from './errors.js';
import { formatBytes, LIMITS } from './limits.js';

/** Reads a stream as UTF-8, without a byte-order mark. `name` is what errors call it. */
export async function readText(
  stream: AsyncIterable<Uint8Array | string>,
  name: string,
  maxBytes: number = LIMITS.textInputBytes,
): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    size += bytes.length;
    if (size > maxBytes) throw invalid(`${name} is over the limit of ${formatBytes(maxBytes)}.`);
    chunks.push(bytes);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw invalid(`${name} is not UTF-8 text.`, 'Save it with the UTF-8 encoding.');
  }
}

/** Reads a user's text file. A missing one is a `VALIDATION` error with the reason `ENOENT`. */
export async function readTextFile(path: string, maxBytes?: number): Promise<string> {
  try {
    return await readText(createReadStream(path), path, maxBytes);
  } catch (error) {
    if (isKitError(error)) throw error;
    const reason = systemCodeOf(error);
    const why = reason === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new KitError('VALIDATION', `Cannot read ${path}: ${why}.`, { reason });
  }
}

export async function readOptionalTextFile(path: string): Promise<string | undefined> {
  try {
    return await readTextFile(path);
  } catch (error) {
    // A folder of that name, such as a Python environment called .env, is not the file.
    const absent = ['ENOENT', 'ENOTDIR', 'EISDIR'];
    if (isKitError(error) && absent.includes(error.reason ?? '')) return undefined;
    throw error;
  }
}
