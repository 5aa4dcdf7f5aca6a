import { redact, toFailure } from '@jules-kit/core/internal';
import { exitCodeFor } from '@jules-kit/terminal';

/** `warn`: dispatching works, but something else may not, or not as the user expects. */
export interface Check {
  name: string;
  status: 'pass' | 'warn' | 'fail';
  message: string;
  fix?: string | undefined;
  exitCode?: number;
}

/** A problem that a probe returns, which gives a warning. */
export type Concern = Required<Pick<Check, 'message' | 'fix'>>;

/** Runs one probe. A string passes, a concern warns, and an error gets the status `onError`. */
export async function check(
  name: string,
  probe: () => Promise<string | Concern>,
  { onError = 'fail', fix }: { onError?: 'warn' | 'fail'; fix: string },
): Promise<Check> {
  try {
    const found = await probe();
    if (typeof found === 'string') return { name, status: 'pass', message: found };
    return { name, status: 'warn', ...found };
  } catch (error) {
    const failure = toFailure(error);
    return {
      name,
      status: onError,
      message: redact(failure.message),
      fix: failure.suggestion ?? fix,
      exitCode: exitCodeFor(failure),
    };
  }
}
