import { type ExecuteOptions, Handler, unwrap } from '@jules-kit/core';
import { type GitRepository, LocalRepository } from '@jules-kit/git';
import {
  HostedRepository,
  type ScanHandler,
  ScanInputSchema,
  type ScannedChange,
  type ScanOptions,
  type ScanReport,
} from '@jules-kit/merge-conflict/internal';
import { type GitHub, ListOpenPullsHandler } from '@jules-kit/pr';
import type * as z from 'zod';
import { readProjectConfig } from '@jules-kit/project';
import { hideCredentials } from '../gate/credentials.js';
import { inspectChanges } from '../gate/inspect.js';
import type { Hold } from '../land/types.js';
import { unconditionalHold } from '../plan/verdict.js';
import { Inspector } from '../review/inspector.js';
import { readViews } from '../review/views.js';

export interface GatedChange extends ScannedChange {
  /** Why `land` would hold it back whatever its tests and checks say. */
  gate?: Hold;
}

export interface GatedScanReport extends ScanReport {
  changes: GatedChange[];
}

type Holds = Map<string, Hold | undefined>;

const headsOf = ({ changes }: ScanReport): (ScannedChange & { head: string })[] =>
  changes.flatMap((change) =>
    change.head && !change.merged ? { ...change, head: change.head } : [],
  );

async function localHolds(git: GitRepository, report: ScanReport): Promise<Holds> {
  const base = report.base.commit;
  const config = await readProjectConfig(git, base);
  const found = await inspectChanges(git, { base, changes: headsOf(report), config });
  return new Map([...found].map(([id, inspection]) => [id, unconditionalHold(inspection)]));
}

function withGate(change: ScannedChange, gate: Hold | undefined): GatedChange {
  if (!gate) return change;
  const hide = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? hideCredentials(value) : value;
  return { ...(JSON.parse(JSON.stringify(change), hide) as ScannedChange), gate };
}

/** A scan, with what the gate and people say of each change. */
export class GatedScanHandler extends Handler<typeof ScanInputSchema, GatedScanReport> {
  protected readonly schema = ScanInputSchema;

  /** `options` must be those of `scan`, so that both use one clone. */
  constructor(
    private readonly scan: ScanHandler,
    private readonly connect: () => GitHub | Promise<GitHub>,
    private readonly options: ScanOptions = {},
  ) {
    super();
  }

  protected async run(
    input: z.output<typeof ScanInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<GatedScanReport> {
    const report = unwrap(await this.scan.execute(input, { signal }));
    if (headsOf(report).length === 0) return report;
    const holds =
      input.repo && input.branches.length === 0
        ? await this.#hostedHolds(input.repo, report, signal)
        : await LocalRepository.use(
            this.options.cwd ?? '.',
            (git) => localHolds(git, report),
            signal,
          );
    return { ...report, changes: report.changes.map((one) => withGate(one, holds.get(one.id))) };
  }

  async #hostedHolds(repo: string, report: ScanReport, signal?: AbortSignal): Promise<Holds> {
    const github = await this.connect();
    const host = new HostedRepository(github, repo, this.options, signal);
    const changes = headsOf(report);
    const heads = changes.map(({ head }) => head);
    const inspector = await host.withClone((git) => Inspector.open(git, report.base, heads));
    const numbers = changes.flatMap(({ pullRequestNumber }) => pullRequestNumber ?? []);
    const listed = await new ListOpenPullsHandler(github).execute({ repo, numbers }, { signal });
    const views = await readViews({ github, host }, inspector, unwrap(listed).pulls);
    return new Map(
      changes.map(({ id, head, pullRequestNumber = 0 }) => {
        const view = views.get(pullRequestNumber);
        const findings = inspector.of(head)?.findings ?? [];
        return [id, unconditionalHold({ ...view, findings })];
      }),
    );
  }
}
