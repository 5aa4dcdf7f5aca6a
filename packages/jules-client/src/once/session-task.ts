import {
  AgentChoiceSchema,
  BranchSchema,
  formatBytes,
  LIMITS,
  RepositorySchema,
} from '@jules-kit/core/internal';
import * as z from 'zod';
import type { SessionRequest } from '../api/resources.js';

/** A prompt or a message. It is sent exactly as given. */
export const PromptSchema = z
  .string()
  .refine((text) => text.trim() !== '', { error: 'Must not be blank' })
  .refine((text) => Buffer.byteLength(text) <= LIMITS.promptBytes, {
    error: `Over the limit of ${formatBytes(LIMITS.promptBytes)}`,
  });

export const AutoModeSchema = z
  .enum(['AUTO_CREATE_PR', 'NONE'])
  .describe('Whether Jules opens a pull request when it finishes');

export const SessionTaskSchema = z.object({
  prompt: PromptSchema.describe('What Jules should do'),
  title: z.string().trim().min(1).max(10_000).optional().describe('Short title for the session'),
  source: RepositorySchema.optional().describe(
    'Repository: owner/repo, a source name or a GitHub URL; none means repoless',
  ),
  branch: BranchSchema.optional().describe(
    "Branch to start from; default main, or the repository's default branch if it has no main",
  ),
  autoMode: AutoModeSchema.optional(),
  requirePlanApproval: z.boolean().optional().describe('Wait for approval of the plan'),
  environmentVariablesEnabled: z
    .boolean()
    .optional()
    .describe("Give the session the repository's environment variables"),
  ...AgentChoiceSchema.shape,
});

/** A session to start, as people describe it. */
export type SessionTask = z.infer<typeof SessionTaskSchema>;

/** A source name and a branch, as the API wants them. */
export interface Target {
  source: string;
  branch: string;
}

/** The one place that builds a create request, so that every interface sends the same body. */
export function buildSessionRequest(task: SessionTask, target?: Target): SessionRequest {
  return {
    prompt: task.prompt,
    ...(task.title && { title: task.title }),
    ...(task.requirePlanApproval && { requirePlanApproval: true }),
    ...(task.agent && { agent: task.agent }),
    ...(task.model && { model: task.model }),
    ...(target && {
      sourceContext: {
        source: target.source,
        githubRepoContext: { startingBranch: target.branch },
        ...(task.environmentVariablesEnabled && { environmentVariablesEnabled: true }),
      },
      ...(task.autoMode === 'AUTO_CREATE_PR' && { automationMode: task.autoMode }),
    }),
  };
}
