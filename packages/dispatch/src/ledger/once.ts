import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { type Clock, digest, isKitError, systemCodeOf } from '@jules-kit/core/internal';
import * as z from 'zod';
import type { Journal } from './journal.js';

const ReceiptSchema = z.object({ id: z.string(), url: z.string().optional() });

/** What an effect made, such as a session. */
export type Receipt = z.infer<typeof ReceiptSchema>;

const OwnerSchema = z.object({
  host: z.string(),
  pid: z.number().int().positive(),
  call: z.string(),
  until: z.number(),
});

type Owner = z.infer<typeof OwnerSchema>;

export const EffectRecordSchema = z.discriminatedUnion('state', [
  /**
   * `refusedAt` is the time of a send that was refused, and may have made a session all the same.
   */
  z.object({ state: z.literal('unsent'), refusedAt: z.number().optional() }),
  /** Without an owner, nobody is waiting for the reply any more. */
  z.object({ state: z.literal('sending'), sentAt: z.number(), owner: OwnerSchema.optional() }),
  z.object({ state: z.literal('done'), receipt: ReceiptSchema }),
  z.object({ state: z.literal('claimed'), at: z.number() }),
]);

export type EffectRecord = z.infer<typeof EffectRecordSchema>;

/** A write to a service that must not happen twice. */
export interface Effect {
  /**
   * Must await `beforeSend` just before each request. An error with the code `OUTCOME_UNKNOWN`
   * means that it may have happened; any other, that it did not. A request that can carry an id
   * gets it from `requestId`, after `beforeSend`.
   */
  send(beforeSend: () => Promise<void>, requestId: () => string): Promise<Receipt>;
  /**
   * What a send at `sentAt` made, or undefined if it surely made nothing. `sentWith` is the
   * request id, if that send carried one.
   */
  recover(sentAt: number, sentWith?: string): Promise<Receipt | undefined>;
  /** A receipt's id can belong to only one key. See `isClaimed`. */
  exclusive?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

export interface Performed {
  receipt: Receipt;
  /** An earlier call or another process sent it. */
  reused: boolean;
}

// Twice a request's timeout. It matters only where a process id cannot show that an owner is gone.
const LEASE_MS = 60_000;
const RECHECK_MS = 5000;
const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 250;

class OwnershipLost extends Error {}

export function mayBeAlive({ host, pid }: Pick<Owner, 'host' | 'pid'>): boolean {
  if (host !== hostname()) return true;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === 'EPERM';
  }
}

const claimKey = (id: string): string => `claim/${id}`;
const requestIdOf = (key: string, sentAt: number): string => digest(key, sentAt);
/** Claimed as a request takes its id. Sending again with an id is safe only if the first had it. */
const requestKey = (key: string, sentAt: number): string => `request/${requestIdOf(key, sentAt)}`;

/** Performs each keyed effect once, through kills, lost replies and other processes. */
export class Once {
  /**
   * Replies that are not in the journal yet. A search by the same client would skip their sessions.
   */
  readonly #unrecorded = new Map<string, Receipt>();

  constructor(
    private readonly journal: Journal<EffectRecord>,
    private readonly clock: Clock,
  ) {}

  receiptOf(key: string): Receipt | undefined {
    const record = this.journal.get(key);
    return record?.state === 'done' ? record.receipt : undefined;
  }

  /** Whether it was sent, and no outcome is recorded yet. */
  isInDoubt(key: string): boolean {
    return this.journal.get(key)?.state === 'sending';
  }

  /**
   * When it was last sent, if the quota refused it. Jules has been seen to make the session anyway.
   */
  refusedAt(key: string): number | undefined {
    const record = this.journal.get(key);
    return record?.state === 'unsent' ? record.refusedAt : undefined;
  }

  /** Whether some key has the exclusive receipt with this id. */
  isClaimed(id: string): boolean {
    return this.journal.get(claimKey(id)) !== undefined;
  }

  /** Keeps a record that is still in use from being forgotten. */
  renew(key: string): void {
    this.journal.renew(key);
  }

  async perform(key: string, effect: Effect): Promise<Performed> {
    const call = randomBytes(4).toString('hex');
    let reused = true;
    for (let pause = FIRST_PAUSE_MS; ; ) {
      const reply = this.#unrecorded.get(key);
      if (reply) this.#record(key, call, reply, effect);
      const record = this.journal.get(key);
      if (record?.state === 'done') {
        this.renew(key);
        return { receipt: record.receipt, reused };
      }
      effect.signal?.throwIfAborted();
      if (record?.state !== 'sending') {
        reused = !(await this.#send(key, call, effect));
      } else if (!this.#isActive(record.owner)) {
        await this.#recover(key, call, record, effect);
      } else {
        await this.clock.sleep(pause, effect.signal);
        pause = Math.min(pause * 2, LONGEST_PAUSE_MS);
      }
    }
  }

  /** False when another call took the key first. */
  async #send(key: string, call: string, effect: Effect): Promise<boolean> {
    const beforeSend = async (): Promise<void> => {
      const intended = this.journal.update(() => {
        const isFree = (this.journal.get(key)?.state ?? 'unsent') === 'unsent';
        const mayOwn = isFree || this.#ownedSince(key, call) !== undefined;
        let sentAt = this.clock.now();
        // The next request may have another body, so it needs another id.
        while (this.journal.get(requestKey(key, sentAt))) sentAt++;
        return mayOwn ? { [key]: this.#sending(call, sentAt) } : undefined;
      });
      if (intended) await this.journal.flush();
      // A process that was suspended during the flush may have lost the key.
      if (this.#ownedSince(key, call) === undefined) throw new OwnershipLost();
    };
    const requestId = (): string => {
      const sentAt = this.#ownedSince(key, call);
      if (sentAt === undefined) throw new OwnershipLost();
      this.journal.set(requestKey(key, sentAt), { state: 'claimed', at: sentAt });
      return requestIdOf(key, sentAt);
    };
    try {
      this.#unrecorded.set(key, await effect.send(beforeSend, requestId));
      return true;
    } catch (error) {
      if (error instanceof OwnershipLost) return false;
      this.#release(
        key,
        call,
        isKitError(error, 'OUTCOME_UNKNOWN'),
        isKitError(error, 'QUOTA_REFUSED'),
      );
      throw error;
    }
  }

  async #recover(
    key: string,
    call: string,
    { sentAt, owner }: EffectRecord & { state: 'sending' },
    effect: Effect,
  ): Promise<void> {
    const tookOver = this.journal.update(() => {
      const now = this.journal.get(key);
      const isUnchanged =
        now?.state === 'sending' && now.sentAt === sentAt && now.owner?.call === owner?.call;
      return isUnchanged ? { [key]: this.#sending(call, sentAt) } : undefined;
    });
    if (!tookOver) return;
    try {
      const sentWith = this.journal.get(requestKey(key, sentAt)) && requestIdOf(key, sentAt);
      let receipt = await effect.recover(sentAt, sentWith);
      if (!receipt && owner && mayBeAlive(owner)) {
        // It may have been suspended just before its request, and be waking only now.
        await this.clock.sleep(RECHECK_MS, effect.signal);
        receipt = await effect.recover(sentAt, sentWith);
      }
      if (receipt) this.#unrecorded.set(key, receipt);
      else this.#release(key, call, false);
    } catch (error) {
      this.#release(key, call, true);
      throw error;
    }
  }

  #record(key: string, call: string, receipt: Receipt, { exclusive }: Effect): void {
    const recorded = this.journal.update(() => {
      const done = { [key]: { state: 'done' as const, receipt } };
      if (this.receiptOf(key)) return undefined;
      if (!exclusive) return done;
      const claim = this.journal.get(claimKey(receipt.id));
      // A claim from before the send means that the service gave the id out again, as a
      // restarted emulator does. Honouring that claim would resend for ever.
      const isTaken = claim?.state === 'claimed' && claim.at >= (this.#ownedSince(key, call) ?? 0);
      if (isTaken) return undefined;
      return { ...done, [claimKey(receipt.id)]: { state: 'claimed', at: this.clock.now() } };
    });
    this.#unrecorded.delete(key);
    // An equal task in another process took this one's session, and may have left its own.
    if (!recorded) this.#release(key, call, true);
  }

  #release(key: string, call: string, mayHaveHappened: boolean, wasRefused = false): void {
    this.journal.update(() => {
      const sentAt = this.#ownedSince(key, call);
      if (sentAt === undefined) return undefined;
      if (mayHaveHappened) return { [key]: { state: 'sending', sentAt } };
      return { [key]: { state: 'unsent', ...(wasRefused && { refusedAt: sentAt }) } };
    });
  }

  #isActive(owner: Owner | undefined): boolean {
    return owner !== undefined && this.clock.now() < owner.until && mayBeAlive(owner);
  }

  #ownedSince(key: string, call: string): number | undefined {
    const record = this.journal.get(key);
    return record?.state === 'sending' && record.owner?.call === call ? record.sentAt : undefined;
  }

  #sending(call: string, sentAt: number): EffectRecord {
    const owner = { host: hostname(), pid: process.pid, call, until: this.clock.now() + LEASE_MS };
    return { state: 'sending', sentAt, owner };
  }
}
