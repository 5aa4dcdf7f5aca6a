import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync } from 'node:fs';
import { constants } from 'node:os';
import { isAbsolute } from 'node:path';
import { PassThrough, pipeline, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { invalid, KitError, messageOf, oneLine } from '@jules-kit/core/internal';
import { requireMounts } from '../paths.js';
import type { ProcessRequest, SandboxProcess } from '../types.js';
import { openFifo } from './fifo.js';
import { killGroup, killMarked, MARKER, markOf } from './kill.js';

const READY_FD = 3;
/** The descriptor of the first of `Confinement.stdio`. */
export const FIRST_EXTRA_FD = 4;

/** What goes around a process to confine it. */
export interface Confinement {
  /** The program and arguments that come before the process's own. */
  argv: string[];
  stdio: ('pipe' | 'ipc' | 'ignore')[];
  /** Shell commands that run inside first. They close the descriptors that they use. */
  prelude: string;
  /** Called at the spawn. The returned function waits for all that is inside, and cleans up. */
  attach(child: ChildProcess): () => Promise<void>;
}

interface Launch {
  /** The environment of the outermost program. */
  env: Record<string, string>;
  confinement?: Confinement;
}

export function checkRequest({ argv, folders, env = {}, mounts }: ProcessRequest): void {
  if (!argv[0]) throw invalid('There is no program to start.');
  if ([...argv, ...Object.entries(env).flat()].some((word) => word?.includes('\0'))) {
    throw invalid('An argument or a variable holds a NUL character.');
  }
  const { checkout, home, temp, readOnly } = folders;
  for (const folder of [checkout, home, temp, readOnly]) {
    if (!isAbsolute(folder) || !existsSync(folder)) {
      throw invalid(`A process needs folders that exist, by absolute paths, and got "${folder}".`);
    }
  }
  requireMounts(mounts);
}

/** The shell reports that the set-up worked, and then becomes the program. */
function wrap({ argv, batch }: ProcessRequest, confinement: Confinement | undefined): string[] {
  const script = [
    confinement?.prelude ?? '',
    `echo >&${READY_FD} || exit`,
    `exec "$@" ${READY_FD}>&-${batch ? ' </dev/null 2>&1' : ''}`,
  ];
  return [...(confinement?.argv ?? []), '/bin/sh', '-c', script.join('\n'), 'sh', ...argv];
}

/** Node discards what nobody reads when a process exits, which may be before `start` returns. */
function buffered(source: Readable | null): Readable {
  return pipeline(source ?? Readable.from([]), new PassThrough(), () => {});
}

/** Whether a stream emits any data before it closes. */
function emitsData(stream: Readable): Promise<boolean> {
  return new Promise((resolve) => {
    stream.on('data', () => resolve(true)).on('close', () => resolve(false));
    stream.on('error', () => resolve(false));
  });
}

function failed(reason: string): KitError {
  return new KitError('SANDBOX_FAILED', `The sandbox could not be set up. ${reason}`.trim());
}

/** Starts a process in a session of its own, and ends all that it started once it has exited. */
export async function startProcess(
  request: ProcessRequest,
  { env, confinement }: Launch,
): Promise<SandboxProcess> {
  const { folders, batch } = request;
  const isWindows = process.platform === 'win32';
  const fifo = batch && process.platform === 'linux' ? await openFifo(folders.readOnly) : undefined;
  const [file = '', ...args] = isWindows ? request.argv : wrap(request, confinement);
  const mark = `${markOf(folders)}-${randomUUID()}`;
  const startedAt = Date.now();
  let child: ChildProcess;
  try {
    child = spawn(file, args, {
      cwd: folders.checkout,
      env: { ...env, [MARKER]: mark },
      stdio: [
        'pipe',
        fifo?.writer ?? 'pipe',
        'pipe',
        isWindows ? 'ignore' : 'pipe',
        ...(confinement?.stdio ?? []),
      ],
      // A session of its own: one group to kill, and no way to our terminal.
      detached: !isWindows,
      windowsHide: true,
      windowsVerbatimArguments: /(?:^|\\)cmd\.exe$/i.test(file),
    });
    await once(child, 'spawn');
  } catch (error) {
    fifo?.reader.destroy();
    throw failed(messageOf(error));
  } finally {
    if (fifo) closeSync(fifo.writer);
  }

  const finish = confinement?.attach(child) ?? ((): Promise<void> => killMarked(mark, startedAt));
  const stdin = child.stdin ?? new PassThrough();
  // Writing to a process that has ended must not end us. `exited` tells the caller.
  stdin.on('error', () => {});
  if (batch) stdin.end();
  const [stdout, stderr] = [buffered(fifo?.reader ?? child.stdout), buffered(child.stderr)];
  let running = true;
  const kill = (): void => {
    if (running && child.pid !== undefined) killGroup(child.pid);
  };
  const exited = (async (): Promise<number> => {
    await new Promise((resolve) => child.once('exit', resolve));
    // Windows has no groups, and may already have given the id to another process.
    if (!isWindows) kill();
    running = false;
    await finish();
    return child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1);
  })();

  const ready = child.stdio[READY_FD];
  if (ready instanceof Readable && !(await emitsData(ready))) {
    await exited;
    stdout.destroy();
    throw failed(oneLine(await text(stderr), 300));
  }
  return { stdin, stdout, stderr, exited, kill };
}
