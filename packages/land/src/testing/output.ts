import { logExcerpt, printable, redact } from '@jules-kit/core/internal';
import { RunOutput } from '@jules-kit/endpoint-runner/internal';
import { hideCredentials } from '../gate/credentials.js';

const withoutSecrets = (log: string, secrets: Iterable<string>): string =>
  hideCredentials(redact(printable(log), secrets));

/** The first failure and the summary of any log, without secrets. */
export function safeExcerpt(log: string, secrets: Iterable<string>): string {
  return hideCredentials(logExcerpt(redact(printable(log), secrets)));
}

export class TestOutput extends RunOutput {
  /** What the command printed, without the runner's own lines and without secrets. */
  text(tail: string, secrets: Iterable<string>): string {
    return withoutSecrets(this.printed(tail), secrets);
  }
}
