import { testEmulator } from '@jules-kit/e2e';
import type { Edits } from '@jules-kit/emulator';
import { LocalRepository } from '@jules-kit/git';
import { inspectChanges, ProjectConfigSchema } from '@jules-kit/land/internal';

export async function project(files: Edits, settings = {}) {
  const emulator = await testEmulator({ repositories: { 'acme/shop': { files } } });
  const repository = emulator.repository('acme/shop');
  const start = await repository.head();
  const config = ProjectConfigSchema.parse(settings);
  const commit = (edits: Edits, parents = [start], message = 'Change') =>
    repository.writeCommit({ parents, edits, message, author: 'test' });
  const inspect = async (heads: string[], base = start) => {
    const changes = heads.map((head, id) => ({ id: String(id), head }));
    const found = await LocalRepository.use(repository.path, (git) =>
      inspectChanges(git, { base, changes, config }),
    );
    return [...found.values()];
  };
  /** The rules that each named change breaks. */
  const rulesOf = async (changes: Record<string, Edits>) => {
    const heads: string[] = [];
    for (const edits of Object.values(changes)) heads.push(await commit(edits));
    const found = await inspect(heads);
    return Object.fromEntries(
      Object.keys(changes).map((name, at) => [
        name,
        [...new Set(found[at]!.findings.map(({ rule }) => rule))].join(' ') || 'passes',
      ]),
    );
  };
  return { emulator, repository, start, commit, inspect, rulesOf };
}

/** An edit is new files, or a replacement in one of the project's files. */
type Edit = Edits | [path: string, from: string, to: string];

/** For changes grouped by the rule that they should break: what the gate says, and what it should. */
export async function verdicts(
  files: Record<string, string>,
  groups: Record<string, Record<string, Edit>>,
  settings = {},
) {
  const editsOf = (edit: Edit): Edits => {
    if (!Array.isArray(edit)) return edit;
    const [path, from, to] = edit;
    if (!files[path]?.includes(from)) throw new Error(`${path} has no ${from}`);
    return { [path]: files[path].replace(from, () => to) };
  };
  const cases = Object.entries(groups).flatMap(([rule, changes]) =>
    Object.entries(changes).map(([name, edit]) => ({ rule, name, edits: editsOf(edit) })),
  );
  const { rulesOf } = await project(files, settings);
  return {
    actual: await rulesOf(Object.fromEntries(cases.map(({ name, edits }) => [name, edits]))),
    expected: Object.fromEntries(cases.map(({ name, rule }) => [name, rule])),
  };
}
