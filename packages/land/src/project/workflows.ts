import { attempt, isRecord, readYaml } from '@jules-kit/core/internal';
import { type GitRepository, readBlobs } from '@jules-kit/git/internal';

const FOLDER = '.github/workflows';
const ON_CHANGES = ['pull_request', 'push', 'workflow_call'];

export async function hasWorkflows(git: GitRepository, commit: string): Promise<boolean> {
  return (await git.lines(['ls-tree', commit, '--', FOLDER])).length > 0;
}

const valuesOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : isRecord(value) ? Object.values(value) : [];
const fieldOf = (value: unknown, name: string): unknown => isRecord(value) && value[name];

function stepsOf(workflow: unknown): string[] {
  const on = fieldOf(workflow, 'on');
  const events: unknown[] = isRecord(on) ? Object.keys(on) : [on].flat();
  if (!ON_CHANGES.some((event) => events.includes(event))) return [];
  return valuesOf(fieldOf(workflow, 'jobs'))
    .flatMap((job) => valuesOf(fieldOf(job, 'steps')))
    .map((step) => fieldOf(step, 'run'))
    .filter((script) => typeof script === 'string');
}

/** The shell steps of the workflows that a change can start. One that cannot be read runs none. */
export async function workflowCommands(git: GitRepository, commit: string): Promise<string[]> {
  const entries = await git.lines(['ls-tree', commit, '--', `${FOLDER}/`]);
  const ids = entries.flatMap((entry) => /^\d+ blob (\w+)\t.*\.ya?ml"?$/.exec(entry)?.[1] ?? []);
  const kind = { name: FOLDER, textFields: [], maxAliases: 100, advice: '', repeatAdvice: '' };
  const commands: string[] = [];
  for (const content of (await readBlobs(git, ids)).values()) {
    const read = await attempt(() => readYaml(String(content), { ...kind, format: 'yaml' }));
    if (read.success) commands.push(...stepsOf(read.data[0]?.value));
  }
  return commands;
}
