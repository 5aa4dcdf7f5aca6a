import { join } from 'node:path';
import { type Clock, digest, repositoryKey } from '@jules-kit/core/internal';
import { Journal } from '@jules-kit/dispatch';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import type { GitHub } from '@jules-kit/pr';
import * as z from 'zod';
import { hold } from '../plan/holds.js';
import type { Hold } from './types.js';

const FailureSchema = z.object({
  message: z.string(),
  with: z.array(z.number()).optional(),
  test: z
    .object({
      command: z.string(),
      exitCode: z.number(),
      log: z.string(),
      logFile: z.string().optional(),
      passesAlone: z.boolean().optional(),
      checkoutFailed: z.literal(true).optional(),
    })
    .optional(),
});

/** The merge of one pull request, and the trees of the base around it as they were planned. */
const MergeSchema = z.object({ number: z.number(), before: z.string(), after: z.string() });

export type PlannedMerge = z.infer<typeof MergeSchema>;

/**
 * `lockPath` is the path of the lock for one branch's landings. Their records are stored next to it.
 */
export function landingPlace(
  stateDir: string,
  { serverUrl }: GitHub,
  { repository }: HostedRepository,
  branch: string,
): { branchKey: string; lockPath: string } {
  const branchKey = digest(serverUrl, repositoryKey(repository), branch);
  return { branchKey, lockPath: join(stateDir, 'landings', branchKey) };
}

/** What earlier landings on one branch found, on this machine. */
export class LandingRecords {
  /** By number and fingerprint, so that a push that changes nothing does not clear one. */
  readonly #failures: Journal<z.infer<typeof FailureSchema> | false>;
  readonly #readyHeads: Journal<string>;
  readonly #merges: Journal<PlannedMerge[]>;

  constructor(path: string, clock: Clock) {
    this.#failures = new Journal(`${path}-failures.jsonl`, FailureSchema.or(z.literal(false)), {
      clock,
    });
    this.#readyHeads = new Journal(`${path}-ready.jsonl`, z.string(), { clock });
    this.#merges = new Journal(`${path}-unfinished.jsonl`, z.array(MergeSchema), { clock });
  }

  /** The merges that were begun since the base last passed. Not all of them need have been made. */
  get unfinishedMerges(): PlannedMerge[] {
    return this.#merges.get('latest') ?? [];
  }

  /** Called before the first of several merges, so that a kill among them is known afterwards. */
  async beginMerges(merges: PlannedMerge[]): Promise<void> {
    const earlier = this.unfinishedMerges.filter(({ number }) =>
      merges.every((merge) => merge.number !== number),
    );
    this.#merges.set('latest', [...earlier, ...merges]);
    await this.#merges.flush();
  }

  finishMerges(): void {
    if (this.unfinishedMerges.length > 0) this.#merges.set('latest', []);
  }

  failureOf(number: number, fingerprint: string): Hold | undefined {
    const key = `${number}/${fingerprint}`;
    const failure = this.#failures.get(key);
    if (!failure) return undefined;
    this.#failures.renew(key);
    const { message, ...details } = failure;
    return hold('tests_fail', `${message} (remembered from an earlier run)`, details);
  }

  /** With no `failure`, the change has passed. */
  setTested(number: number, fingerprint: string, failure?: Hold): void {
    const key = `${number}/${fingerprint}`;
    const value = failure ? FailureSchema.parse(failure) : false;
    const known = this.#failures.get(key) ?? false;
    if (JSON.stringify(known) !== JSON.stringify(value)) this.#failures.set(key, value);
  }

  /** The head at which a pull request was last reported as ready. */
  readyHead(number: number): string | undefined {
    return this.#readyHeads.get(String(number)) || undefined;
  }

  setReadyHead(number: number, head: string | undefined): void {
    if (this.readyHead(number) !== head) this.#readyHeads.set(String(number), head ?? '');
  }
}
