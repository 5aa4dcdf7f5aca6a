import { invalid } from '@jules-kit/core/internal';
import { checkDependencies, placeOf } from '../dependencies.js';
import { type LoadedTask, TASK_LIMITS } from '../schema.js';
import type { Instance, Template } from './template.js';

export interface Expanded extends Omit<Instance, 'fields'> {
  task: LoadedTask;
  template: Template;
}

/** The tasks that one written id stands for. */
class Group {
  readonly members: Expanded[] = [];
  readonly #values = new Set<string>();
  /** For each set of names that was asked about, the ids with each set of values. */
  readonly #indexes = new Map<string, Map<string, string[]>>();

  add(member: Expanded): void {
    this.members.push(member);
    for (const pair of member.coordinates) this.#values.add(pair.join('='));
  }

  /** Those with the dependent's values, for each name and value that the two have in common. */
  idsFor({ coordinates }: Expanded): string[] {
    const common = [...coordinates].filter((pair) => this.#values.has(pair.join('=')));
    const names = common.map(([name]) => name);
    const keyOf = (values: Map<string, string>): string =>
      names.map((name) => values.get(name)).join();
    let index = this.#indexes.get(names.join());
    if (!index) {
      index = new Map();
      for (const member of this.members) {
        const key = keyOf(member.coordinates);
        const ids = index.get(key) ?? [];
        ids.push(member.task.id ?? '');
        index.set(key, ids);
      }
      this.#indexes.set(names.join(), index);
    }
    return index.get(keyOf(coordinates)) ?? this.members.map(({ task }) => task.id ?? '');
  }
}

function groupsOf(all: Expanded[]): Map<string, Group> {
  const groups = new Map<string, Group>();
  const owners = new Map<string, Expanded>();
  for (const one of all) {
    const { task, template, sharedId = task.id } = one;
    if (sharedId === undefined) continue;
    const owner = owners.get(sharedId) ?? one;
    if (owner.template !== template)
      throw invalid(`${placeOf(task)}: the id "${sharedId}" is taken by ${placeOf(owner.task)}.`);
    owners.set(sharedId, owner);
    if (sharedId === task.id) continue;
    const group = groups.get(sharedId) ?? new Group();
    group.add(one);
    groups.set(sharedId, group);
  }
  return groups;
}

export function checkLinkCount(count: number, name: string): void {
  if (count <= TASK_LIMITS.dependencies) return;
  throw invalid(
    `${name} is over the limit of ${TASK_LIMITS.dependencies} dependencies for one batch.`,
    'Where many tasks wait for many, put one task between them.',
  );
}

/** The tasks, with each written id in `dependsOn` replaced by those of the tasks that it stands for. */
export function linkTasks(all: Expanded[], name: string): LoadedTask[] {
  const groups = groupsOf(all);
  let links = 0;
  const tasks = all.map((one) => {
    const { task } = one;
    if (!task.dependsOn) return task;
    const ids = task.dependsOn.flatMap((id) => {
      const found = groups.get(id)?.idsFor(one) ?? [id];
      links += found.length;
      checkLinkCount(links, name);
      return found;
    });
    return { ...task, dependsOn: [...new Set(ids)] };
  });
  checkDependencies(tasks, [...groups.keys()]);
  return tasks;
}
