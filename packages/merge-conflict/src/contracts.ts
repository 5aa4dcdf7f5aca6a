import type { Failed, Result, Succeeded } from '@jules-kit/core';
import * as z from 'zod';
import type { GitCheckData, GitCheckHandler, GitCheckInputSchema } from './git-check/handler.js';
import type { InitData, InitHandler, InitInputSchema } from './init/handler.js';
import type {
  SessionCheckData,
  SessionCheckHandler,
  SessionCheckInputSchema,
} from './session-check/handler.js';

// The names that callers of @google/jules-merge import.

const SHARED = ['VALIDATION', 'ABORTED', 'WRITE_FAILED', 'UNKNOWN_ERROR'] as const;
const OF_GIT = [
  'BASE_NOT_FOUND',
  'COMMIT_NOT_FOUND',
  'UNRELATED_HISTORIES',
  'GIT_MISSING',
  'GIT_TOO_OLD',
  'GIT_FAILED',
  'TOO_LARGE',
  'LOCKED',
] as const;

export const SessionCheckErrorCode = z.enum([
  'SESSION_QUERY_FAILED',
  'GITHUB_API_ERROR',
  'RATE_LIMIT_EXCEEDED',
  'NO_PATCH',
  'BASE_COMMIT_MISSING',
  'PATCH_DOES_NOT_APPLY',
  ...OF_GIT,
  ...SHARED,
]);
export const GitCheckErrorCode = z.enum([
  'GIT_STATUS_FAILED',
  'SHALLOW_CLONE',
  'GITHUB_API_ERROR',
  'RATE_LIMIT_EXCEEDED',
  ...OF_GIT,
  ...SHARED,
]);
export const InitErrorCode = z.enum([
  'DIRECTORY_NOT_FOUND',
  'FILE_ALREADY_EXISTS',
  'CHECKER_MISSING',
  ...SHARED,
]);

export type SessionCheckErrorCode = z.infer<typeof SessionCheckErrorCode>;
export type SessionCheckInput = z.input<typeof SessionCheckInputSchema>;
export type SessionCheckSuccess = Succeeded<SessionCheckData>;
export type SessionCheckFailure = Failed;
export type SessionCheckResult = Result<SessionCheckData>;
export type SessionCheckSpec = Pick<SessionCheckHandler, 'execute'>;

export type GitCheckErrorCode = z.infer<typeof GitCheckErrorCode>;
export type GitCheckInput = z.input<typeof GitCheckInputSchema>;
export type GitCheckSuccess = Succeeded<GitCheckData>;
export type GitCheckFailure = Failed;
export type GitCheckResult = Result<GitCheckData>;
export type GitCheckSpec = Pick<GitCheckHandler, 'execute'>;

export type InitErrorCode = z.infer<typeof InitErrorCode>;
export type InitInput = z.input<typeof InitInputSchema>;
export type InitSuccess = Succeeded<InitData>;
export type InitFailure = Failed;
export type InitResult = Result<InitData>;
export type InitSpec = Pick<InitHandler, 'execute'>;
