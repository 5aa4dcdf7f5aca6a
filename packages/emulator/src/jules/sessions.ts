import { hexId } from '../ids.js';
import type { Context } from '../settings.js';
import { Session, type SessionSpec } from './session.js';
import { nextTime, toNanos } from './time.js';

const DAY_MS = 86_400_000;

export type NewSession = Omit<SessionSpec, 'id' | 'created' | 'title'> & Partial<SessionSpec>;

export class Sessions {
  private readonly byId = new Map<string, Session>();
  /** Deleting a session does not give its quota back, so these stay. */
  private readonly creationTimes = new Set<bigint>();
  private sorted?: Session[];
  private lastCreated = 0n;

  constructor(private readonly context: Context) {}

  add(spec: NewSession): Session {
    // Twenty digits, so that a client which turns ids into numbers loses some.
    const serial = BigInt(`0x${hexId(`session ${this.creationTimes.size}`, 15)}`);
    const id = spec.id ?? String(10n ** 19n + serial);
    if (this.byId.has(id)) throw new Error(`The emulator already has session ${id}.`);
    let created =
      spec.created ?? (this.lastCreated = nextTime(this.context.now(), this.lastCreated, 'nano'));
    // A page token is a creation time, so no two may be equal.
    if (this.creationTimes.has(created)) created += BigInt(this.creationTimes.size);
    while (this.creationTimes.has(created)) created++;
    const session = new Session(this.context, {
      ...spec,
      id,
      created,
      title: spec.title ?? spec.prompt,
    });
    this.creationTimes.add(created);
    this.byId.set(id, session);
    this.sorted = undefined;
    return session;
  }

  find(id: string): Session | undefined {
    return this.byId.get(id);
  }

  delete(id: string): void {
    this.byId.delete(id);
    this.sorted = undefined;
  }

  newestFirst(): Session[] {
    this.sorted ??= [...this.byId.values()].sort((a, b) =>
      a.spec.created < b.spec.created ? 1 : -1,
    );
    return this.sorted;
  }

  isOverQuota(): boolean {
    const { concurrentLimit, dailyLimit } = this.context.settings;
    const dayAgo = toNanos(this.context.now() - DAY_MS + 1);
    const reaches = <Item>(limit: number, items: Iterable<Item>, counts: (item: Item) => boolean) =>
      limit !== Infinity && [...items].filter(counts).length >= limit;
    return (
      reaches(concurrentLimit, this.byId.values(), (session) => session.holdsSlot) ||
      reaches(dailyLimit, this.creationTimes, (time) => time >= dayAgo)
    );
  }
}
