import { parseRepository, repositoryKey } from '@jules-kit/core/internal';
import {
  type Dequeuer,
  expandBatches,
  isBatchName,
  Ledger,
  PlanTasksHandler,
  type RulesReader,
  type TaskDefaults,
} from '@jules-kit/dispatch/internal';
import type { JulesClient } from '@jules-kit/jules-client';
import { type Context, connectJules, taskDefaults } from '@jules-kit/terminal';
import { plannerProviders } from './planner-settings.js';

export { taskDefaults };

export interface Services {
  client: JulesClient;
  ledger: Ledger;
  defaults: TaskDefaults;
  rules: RulesReader;
  dequeue: Dequeuer;
}

export function ledgerOf({ folders, signal }: Context, client: JulesClient): Promise<Ledger> {
  return Ledger.open(folders.state, client, { signal });
}

/** The sessions behind a mix of session ids and batch names. */
export async function sessionsNamed(
  names: string[],
  context: Context,
  client: JulesClient,
): Promise<ReturnType<typeof expandBatches>> {
  if (!names.some(isBatchName)) return { sessionIds: [...new Set(names)], unsent: 0 };
  return expandBatches(await ledgerOf(context, client), names);
}

/** GitHub's code is loaded only once a task with a repository is about to start. */
function rulesOf(context: Context): RulesReader {
  let reader: Promise<RulesReader | undefined> | undefined;
  return async (where, signal) => {
    reader ??= import('./github.js').then(({ connectRules }) => connectRules(context));
    return (await reader)?.(where, signal);
  };
}

export function dequeuerOf(context: Context): Dequeuer {
  return async (prUrl, signal) =>
    (await import('./github.js')).connectDequeuer(context)(prUrl, signal);
}

/** What dispatching needs. */
export async function connect(context: Context): Promise<Services> {
  const client = await connectJules(context);
  const defaults = await taskDefaults(context);
  const ledger = await ledgerOf(context, client);
  return { client, defaults, ledger, rules: rulesOf(context), dequeue: dequeuerOf(context) };
}

/** The project's tracked files, unless it is a checkout of some other repository. */
async function filesOf(context: Context, source?: string): Promise<string[] | undefined> {
  const { findWorkspace } = await import('./workspace.js');
  const workspace = await findWorkspace(context);
  if (!workspace) return undefined;
  const remotes = (await workspace.remotes()).map(({ repository }) => repositoryKey(repository));
  const isAnother =
    source && remotes.length > 0 && !remotes.includes(repositoryKey(parseRepository(source)));
  return isAnother ? undefined : workspace.trackedFiles();
}

/** The planner, which needs no Jules key. */
export async function connectPlanner(context: Context): Promise<PlanTasksHandler> {
  const settings = await context.settings();
  const referer = settings.get('LLM_APP_REFERER');
  return new PlanTasksHandler({
    providers: await plannerProviders(context),
    headers: {
      'x-title': settings.get('LLM_APP_TITLE') ?? context.app.name,
      ...(referer && { 'http-referer': referer }),
    },
    timeoutMs: settings.integer('LLM_TIMEOUT_MS'),
    defaults: await taskDefaults(context),
    listFiles: (source) => filesOf(context, source),
  });
}
