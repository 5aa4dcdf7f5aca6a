import { join } from 'node:path';
import {
  digest,
  parseRepository,
  readOptionalTextFile,
  repositoryKey,
  withLock,
  writeFileSafely,
} from '@jules-kit/core';
import { FIELDS, type JulesClient } from '@jules-kit/jules-client';
import * as z from 'zod';
import type { Hold, PullReport } from '../land/types.js';
import { repairMessage } from './message.js';

export type RepairablePull = PullReport & { hold: Hold; sessionId: string };

export function isRepairable(pull: PullReport): pull is RepairablePull {
  return pull.hold?.repairable === true && pull.sessionId !== undefined;
}

/** The same on every machine for one head commit and cause. */
export function repairKey(repo: string, { number, head, hold }: RepairablePull): string {
  return digest(repositoryKey(parseRepository(repo)), number, head, hold.reason).slice(0, 16);
}

const ReceiptSchema = z.object({
  version: z.literal(1),
  /** A message that was on its way. It is absent once the message is known to have arrived. */
  sending: z.object({ text: z.string(), sentAt: z.number() }).optional(),
});

type Receipt = z.infer<typeof ReceiptSchema>;

/** Sends pull requests back to their sessions, once for each head commit and cause. */
export class Messenger {
  constructor(
    private readonly jules: JulesClient,
    private readonly stateDir: string,
    private readonly secrets: Iterable<string> = [],
  ) {}

  sendBack(
    { repo, base }: { repo: string; base: string },
    pull: RepairablePull,
    signal?: AbortSignal,
  ): Promise<'now' | 'earlier'> {
    const { jules } = this;
    const key = repairKey(repo, pull);
    const reference = `jules-kit/${key}`;
    const path = join(this.stateDir, 'sent-back', `${key}.json`);
    const record = (sending?: Receipt['sending']): Promise<void> =>
      writeFileSafely(path, JSON.stringify({ version: 1, sending }), { private: true });
    const send = async (): Promise<'now' | 'earlier'> => {
      const receipt = await readReceipt(path);
      if (receipt && !receipt.sending) return 'earlier';
      const arrived = await this.#hasArrived(pull.sessionId, reference, receipt, signal);
      if (!arrived) {
        const text = repairMessage(pull, base, reference, this.secrets);
        const beforeSend = (): Promise<void> => record({ text, sentAt: jules.clock.now() });
        await jules.sendMessage(pull.sessionId, text, { signal, beforeSend });
      }
      await record();
      return arrived ? 'earlier' : 'now';
    };
    return withLock(path, send, { signal });
  }

  /** The session's log is the record that another machine, or a fresh CI job, has too. */
  async #hasArrived(
    sessionId: string,
    reference: string,
    receipt: Receipt | undefined,
    signal?: AbortSignal,
  ): Promise<boolean> {
    const reading = { fields: FIELDS.activityBrief, signal };
    for await (const { userMessaged } of this.jules.activities(sessionId, reading)) {
      if (userMessaged?.userMessage?.includes(reference)) return true;
    }
    if (!receipt?.sending) return false;
    const { text, sentAt } = receipt.sending;
    return this.jules.recoverMessage(sessionId, text, sentAt, { signal });
  }
}

/** A damaged receipt counts as none, which the session's log makes safe. */
async function readReceipt(path: string): Promise<Receipt | undefined> {
  const text = await readOptionalTextFile(path);
  try {
    return ReceiptSchema.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}
