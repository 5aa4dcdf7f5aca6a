import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { Deadline, formatBytes, KitError, onAbort } from '@jules-kit/core/internal';
import { gitEnvironment } from '../plumbing/environment.js';
import { gitFailure } from '../plumbing/failure.js';
import { type Confine, type PreparedCheckout, WORK_LIMITS } from './types.js';

export interface ConfinedCheckout {
  folder: string;
  checkout: PreparedCheckout;
  confine: Confine;
  signal?: AbortSignal | undefined;
}

// A filter that the agent has set up may never end.
const TIMEOUT_MS = 300_000;
const MAX_ERROR_BYTES = 1024 ** 2;

async function readAtMost(stream: Readable, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new KitError('TOO_LARGE', `git printed more than ${formatBytes(maxBytes)}.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Runs a program on the checkout, inside the sandbox, and resolves to what it prints. */
export async function runConfined(
  { folder, checkout, confine, signal }: ConfinedCheckout,
  argv: string[],
  input: string | Buffer = '',
): Promise<Buffer> {
  const place = {
    GIT_DIR: join(folder, '.git'),
    GIT_WORK_TREE: folder,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(checkout.objects),
  };
  const env = Object.entries(gitEnvironment({ env: place }, {})).map(([name, value = '']) => [
    name,
    value,
  ]);
  const child = await confine(argv, Object.fromEntries(env));
  const deadline = new Deadline(TIMEOUT_MS, signal);
  onAbort(deadline.signal, () => child.kill());
  try {
    child.stdin.on('error', () => {}).end(input);
    const [stdout, stderr, exitCode] = await Promise.all([
      readAtMost(child.stdout, WORK_LIMITS.packBytes),
      readAtMost(child.stderr, MAX_ERROR_BYTES),
      child.exited,
    ]);
    signal?.throwIfAborted();
    if (exitCode === 0) return stdout;
    throw gitFailure(argv.slice(1), deadline.passed ? 'it did not end in time' : stderr.toString());
  } catch (error) {
    child.kill();
    throw error;
  } finally {
    deadline.clear();
  }
}
