import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  /** Exit codes besides 0 that are an answer and not a failure. */
  allow?: number[];
}

/** Runs git in a bare repository, apart from the user's own configuration. */
export async function runGit(
  directory: string,
  args: string[],
  { input, env, allow = [] }: GitOptions = {},
): Promise<{ code: number; stdout: Buffer }> {
  const child = spawn('git', args, {
    cwd: directory,
    env: {
      PATH: process.env.PATH,
      GIT_DIR: '.',
      GIT_CONFIG_NOSYSTEM: '1',
      HOME: directory,
      ...env,
    },
  });
  // Git may exit without reading its input; its exit code tells the story.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr] = await Promise.all([
    buffer(child.stdout),
    buffer(child.stderr),
    once(child, 'close'),
  ]);
  const code = child.exitCode ?? 128;
  if (code !== 0 && !allow.includes(code)) {
    throw new Error(`git ${args.join(' ')} failed: ${stderr.toString().trim()}`);
  }
  return { code, stdout };
}
