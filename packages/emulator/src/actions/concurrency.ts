import type { Repository } from '../git/repository.js';
import type { Scope } from './expressions.js';
import type { Definition } from './workflow.js';

export interface Member {
  start(): void;
  cancel(reason: string): void;
}

/** `concurrency`: a group has one running member and one pending, which a newer one replaces. */
export class ConcurrencyGroups {
  private readonly byName = new Map<string, Member[]>();

  /** Call `leave` with the same member when it has ended, however that was. */
  enter(
    member: Member,
    repository: Repository,
    concurrency: Definition['concurrency'],
    scope: Scope,
  ): void {
    if (!concurrency) return member.start();
    const group = scope.text(concurrency.group);
    const cancelsActive = scope.text(concurrency['cancel-in-progress']) === 'true';
    const name = `${repository.fullName} ${group.toLowerCase()}`;
    const members = this.byName.get(name) ?? [];
    this.byName.set(name, members);
    const [active, pending] = members;
    members.push(member);
    const reason = `Canceling since a higher priority waiting request for ${group} exists`;
    pending?.cancel(reason);
    if (!active) member.start();
    else if (cancelsActive) active.cancel(reason);
  }

  leave(member: Member): void {
    for (const members of this.byName.values()) {
      const index = members.indexOf(member);
      if (index >= 0) members.splice(index, 1);
      if (index === 0) members[0]?.start();
    }
  }
}
