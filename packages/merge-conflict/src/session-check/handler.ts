import {
  type ExecuteOptions,
  Handler,
  KitError,
  plural,
  RepositorySchema,
  recode,
} from '@jules-kit/core/internal';
import { type NamedCommit, useAttributesOf } from '@jules-kit/git/internal';
import { SessionIdSchema } from '@jules-kit/jules-client/internal';
import type { Octokit } from '@octokit/rest';
import * as z from 'zod';
import { judge } from '../conflicts/judge.js';
import type { Conflict } from '../conflicts/types.js';
import { AttributesField, BaseField } from '../fields.js';
import type { ChangeIdentity } from '../scan/types.js';
import { fetchChange } from '../sources/changes.js';
import {
  asGitHubFailure,
  HostedRepository,
  type HostOptions,
} from '../sources/hosted-repository.js';
import { sessionSource } from '../sources/session-source.js';
import { readSessionWork, type SessionClient } from '../sources/session-work.js';

export const SessionCheckInputSchema = z.object({
  sessionId: SessionIdSchema,
  repo: RepositorySchema,
  base: BaseField,
  attributes: AttributesField,
});

export interface SessionCheckData {
  status: 'clean' | 'conflict';
  message: string;
  conflicts: Conflict[];
  /** Changed on both sides, and merged by git. */
  overlappingFiles: string[];
  base: NamedCommit;
  /** What was checked: the session's pull request, or its patch. */
  change: ChangeIdentity & { head: string; mergeBase?: string };
}

function messageFor({ conflicts, base, change }: Omit<SessionCheckData, 'message'>): string {
  if (change.merged) return `Pull request ${change.id} is merged already.`;
  const paths = conflicts.slice(0, 50).map(({ filePath }) => filePath);
  if (conflicts.length > paths.length) paths.push(`and ${conflicts.length - paths.length} more`);
  const target = change.targetBranch ?? base.name;
  return [
    conflicts.length === 0
      ? `The change merges cleanly with ${base.name}.`
      : `The change conflicts with ${base.name} in ${plural(conflicts.length, 'file')}: ${paths.join(', ')}.`,
    target !== base.name && `Its pull request is opened against ${target}.`,
    change.provisional && 'The session may have changed more since.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Merges a session's work with the tip of the base branch, in a cached clone. */
export class SessionCheckHandler extends Handler<typeof SessionCheckInputSchema, SessionCheckData> {
  protected readonly schema = SessionCheckInputSchema;

  constructor(
    private readonly octokit: Octokit,
    private readonly julesClient: SessionClient,
    private readonly options: HostOptions = {},
  ) {
    super();
  }

  protected run(
    input: z.output<typeof SessionCheckInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<SessionCheckData> {
    const host = new HostedRepository(this.octokit, input.repo, this.options, signal);
    return this.check(host, input).catch((error: unknown) => {
      throw asGitHubFailure(error);
    });
  }

  private async check(
    host: HostedRepository,
    { sessionId, base: baseName, attributes }: z.output<typeof SessionCheckInputSchema>,
  ): Promise<SessionCheckData> {
    const { signal } = host;
    const reading = readSessionWork(this.julesClient, sessionId, { signal }).catch((error) => {
      signal?.throwIfAborted();
      const prefix = `Cannot read session ${sessionId}: `;
      throw recode(error, 'SESSION_QUERY_FAILED', prefix, { recoverable: true });
    });
    const [source, base] = await Promise.all([
      reading.then((work) => sessionSource(host, sessionId, work)),
      host.branch(baseName),
    ]);
    const { identity, content } = source;
    if ('error' in content) throw KitError.from(content.error);

    const verdict = await host.withClone(async (git) => {
      const change = await fetchChange(git, base, source);
      if (identity.merged) return { change, conflicts: [], overlappingFiles: [] };
      if (attributes) await useAttributesOf(git, base.commit);
      const { conflicts, overlappingFiles, mergeBase } = await judge(git, base.commit, change.head);
      return { change: { ...change, mergeBase }, conflicts, overlappingFiles };
    });
    const status = verdict.conflicts.length > 0 ? 'conflict' : 'clean';
    return { status, message: messageFor({ status, base, ...verdict }), base, ...verdict };
  }
}
