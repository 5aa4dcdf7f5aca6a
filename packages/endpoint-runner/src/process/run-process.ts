import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants as os } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { KitError } from '@jules-kit/core';
import { killGroup } from './kill.js';
import type { ScratchFolder } from './scratch-folder.js';

export interface Launch {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** The program is bubblewrap, which reports on descriptor 3 whether the command ever ran. */
  reportsStatus?: boolean;
}

interface ProcessOptions {
  scratch: ScratchFolder;
  signal: AbortSignal;
  onOutput: (chunk: Buffer) => Promise<void>;
}

interface Pipe {
  reader: Readable;
  writer: number;
  closeWriter(): void;
}

/** How long the output may stay open and silent after the last process that we can find. */
const DRAIN_MS = 1000;

/** Node's pipes are sockets, and on Linux `echo > /dev/stderr` cannot open a socket. */
async function openPipe(folder: string): Promise<Pipe> {
  const path = join(folder, 'output');
  await promisify(execFile)('mkfifo', ['-m', '600', path]);
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY);
  let open = true;
  const closeWriter = (): void => {
    if (open) closeSync(writer);
    open = false;
  };
  return { reader: new Socket({ fd, readable: true, writable: false }), writer, closeWriter };
}

/** Passes output on. The returned function waits for the rest, once nothing should be writing. */
function relay(
  reader: Readable,
  onOutput: ProcessOptions['onOutput'],
  onError: () => void,
): () => Promise<void> {
  let delivering = false;
  let abandoned = false;
  const done = (async (): Promise<void> => {
    for await (const chunk of reader) {
      delivering = true;
      await onOutput(chunk);
      delivering = false;
    }
  })();
  done.catch(onError);
  return async () => {
    const timer = setInterval(() => {
      if (delivering) return;
      abandoned = true;
      reader.destroy();
    }, DRAIN_MS);
    try {
      await done;
    } catch (error) {
      if (!abandoned) throw error;
    } finally {
      clearInterval(timer);
    }
  };
}

/** Runs a process until it exits or the signal aborts, and then ends all that it started. */
export async function runProcess(
  launch: Launch,
  { scratch, signal, onOutput }: ProcessOptions,
): Promise<number> {
  signal.throwIfAborted();
  const pipe = process.platform === 'linux' ? await openPipe(scratch.path) : undefined;
  const output = pipe?.writer ?? 'pipe';
  const isWindows = process.platform === 'win32';
  try {
    const child = spawn(launch.file, launch.args, {
      cwd: launch.cwd,
      env: { ...launch.env, ...scratch.marker },
      stdio: ['ignore', output, output, launch.reportsStatus ? 'pipe' : 'ignore'],
      // A session of its own: one group to kill, and no way to our terminal.
      detached: !isWindows,
      windowsHide: true,
      windowsVerbatimArguments: true,
    });
    const kill = (): void => {
      if (child.pid !== undefined) killGroup(child.pid);
    };
    const drains = [pipe?.reader, child.stdout, child.stderr].flatMap((reader) =>
      reader ? [relay(reader, onOutput, kill)] : [],
    );
    const status =
      child.stdio[3] instanceof Readable ? text(child.stdio[3]).catch(() => '') : undefined;
    signal.addEventListener('abort', kill);
    if (signal.aborted) kill();
    await once(child, 'exit').finally(() => signal.removeEventListener('abort', kill));
    // Windows has no groups, and may already have given the id to another process.
    if (!isWindows) kill();
    // In the sandbox, the kernel ends them with the namespace.
    if (!launch.reportsStatus) await scratch.killProcesses();
    pipe?.closeWriter();
    await Promise.all(drains.map((drain) => drain()));
    if (child.signalCode) return 128 + os.signals[child.signalCode];
    if (status && !(await status).includes('"exit-code"')) {
      throw new KitError('SANDBOX_FAILED', 'The sandbox could not be set up.');
    }
    return child.exitCode ?? 1;
  } finally {
    pipe?.closeWriter();
    pipe?.reader.destroy();
  }
}
