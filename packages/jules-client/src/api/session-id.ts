import { invalid, oneLine } from '@jules-kit/core/internal';
import * as z from 'zod';

const SESSION_NAME =
  /^(?:(?:https?:\/\/[^\s/]+\/(?:[\w.-]+\/){0,4}?(?:sessions?|task)|sessions)\/)?(\w[\w-]{0,127})(?:\/?[?#]\S*|\/)?$/;
const SESSION_URL =
  /^https?:\/\/[^\s/]+\/(?:[\w.-]+\/){0,4}?(?:sessions?|task)\/(\w[\w-]{0,127})\//;
const EXPECTED = 'Expected a session id, sessions/ID or a session URL';

function matchSessionId(text: string): string | undefined {
  return (SESSION_NAME.exec(text.trim()) ?? SESSION_URL.exec(text.trim()))?.[1];
}

/** The id in an id, `sessions/ID` or a session's URL. */
export function parseSessionId(text: string): string {
  const id = matchSessionId(text);
  if (id) return id;
  throw invalid(`"${oneLine(text, 80)}" does not name a session.`, `${EXPECTED}.`);
}

export const SessionIdSchema = z
  .string({
    error: ({ input }) =>
      typeof input === 'number'
        ? 'A session id must be a string: put it in quotes, because a long number loses digits'
        : undefined,
  })
  .refine((text) => matchSessionId(text) !== undefined, { error: EXPECTED })
  .overwrite((text) => matchSessionId(text) ?? text)
  .describe('Session id (a string), sessions/ID or URL');

export function sessionUrl(session: { id: string; url?: string }): string {
  return session.url ?? `https://jules.google.com/session/${session.id}`;
}
