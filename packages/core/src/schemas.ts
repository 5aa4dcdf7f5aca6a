import * as z from 'zod';
import { isRefName, tryParseRepository } from './repository.js';

export const RepositorySchema = z
  .string()
  .trim()
  .refine((text) => tryParseRepository(text) !== undefined, {
    error: 'Expected owner/repo, a source name or a GitHub URL',
  })
  .describe('Repository: owner/repo, a source name or a GitHub URL');

export const BranchSchema = z
  .string()
  .trim()
  .refine(isRefName, { error: 'Not a valid branch name' });

export const PullNumberSchema = z.number().int().min(1).max(2_147_483_647);
