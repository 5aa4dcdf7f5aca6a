import { invalid, isKitError, KitError, unwrap } from '@jules-kit/core/internal';
import { checkTarget, ListBatchesHandler, NO_SOURCE } from '@jules-kit/dispatch/internal';
import { FIELDS, type JulesClient } from '@jules-kit/jules-client';
import { type Context, connectJules, describeOrigin, findJulesKey } from '@jules-kit/terminal';
import { ledgerOf, taskDefaults } from '../services.js';
import { usesOwnServer } from './agent.js';
import { type Check, check } from './check.js';

async function targetChecks(client: JulesClient, context: Context): Promise<Check[]> {
  const { signal } = context;
  const { source, branch } = await taskDefaults(context);
  const sourceCheck = await check(
    'source',
    async () => {
      if (source === NO_SOURCE) return 'Tasks that name no source run without a repository.';
      const { target, problem } = await checkTarget(client, { source }, signal);
      if (target) return `${target.source} is connected.`;
      if (problem) throw invalid(problem);
      const message = 'No default source: a task that names none runs without a repository.';
      return { message, fix: 'Set JULES_DEFAULT_SOURCE to one of "jules-dispatch sources".' };
    },
    { fix: 'Connect the repository, or change JULES_DEFAULT_SOURCE.' },
  );
  if (sourceCheck.status !== 'pass' || source === NO_SOURCE) return [sourceCheck];
  const branchCheck = await check(
    'branch',
    async () => {
      const { target, problem } = await checkTarget(client, { source, branch }, signal);
      if (problem) throw invalid(problem);
      return `Sessions start from ${target?.branch}.`;
    },
    { fix: 'Push the branch, or change JULES_DEFAULT_BRANCH.' },
  );
  return [sourceCheck, branchCheck];
}

/** A check that rests on a failed one is left out. */
export async function accountChecks(context: Context): Promise<Check[]> {
  const { signal } = context;
  const isOwn = await usesOwnServer(context);
  let connected: JulesClient | undefined;
  const key = await check(
    'api_key',
    async () => {
      connected = await connectJules(context);
      if (isOwn) return 'None is needed: sessions run on this machine.';
      const setting = findJulesKey(await context.settings());
      return `Set in ${setting && describeOrigin(setting)}.`;
    },
    { fix: 'Run "jules init".' },
  );
  const configuration = await check(
    'configuration',
    async () => {
      const { autoMode } = await taskDefaults(context);
      return `Valid. Sessions open ${autoMode === 'NONE' ? 'no pull request' : 'a pull request'}.`;
    },
    { fix: 'Correct that variable, in the environment or in .env.' },
  );
  const client = connected;
  if (!client) return [key, configuration];

  const connectivity = await check(
    'api_connectivity',
    async () => {
      if (isOwn) {
        await client.listSessions({ pageSize: 1, fields: FIELDS.sessionState, signal });
        return 'The server answers.';
      }
      try {
        await client.listSources({ pageSize: 1, fields: FIELDS.sourceBrief, signal });
        return 'Jules accepts the key.';
      } catch (error) {
        // The usual advice for a 404 is about ids, and here the address is at fault.
        throw isKitError(error, 'NOT_FOUND') ? new KitError(error.code, error.message) : error;
      }
    },
    { fix: 'Check the network and JULES_BASE_URL.' },
  );
  if (connectivity.status !== 'pass') return [key, configuration, connectivity];

  const ledger = await check(
    'ledger',
    async () => {
      const found = await ledgerOf(context, client);
      await found.checkWritable();
      unwrap(await new ListBatchesHandler(found).execute({ limit: 1 }));
      return `Writable, in ${found.folder}.`;
    },
    { fix: 'Set XDG_STATE_HOME to a writable folder.' },
  );
  const targets = configuration.status === 'pass' ? await targetChecks(client, context) : [];
  return [key, configuration, connectivity, ...targets, ledger];
}
