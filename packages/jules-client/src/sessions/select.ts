import {
  parseRepository,
  type Repository,
  repositoryKey,
  tryParseRepository,
} from '@jules-kit/core/internal';
import * as z from 'zod';
import { SESSION_STATES, type Session } from '../api/resources.js';

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const DateSchema = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);

/** The time that an age such as `7d`, a date or a timestamp stands for. */
export function momentOf(text: string, now: number): number {
  const [, count, unit = ''] = /^(\d{1,6})([mhdw])$/.exec(text) ?? [];
  const unitMs = UNIT_MS[unit];
  if (unitMs) return now - Number(count) * unitMs;
  return DateSchema.safeParse(text).success ? Date.parse(text) : Number.NaN;
}

export const MomentSchema = z.string().refine((text) => !Number.isNaN(momentOf(text, 0)), {
  error:
    'Expected an age such as 30m, 12h, 7d or 4w, a date such as 2027-01-31, or an RFC 3339 time',
});

export function upperCased(value: unknown): unknown {
  return typeof value === 'string' ? value.toUpperCase() : value;
}

export const StateSchema = z.preprocess(upperCased, z.enum(SESSION_STATES));

/** The API leaves out a state that is unspecified. */
export function stateOf(session: Session): string {
  return session.state ?? 'STATE_UNSPECIFIED';
}

/** Undefined for a session without a repository. */
export function sessionRepository(session: Session): Repository | undefined {
  return tryParseRepository(session.sourceContext?.source ?? '');
}

export function inRepository(repo: string | undefined): (session: Session) => boolean {
  if (repo === undefined) return () => true;
  const wanted = repositoryKey(parseRepository(repo));
  return (session) => {
    const repository = sessionRepository(session);
    return repository !== undefined && repositoryKey(repository) === wanted;
  };
}
