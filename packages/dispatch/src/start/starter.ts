import { attempt, type Failure, isKitError, KitError, toFailure } from '@jules-kit/core/internal';
import { type JulesClient, type SessionTask, sessionUrl } from '@jules-kit/jules-client';
import type { Ledger } from '../ledger/ledger.js';
import type { Performed, Receipt } from '../ledger/once.js';
import { type RulesReader, rulesText, SentAdditions, withAddition } from './prompt-rules.js';
import { QuotaGate } from './quota-gate.js';

/** `queued`: not sent, for now. `unknown`: sent, and the next start with its key finds out. */
export type StartOutcome =
  | { status: 'dispatched'; sessionId: string; sessionUrl: string; reused: boolean }
  | { status: 'queued' | 'failed' | 'unknown'; error: Failure };

export interface StartOptions {
  signal?: AbortSignal | undefined;
}

const HELD_BACK = ['QUOTA_REFUSED', 'RATE_LIMITED', 'MAX_RUNNING'];

const receiptOf = ({ id, url }: Receipt): Receipt => ({ id, url });

function stopsEveryTask(error: KitError): boolean {
  if (error.code !== 'AUTH_FAILED') return ['AUTH_MISSING', 'LEDGER_FAILED'].includes(error.code);
  return error.reason !== 'REPOSITORY_REFUSED';
}

function dispatched({ receipt, reused }: Performed): StartOutcome {
  return { status: 'dispatched', sessionId: receipt.id, sessionUrl: sessionUrl(receipt), reused };
}

/** Starts one session for each key, however often it is asked, within the quota. */
export class TaskStarter {
  readonly #sent: SentAdditions;

  constructor(
    private readonly client: JulesClient,
    private readonly ledger: Ledger,
    readonly gate: QuotaGate = new QuotaGate(client.clock),
    private readonly readRules?: RulesReader,
  ) {
    this.#sent = new SentAdditions(ledger);
  }

  /** `addition` follows the prompt. Only refused credentials, a failing ledger and an abort are thrown. */
  async start(
    key: string,
    task: SessionTask,
    { signal, addition = '' }: StartOptions & { addition?: string } = {},
  ): Promise<StartOutcome> {
    const { client, gate } = this;
    const { once } = this.ledger;
    const claims = { signal, isClaimed: (id: string) => once.isClaimed(id) };
    let hasSlot = once.isInDoubt(key);
    if (hasSlot) gate.reserve();
    let obstacle: Failure | undefined;
    const refuseAt = (found: Failure | undefined): void => {
      obstacle = found;
      if (found) throw KitError.from(found);
    };

    const send = async (
      recordIntent: () => Promise<void>,
      requestId: () => string,
    ): Promise<Receipt> => {
      if (!hasSlot) refuseAt(gate.obstacle);
      const refusedAt = once.refusedAt(key);
      const made = refusedAt !== undefined && (await recover(refusedAt));
      if (made) return made;
      const { source: repo, branch } = task;
      const rules = repo && (await this.#rulesOf(repo, branch, signal));
      const added = [addition, rules && rulesText(rules)].filter(Boolean).join('\n\n');
      const beforeSend = async (): Promise<void> => {
        if (!hasSlot) refuseAt(await gate.enter());
        hasSlot = true;
        refuseAt(await gate.paced(recordIntent, signal));
        await this.#sent.set(key, added);
      };
      return receiptOf(
        await client.startSession(withAddition(task, added), { ...claims, beforeSend, requestId }),
      );
    };
    const recover = async (sentAt: number, sentWith?: string): Promise<Receipt | undefined> => {
      const sent = withAddition(task, this.#sent.get(key) ?? addition);
      const session = await client.recoverSession(sent, sentAt, { ...claims, sentWith });
      return session && receiptOf(session);
    };

    let started = false;
    let refusal: Failure | undefined;
    try {
      const performed = await once.perform(key, { send, recover, exclusive: true, signal });
      started = hasSlot;
      return dispatched(performed);
    } catch (thrown) {
      signal?.throwIfAborted();
      if (!isKitError(thrown) || stopsEveryTask(thrown)) throw thrown;
      const error = toFailure(thrown);
      if (error.code === 'OUTCOME_UNKNOWN') return { status: 'unknown', error };
      if (!HELD_BACK.includes(error.code)) return { status: 'failed', error };
      if (!obstacle) refusal = error;
      return { status: 'queued', error };
    } finally {
      if (refusal && !hasSlot) gate.reserve();
      if (refusal || hasSlot) gate.leave({ started, refusal });
    }
  }

  async #rulesOf(repo: string, branch?: string, signal?: AbortSignal): Promise<string | undefined> {
    if (!this.readRules) return undefined;
    // The create will look up the default branch, and the client keeps the answer.
    if (!branch) void attempt(() => this.client.resolveSource(repo, { signal }));
    return this.readRules({ repo, branch }, signal);
  }
}
