import { KitError } from '@jules-kit/core';
import { type Context, confirm } from '@jules-kit/terminal';
import * as z from 'zod';

export const YesSchema = z.boolean().default(false).describe('Do not ask first');

/** `--json` does not make a person at a terminal want to lose something unasked. */
export function canAsk({ out }: Context): boolean {
  return process.stdin.isTTY && out.stderr.isTTY;
}

export async function requireConsent(context: Context, question: string): Promise<void> {
  if (!(await confirm(context, question))) throw new KitError('DECLINED', 'Nothing was changed.');
}

export function confirmationRequired(what: string): KitError {
  return new KitError('CONFIRMATION_REQUIRED', `${what}, because there is no way to ask here.`, {
    suggestion: 'Add --yes.',
  });
}
