import { expect } from 'vitest';
import { expectOrderlyEnd } from './world.js';

const TEXT = expect.stringMatching(/\w/);

/** Each binary's stream and shape for an error under `--json`. */
const ERROR_JSON = {
  jules: (exitCode) => ({ stderr: [{ error: TEXT, code: exitCode, reason: TEXT }] }),
  'jules-merge': () => ({ stdout: [{ success: false, error: { code: TEXT, message: TEXT } }] }),
  'jules-dispatch': () => ({ stdout: [{ error: { code: TEXT, message: TEXT } }] }),
};

/** One indented value, or one a line. Anything else throws. */
export function jsonValues(text = '') {
  const parts = text.split(/\n(?=[[{])/).filter(Boolean);
  return parts.map((part) => JSON.parse(part));
}

function describe({ exitCode, stdout = '', stderr }) {
  return `exit code ${exitCode}\nstdout: ${stdout.slice(-1500)}\nstderr: ${stderr.slice(-1500)}`;
}

/** Adds what the process printed to a failed expectation. */
export function about(run, check) {
  try {
    expectOrderlyEnd(run);
    check();
  } catch (error) {
    throw new Error(`${error.message}\n${describe(run)}`, { cause: error });
  }
}

export function expectRightResult(job, world, run) {
  about(run, () => {
    expect(run.exitCode).toBe(job.exitCode ?? 0);
    expect(jsonValues(run.stdout).at(-1)).toMatchObject(job.result);
    if (job.writes) expect(job.writes(world)).toBe(1);
  });
}

/** An error in the binary's shape, or a whole report, that matches `cause`. */
export function expectClearFailure(job, world, run, { cause, exitCodes = [1] }) {
  about(run, () => {
    expect([...exitCodes, ...(job.failsWith ?? [])]).toContain(run.exitCode);
    expect(run.stdout + run.stderr).toMatch(cause);
    if (job.writes) expect(job.writes(world)).toBeLessThanOrEqual(1);
    const stdout = jsonValues(run.stdout).slice(-1);
    const isReport = stdout.length > 0 && !stdout[0].error;
    if (isReport) return;
    const [binary] = job.line.split(' ');
    const stderr = jsonValues(run.stderr.replace(/^Warning: .*\n?/gm, ''));
    expect({ stdout, stderr }).toMatchObject(ERROR_JSON[binary](run.exitCode));
  });
}
