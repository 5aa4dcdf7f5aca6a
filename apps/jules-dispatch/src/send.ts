import { plural, unwrap } from '@jules-kit/core/internal';
import {
  type DispatchData,
  DispatchHandler,
  type LoadedTask,
  PreviewHandler,
} from '@jules-kit/dispatch';
import { type Context, EXIT } from '@jules-kit/terminal';
import { dispatchOptionsOf, type SendFlags } from './flags.js';
import { connect } from './services.js';
import { printPreview, withProgress } from './views/batch.js';

export async function preview(
  tasks: LoadedTask[],
  flags: SendFlags,
  context: Context,
): Promise<number> {
  const { client, ledger, defaults } = await connect(context);
  const handler = new PreviewHandler(client, ledger, defaults);
  const { source, branch, again } = flags;
  const data = unwrap(
    await handler.execute({ source, branch, again, tasks }, { signal: context.signal }),
  );
  if (context.json) context.out.json({ dryRun: true, ...data });
  else printPreview(context, data);
  return data.summary.problems > 0 ? EXIT.badInput : EXIT.done;
}

export async function send(
  tasks: LoadedTask[],
  flags: SendFlags,
  context: Context,
): Promise<DispatchData> {
  const { client, ledger, defaults, rules } = await connect(context);
  const repoless = tasks.filter((task) => !(flags.source ?? task.source ?? defaults.source));
  if (repoless.length > 0) {
    context.out.warn(
      `No source is set for ${plural(repoless.length, 'task')}, so Jules gets no repository. Set JULES_DEFAULT_SOURCE or --source; "source: none" says that this is meant.`,
    );
  }
  const handler = new DispatchHandler(client, ledger, defaults, rules);
  const input = { ...dispatchOptionsOf(flags), tasks };
  return withProgress(context, async (onEvent) =>
    unwrap(await handler.execute(input, { signal: context.signal, onEvent })),
  );
}
