import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Deadline, KitError, onAbort, oneLine } from '@jules-kit/core/internal';
import type { RunFolders, Sandbox } from '@jules-kit/sandbox';

const PROBE_MS = 60_000;

/** One run's view of the machine. */
export interface Place {
  sandbox: Sandbox;
  folders: RunFolders;
  signal: AbortSignal;
}

interface Streams {
  input?: Iterable<string> | AsyncIterable<Buffer>;
  /** Takes what it prints, and gives the result. */
  read?: (output: Readable) => Promise<string>;
}

/**
 * Runs a program such as tar inside the sandbox, where no link in a checkout can reach other files.
 */
export async function runTool(
  { sandbox, folders, signal }: Place,
  argv: string[],
  { input = [], read = text }: Streams = {},
): Promise<string> {
  signal.throwIfAborted();
  const child = await sandbox.start({ argv, folders, env: { LC_ALL: 'C' }, network: false });
  const stopListening = onAbort(signal, () => child.kill());
  try {
    const [output, errors, exitCode] = await Promise.all([
      read(child.stdout),
      text(child.stderr),
      child.exited,
      // A program may stop reading early, and its exit code says whether that is a fault.
      pipeline(input, child.stdin).catch(() => {}),
    ]);
    signal.throwIfAborted();
    if (exitCode === 0) return output;
    throw new KitError('SANDBOX_FAILED', `${argv[0]} failed: ${oneLine(errors, 300)}`);
  } finally {
    stopListening();
    child.kill();
    await child.exited;
  }
}

/** Packages are built for one version of Node or Python, and a version manager can switch it. */
export async function runtimeOf(place: Place, install: string): Promise<string> {
  const python = /\bpython[\d.]*(?= -m)/.exec(install)?.[0] ?? 'python3';
  const programs = [
    ...(/\b(?:p?npm|yarn)\b/.test(install) ? ['node'] : []),
    ...(/\b(?:pip3?|venv)\b/.test(install) ? [python] : []),
  ];
  const script = programs.map((name) => `${name} --version 2>&1 | head -c 200`).join('; ');
  // The checkout may tell a version manager what to run.
  const deadline = new Deadline(PROBE_MS, place.signal);
  return runTool({ ...place, signal: deadline.signal }, ['/bin/sh', '-c', script]).finally(() =>
    deadline.clear(),
  );
}
