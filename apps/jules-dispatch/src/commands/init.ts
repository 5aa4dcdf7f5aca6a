import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  headerSecret,
  invalid,
  KitError,
  readOptionalTextFile,
  repositoryName,
  validate,
} from '@jules-kit/core/internal';
import { NO_SOURCE, TaskSchema } from '@jules-kit/dispatch/internal';
import type { Workspace } from '@jules-kit/git';
import { sourceNameOf } from '@jules-kit/jules-client/internal';
import {
  askText,
  type Context,
  defineCommand,
  type FoundKey,
  findAgentChoice,
  findJulesKey,
  keyIn,
  type Layer,
  readEnvFile,
  readKey,
  saveVariables,
} from '@jules-kit/terminal';
import { findWorkspace } from '../workspace.js';

const { source: sourceField, branch: branchField } = TaskSchema.shape;
const ArgsSchema = TaskSchema.pick({}).extend({
  source: sourceField.describe("Default repository; else the checkout's remote"),
  branch: branchField.describe('Default starting branch'),
});

const KEY = 'JULES_API_KEY';

async function chooseKey(context: Context, file: Layer | undefined): Promise<FoundKey> {
  const given = context.globals['api-key'];
  if (typeof given === 'string') return { value: headerSecret(given, 'The key') };
  const saved = keyIn(file, KEY);
  // A key from elsewhere must not go to a project's own address.
  const hasAddress = keyIn(file, 'JULES_BASE_URL') !== undefined;
  const ambient = hasAddress
    ? undefined
    : keyIn({ origin: 'environment', values: context.env }, KEY);
  const inForce = hasAddress ? undefined : findJulesKey(await context.settings());
  const key = await readKey(context, {
    question: 'Jules API key',
    from: context.interactive ? 'terminal' : 'stdin',
    fallback: saved ?? inForce,
  });
  if (key?.origin === 'project' && ambient && ambient.value !== key.value)
    context.out.warn(`The saved key is kept. To replace it with ${KEY}, pipe that in.`);
  if (key) return key;
  const agent = 'With an agent chosen by "jules init", no key is needed.';
  if (context.interactive) throw invalid('The key is empty.', agent);
  throw new KitError('NON_INTERACTIVE', 'There is no terminal to ask for the key on.', {
    suggestion: hasAddress
      ? `Pipe the key in. ${KEY} is not taken, because .env sets JULES_BASE_URL.`
      : `Run init on a terminal, pipe the key in, or set ${KEY}. ${agent}`,
  });
}

/** Keeps the key out of the next commit. */
async function ignoreInGit(workspace: Workspace, { projectDir, out }: Context): Promise<void> {
  const here = { cwd: projectDir, allowExit: [1] };
  const ignored = await workspace.git(['check-ignore', '--no-index', '.env', '.env.backup'], here);
  if (ignored.split('\n').length < 2) {
    const path = join(projectDir, '.gitignore');
    const lead = /[^\n]$/.test((await readOptionalTextFile(path)) ?? '') ? '\n' : '';
    await appendFile(path, `${lead}.env\n.env.backup*\n`);
    out.note(`Added .env and its backups to ${path}.`);
  }
  if (await workspace.git(['ls-files', '--', '.env'], here)) {
    out.warn('Git tracks .env. Run "git rm --cached .env" before you commit.');
  }
}

export default defineCommand({
  args: ArgsSchema,
  short: { source: 's', branch: 'b' },
  details:
    'Sets the key, source and branch in the project\'s .env, and keeps every other line. Without a terminal, the key is the piped one, the saved one, or JULES_API_KEY. With a key or an agent saved by "jules init", no key is needed.',
  examples: ['jules-dispatch init', 'jules-dispatch init --source acme/shop --branch develop'],
  async run(args, context) {
    const { out, interactive } = context;
    const envPath = join(context.projectDir, '.env');
    const file = await readEnvFile(envPath, 'project');
    const saved = file?.values ?? {};
    const needsKey = !findAgentChoice(await context.settings()) || 'api-key' in context.globals;
    const key = needsKey ? await chooseKey(context, file) : undefined;
    out.hide(key?.value ?? '');
    // A second copy would outlast a change of the profile's key.
    const apiKey = key?.origin === 'profile' ? undefined : key?.value;

    const workspace = await findWorkspace(context);
    const remote = (await workspace?.remote())?.repository;
    const choose = async (question: string, known = ''): Promise<string | undefined> =>
      (interactive ? await askText(context, question, known) : known) || undefined;
    const knownSource = saved.JULES_DEFAULT_SOURCE || (remote && repositoryName(remote));
    const { source: repository, branch } = validate(ArgsSchema, {
      source: args.source ?? (await choose('Default repository (owner/repo)', knownSource)),
      branch:
        args.branch ?? (await choose('Default branch (optional)', saved.JULES_DEFAULT_BRANCH)),
    });
    const source = repository && repository !== NO_SOURCE ? sourceNameOf(repository) : repository;

    if (workspace) await ignoreInGit(workspace, context);
    const variables = {
      ...(apiKey && { [KEY]: apiKey }),
      ...(source && { JULES_DEFAULT_SOURCE: source }),
      ...(branch && { JULES_DEFAULT_BRANCH: branch }),
    };
    const { created, backupPath } = await saveVariables(envPath, variables, { backUp: true });
    if (key && !apiKey) out.note(`The key stays in ${key.path}.`);
    if (saved.JULES_BASE_URL) out.warn(`${envPath} sets JULES_BASE_URL, so the key will go there.`);

    if (context.json) {
      const values = { apiKey: key ? '[SET]' : '[NOT NEEDED]', source, branch };
      return out.json({ envPath, created, backed: backupPath !== undefined, backupPath, values });
    }
    out.line(`Saved ${envPath}${backupPath ? `; the earlier one is ${backupPath}` : ''}.`);
    return out.note('Check the set-up with: jules-dispatch doctor');
  },
});
