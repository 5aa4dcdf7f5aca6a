import { shellQuote } from '@jules-kit/core';
import { execa } from 'execa';
import { styled } from './output.js';
import { JULES_DISPATCH } from './paths.js';

/** Shows and runs commands as a user who has only the given folder and variables. */
export class Shell {
  constructor(
    readonly cwd: string,
    readonly env: Record<string, string | undefined>,
  ) {}

  dispatch(...args: string[]): Promise<void> {
    return this.run(['jules-dispatch', ...args], [process.execPath, JULES_DISPATCH, ...args]);
  }

  /** Runs `jules-dispatch` with `--json`, and shows neither the command nor its output. */
  async read<Value>(...args: string[]): Promise<Value> {
    const options = { cwd: this.cwd, env: this.env, extendEnv: false };
    return JSON.parse(
      (await execa(process.execPath, [JULES_DISPATCH, ...args, '--json'], options)).stdout,
    );
  }

  /** Throws unless the command exits with 0. */
  async run(shown: string[], [file = '', ...args] = shown, cwd = this.cwd): Promise<void> {
    console.log(`\n${styled('cyan', `$ ${shown.map(shellQuote).join(' ')}`)}`);
    // With no terminal on stdin, nothing prompts the person who is watching.
    const stdio = ['ignore', 'inherit', 'inherit'] as const;
    await execa(file, args, { cwd, env: this.env, extendEnv: false, stdio });
  }
}
