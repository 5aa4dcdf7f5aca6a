import { type ExecuteOptions, Handler, invalid, optionsFor } from '@jules-kit/core/internal';
import {
  attemptOf,
  type EngineTask,
  isOver,
  NO_SOURCE,
  type RunReport,
} from '@jules-kit/dispatch/internal';
import { RunCall } from '../run/call.js';
import { baseOf, prepareRun } from '../run/prepare.js';
import { previewOf, type RunPreview } from '../run/preview.js';
import { type RunInput, RunInputSchema } from '../run/schema.js';
import type { TaskSourceConfig, RunEvent, RunOptions, RunServices } from '../run/types.js';
import { Backlog, type Entry, isRenewed } from './backlog.js';
import { IssueFeed } from './feed.js';
import { eventsInComment } from './lost-sessions.js';
import { type IssueRunInput, IssueRunInputSchema } from './schema.js';

/** The input with its repository and branch, and as a run that has no task yet. */
function complete(
  given: IssueRunInput,
  { defaults = {} }: RunOptions,
): { input: IssueRunInput & { source: string }; run: RunInput } {
  const { source = defaults.source ?? NO_SOURCE, branch = defaults.branch, watch, until } = given;
  if (source === NO_SOURCE)
    throw invalid('No repository is named to take issues from.', 'Give --source owner/repo.');
  if (watch && typeof given.issues !== 'string')
    throw invalid('Only a label brings new issues to watch for.', 'Use --wait with numbers.');
  if (watch && given.startForMs !== undefined)
    throw invalid(
      'A run that watches would stay on with nothing to start.',
      'Give --watch or --start-for.',
    );
  if (until !== 'landed' && given.merge) throw invalid('A batch does not merge.');
  if (until === 'started' && !watch && given.budget)
    throw invalid('A budget needs a batch that waits.', 'Add --wait.');
  const input = {
    ...given,
    source,
    branch,
    wait: given.wait || watch,
    until: watch && until === 'started' ? 'finished' : until,
  } as const;
  return { input, run: { ...optionsFor(RunInputSchema, input), tasks: [] } };
}

/** Takes a repository's issues to merged code, and shows each one's state in a comment on it. */
export class IssueRunHandler extends Handler<typeof IssueRunInputSchema, RunReport, RunEvent> {
  protected readonly schema = IssueRunInputSchema;

  constructor(
    private readonly services: RunServices,
    private readonly options: RunOptions = {},
  ) {
    super();
  }

  protected run(
    given: IssueRunInput,
    { signal, onEvent = () => {} }: ExecuteOptions<RunEvent>,
  ): Promise<RunReport> {
    const { services, options } = this;
    const { input, run } = complete(given, options);
    const sourceConfig: TaskSourceConfig = {
      input,
      open: async (where) => {
        const backlog = await Backlog.open({ ...services, ...where }, input);
        const { name, title } = backlog;
        return { name, title, feedFor: (host) => new IssueFeed(services, backlog, host, input) };
      },
    };
    return new RunCall(services, options, run, onEvent, sourceConfig).run(signal);
  }
}

/** What a run of issues would start, and in which order. It changes nothing anywhere. */
export class PreviewIssueRunHandler extends Handler<typeof IssueRunInputSchema, RunPreview> {
  protected readonly schema = IssueRunInputSchema;

  constructor(
    private readonly services: RunServices,
    private readonly options: RunOptions = {},
  ) {
    super();
  }

  protected async run(given: IssueRunInput, { signal }: ExecuteOptions): Promise<RunPreview> {
    const services = { ...this.services, signal };
    const { input, run } = complete(given, this.options);
    const prepared = await prepareRun(services, this.options, run, input);
    const backlog = await Backlog.open(
      { ...services, ledger: prepared.ledger, base: baseOf(prepared) },
      input,
    );
    await backlog.refresh(true);
    const byTask = new Map<EngineTask, { entry: Entry; startsAnew: boolean }>();
    const notes = backlog.refusals.map(({ message, suggestion }) => `${message} ${suggestion}`);
    for (const entry of backlog.entries.values()) {
      const { number, accepted: earlier, reading } = entry;
      if (!reading.accepted) {
        const task = earlier && (await backlog.taskFor(number, earlier));
        if (task && !isOver(task.record) && !attemptOf(task.record).prUrl)
          notes.push(`The task of #${number} would be cancelled.`);
        continue;
      }
      const task = await backlog.taskFor(number, reading.accepted, input.again);
      byTask.set(task, { entry, startsAnew: isRenewed(entry) });
      Object.assign(entry, { task, accepted: reading.accepted });
      for (const list of [prepared.tasks, ...prepared.byTarget.values()]) list.push(task);
    }
    await backlog.resolveDependencies();
    const preview = await previewOf(services, this.options, prepared, {
      blockerOf: (task) => {
        const entry = byTask.get(task)?.entry;
        return entry && backlog.blockerOf(entry);
      },
      eventsFor: (task) => {
        const { entry, startsAnew } = byTask.get(task) ?? {};
        if (startsAnew) return [{ type: 'cancelled' }, { type: 'retried' }];
        return entry ? eventsInComment(entry, input.maxAttempts) : [];
      },
    });
    return { ...preview, warnings: [...preview.warnings, ...notes] };
  }
}
