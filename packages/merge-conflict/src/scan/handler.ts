import {
  BranchSchema,
  type ExecuteOptions,
  Handler,
  invalid,
  isKitError,
  PullNumberSchema,
  RepositorySchema,
  toFailure,
} from '@jules-kit/core/internal';
import {
  LocalRepository,
  type NamedCommit,
  readLog,
  useAttributesOf,
} from '@jules-kit/git/internal';
import { SessionIdSchema } from '@jules-kit/jules-client/internal';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Connections } from '../check/handler.js';
import { summarizeCommit } from '../conflicts/causes.js';
import { AttributesField, BaseField } from '../fields.js';
import { type ChangeSource, fetchChanges, pullSource } from '../sources/changes.js';
import {
  type HostedPull,
  HostedRepository,
  type HostOptions,
} from '../sources/hosted-repository.js';
import { sessionSource } from '../sources/session-source.js';
import { readSessionWork } from '../sources/session-work.js';
import { zip } from '../zip.js';
import { scanChanges } from './scan-changes.js';
import type { ChangeIdentity, ScanReport } from './types.js';

const MAX_CHANGES = 300;
const PARALLEL_READS = 16;

export const ScanInputSchema = z.object({
  repo: RepositorySchema.optional(),
  base: BaseField,
  sessions: z.array(SessionIdSchema).max(MAX_CHANGES).default([]).describe('Sessions to scan'),
  prs: z.array(PullNumberSchema).max(MAX_CHANGES).default([]).describe('Pull requests to scan'),
  branches: z
    .array(BranchSchema)
    .max(MAX_CHANGES)
    .default([])
    .describe('Branches of the local repository to scan, without any network'),
  allowUndo: z
    .boolean()
    .default(false)
    .describe('Put changes that undo commits of the base in the merge order too'),
  attributes: AttributesField,
});

type Input = z.output<typeof ScanInputSchema>;

export interface ScanConnections extends Partial<Connections> {
  /** The open Jules pull requests: what a scan covers when nothing is named. */
  julesPulls?: (repo: string, options: { signal?: AbortSignal }) => Promise<HostedPull[]>;
}

export interface ScanOptions extends HostOptions {
  /** Where local branches are. Default: the current folder. */
  cwd?: string;
}

function connected<Value>(connection: Value | undefined, name: string): Value {
  if (connection) return connection;
  throw invalid(`This scan needs the "${name}" connection of ScanHandler.`);
}

/** One name that is wrong gets a row of its own, and does not fail the scan. */
function orUnknown(identity: ChangeIdentity, source: Promise<ChangeSource>): Promise<ChangeSource> {
  return source.catch((error: unknown) => {
    if (!isKitError(error, 'NOT_FOUND', 'VALIDATION')) throw error;
    return { identity, content: { error: toFailure(error) } };
  });
}

async function scanLocal(git: LocalRepository, input: Input): Promise<ScanReport> {
  const base = await git.baseBranch(input.base);
  if (!base) throw invalid(`There is no branch ${input.base ?? 'main'} here.`, 'Name the base.');
  const names = [...new Set(input.branches)];
  const [branches, others] = await Promise.all([
    git.resolve(names.map((name) => `refs/heads/${name}`)),
    git.resolve(names),
  ]);
  const changes = zip(names, zip(branches, others)).map(([id, [branch, other]]) => {
    const head = branch ?? other;
    if (head) return { id, head };
    throw invalid(`There is no branch ${id} here.`, `For one on the remote, try origin/${id}.`);
  });
  const heads = changes.map(({ head }) => head);
  await git.ensureHistory(base.commit, heads);
  const log = await readLog(git, { revisions: [...heads, `^${base.commit}`] });
  const titles = new Map(log.map((commit) => [commit.id, summarizeCommit(commit).subject]));
  if (input.attributes) await useAttributesOf(git, base.commit);
  const titled = changes.map((change) => ({ ...change, title: titles.get(change.head) ?? '' }));
  return scanChanges(git, base, titled, input);
}

/** Which changes clash with the base or with each other, and in what order the most can land. */
export class ScanHandler extends Handler<typeof ScanInputSchema, ScanReport> {
  protected readonly schema = ScanInputSchema;

  constructor(
    private readonly connections: ScanConnections = {},
    private readonly options: ScanOptions = {},
  ) {
    super();
  }

  protected async run(input: Input, { signal }: ExecuteOptions): Promise<ScanReport> {
    if (input.branches.length > 0) {
      if (input.sessions.length + input.prs.length > 0) {
        throw invalid('Local branches cannot be scanned together with sessions or pull requests.');
      }
      return LocalRepository.use(this.options.cwd ?? '.', (git) => scanLocal(git, input), signal);
    }
    if (!input.repo) throw invalid('Name a repository, or some local branches.');
    const octokit = await connected(this.connections.octokit, 'octokit')();
    const host = new HostedRepository(octokit, input.repo, this.options, signal);
    const basing = host.branch(input.base);
    const [base, sources] = await Promise.all([basing, this.findSources(host, input, basing)]);
    if (sources.length > MAX_CHANGES) {
      const message = `${sources.length} changes are over the limit of ${MAX_CHANGES}.`;
      throw invalid(message, 'Name the pull requests to scan.');
    }
    return host.withClone(async (git) => {
      const changes = await fetchChanges(git, base, sources);
      if (input.attributes) await useAttributesOf(git, base.commit);
      return scanChanges(git, base, changes, input);
    });
  }

  private async findSources(
    host: HostedRepository,
    { sessions, prs }: Input,
    base: Promise<NamedCommit>,
  ): Promise<ChangeSource[]> {
    const { signal } = host;
    if (sessions.length + prs.length === 0) {
      const listing = connected(this.connections.julesPulls, 'julesPulls')(host.name, { signal });
      const [open, { name }] = await Promise.all([listing, base]);
      return open.filter(({ baseRef }) => baseRef === name).map(pullSource);
    }

    const client = sessions.length > 0 && (await connected(this.connections.jules, 'jules')());
    // One page of the list answers for a hundred pull requests.
    const open = prs.length > PARALLEL_READS ? await host.openPulls() : [];
    const known = new Map<number, HostedPull>(open.map((pull) => [pull.number, pull]));
    const readPull = async (number: number): Promise<ChangeSource> =>
      pullSource(known.get(number) ?? (await host.pull(number)));
    const limit = pLimit(PARALLEL_READS);
    const fromSessions = client
      ? [...new Set(sessions)].map((sessionId) =>
          orUnknown(
            { id: `sessions/${sessionId}`, title: '', sessionId },
            limit(async () =>
              sessionSource(host, sessionId, await readSessionWork(client, sessionId, { signal })),
            ),
          ),
        )
      : [];
    const fromPulls = [...new Set(prs)].map((number) =>
      orUnknown(
        { id: `#${number}`, title: '', pullRequestNumber: number },
        limit(readPull, number),
      ),
    );
    const sources = await Promise.all([...fromSessions, ...fromPulls]).finally(limit.clearQueue);
    // A session and its pull request are one change.
    return sources.filter(
      ({ identity }, index) => sources.findIndex((s) => s.identity.id === identity.id) === index,
    );
  }
}
