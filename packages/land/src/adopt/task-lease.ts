import { randomUUID } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname, networkInterfaces } from 'node:os';
import {
  type Clock,
  digest,
  type ErrorCode,
  isKitError,
  KitError,
  parseJson,
  recode,
  systemCodeOf,
} from '@jules-kit/core/internal';
import type { CachedRepository } from '@jules-kit/git';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import * as z from 'zod';

// Not a branch, so a push to it starts no workflow and a clone does not fetch it.
const REF = 'refs/jules-kit/leases';
const MAX_DURATION_MS = 86_400_000;
/** A machine that is gone for good must not hold its tasks up for ever. */
const CLAIM_MS = 7 * 86_400_000;
const RELEASE_MS = 5000;
// A lost compare-and-swap means that another writer succeeded, so retries need no backoff.
const MAX_TRIES = 30;
const REFUSALS: ErrorCode[] = ['AUTH_MISSING', 'AUTH_FAILED', 'NOT_FOUND', 'PUSH_REFUSED'];

const EntrySchema = z.looseObject({
  /** Identifies one `TaskLease`, since a process can have several. */
  id: z.string().optional(),
  owner: z.string(),
  host: z.string(),
  pid: z.int32().positive(),
  until: z.number(),
  tasks: z.array(z.string()),
});
type Entry = z.infer<typeof EntrySchema>;

/** A session that has no pull request yet. It outlasts the lease, as the session does its run. */
const ClaimSchema = z.looseObject({
  owner: z.string(),
  task: z.string(),
  attempt: z.number(),
  until: z.number(),
});
export type Claim = z.infer<typeof ClaimSchema>;

/** The ref, and what in it has not run out. */
interface Stored {
  found?: { id: string; text: string };
  entries: Entry[];
  claims: Claim[];
}

/** For each task of a run, the attempt whose session has no pull request yet, if there is one. */
export type Undelivered = ReadonlyMap<string, number | undefined>;

export interface LeaseOptions {
  /** Names one state folder, and no other on any machine. Its leases never block each other. */
  owner: string;
  clock: Clock;
  /** How long the lease outlasts its last renewal. At most half a day. */
  durationMs: number;
}

export interface LeaseHolder {
  host: 'this machine' | 'another machine';
  /** How many of the wanted tasks others hold. */
  tasks: number;
}

/** Identifies the pid namespace. A hostname is not enough: CI runners and containers share them. */
function hostId(): string {
  try {
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8');
    return digest(hostname(), boot, readlinkSync('/proc/self/ns/pid'));
  } catch {
    return digest(hostname(), networkInterfaces());
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === 'EPERM';
  }
}

/** Keeps other machines off some tasks of a repository, through one ref on GitHub. */
export class TaskLease {
  /** Those of other owners, at the last read. */
  claims: Claim[] = [];
  readonly #self: Pick<Entry, 'id' | 'owner' | 'host' | 'pid'>;
  readonly #clock: Clock;
  readonly #durationMs: number;
  #held: { tasks: Set<string>; undelivered: Undelivered; since: number } | undefined;
  #hasPushed = false;
  #released = new AbortController();

  constructor(
    private readonly host: HostedRepository,
    { owner, clock, durationMs }: LeaseOptions,
  ) {
    // The ref is as public as the repository, so it holds no names.
    this.#self = { id: randomUUID(), owner: digest(owner), host: hostId(), pid: process.pid };
    this.#clock = clock;
    // The other half allows for clocks that differ.
    this.#durationMs = Math.min(durationMs, MAX_DURATION_MS / 2);
  }

  /**
   * Holds exactly these tasks from now on, or changes nothing and says who holds any of them.
   * Call it often to renew. The code `LEASE_REFUSED` means that the token may not write the ref.
   */
  async take(
    tasks: string[],
    undelivered: Undelivered = new Map(),
  ): Promise<LeaseHolder | undefined> {
    const since = this.#clock.now();
    if (this.#covers(tasks, undelivered, since)) return undefined;
    this.#held = undefined;
    const wanted = new Set(tasks);
    const own = { ...this.#self, until: since + this.#durationMs, tasks: [...wanted] };
    const signal = AbortSignal.any([this.#released.signal, this.host.signal ?? []].flat());
    const holder = await this.host
      .withClone((git) => this.#write(git, own, undelivered), signal)
      .catch((error: unknown) => {
        if (!isKitError(error, ...REFUSALS)) throw error;
        throw recode(error, 'LEASE_REFUSED', `Cannot write ${REF} in ${this.host.name}. `);
      });
    if (holder) return holder;
    if (this.#clock.now() >= own.until) {
      const message = 'GitHub took so long that the lease on the tasks ran out.';
      throw new KitError('TIMEOUT', message, { recoverable: true });
    }
    this.#held = { tasks: wanted, undelivered, since };
    return undefined;
  }

  /** Says who holds any of these tasks and reads the claims, but takes nothing. */
  async peek(tasks: string[]): Promise<LeaseHolder | undefined> {
    try {
      const { entries } = await this.host.withClone((git) => this.#read(git));
      return holderOf({ ...this.#self, until: 0, tasks }, entries);
    } catch (error) {
      // With this token, a run would go on without a lease.
      if (isKitError(error, ...REFUSALS)) return undefined;
      throw error;
    }
  }

  /** Never fails: a lease that cannot be given back runs out. */
  async release(undelivered: Undelivered = new Map()): Promise<void> {
    this.#released.abort();
    this.#released = new AbortController();
    this.#held = undefined;
    if (!this.#hasPushed) return;
    const none = { ...this.#self, until: 0, tasks: [] };
    await this.host
      .withClone((git) => this.#write(git, none, undelivered), AbortSignal.timeout(RELEASE_MS))
      .catch(() => {});
    this.#hasPushed = false;
  }

  #covers(tasks: string[], undelivered: Undelivered, now: number): boolean {
    const held = this.#held;
    if (!held) return tasks.length === 0 && !this.#hasPushed;
    const age = now - held.since;
    const isNew = ([task, attempt]: [string, number | undefined]): boolean =>
      attempt !== undefined && held.undelivered.get(task) !== attempt;
    if ([...undelivered].some(isNew)) return false;
    return age >= 0 && age < this.#durationMs / 3 && tasks.every((task) => held.tasks.has(task));
  }

  async #read(git: CachedRepository): Promise<Stored> {
    const found = await git.readRemoteText(REF);
    const items = z.array(z.unknown()).safeParse(parseJson(found?.text ?? '')).data ?? [];
    const claims = this.#liveClaims(items);
    this.claims = claims.filter(({ owner }) => owner !== this.#self.owner);
    return { found, entries: this.#liveEntries(items), claims };
  }

  /** Puts `own` in the place of this lease's entry, by compare-and-swap. */
  async #write(
    git: CachedRepository,
    own: Entry,
    undelivered: Undelivered,
  ): Promise<LeaseHolder | undefined> {
    let mayRetry = true;
    const seen = new Set<string | undefined>();
    const { owner } = own;
    const until = this.#clock.now() + CLAIM_MS;
    const ownClaims = [...undelivered].flatMap(([task, attempt]) =>
      attempt === undefined ? [] : { owner, task, attempt, until },
    );
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const { found, entries, claims } = await this.#read(git);
      seen.add(found?.id);
      const holder = holderOf(own, entries);
      if (holder) return holder;
      const isThere = entries.some(({ id }) => id === own.id);
      const leases = (isThere ? entries : [...entries, own])
        .map((entry) => (entry.id === own.id ? own : entry))
        .filter(({ tasks }) => tasks.length > 0);
      const kept = claims.filter((claim) => claim.owner !== owner || !undelivered.has(claim.task));
      const next = [...leases, ...kept, ...ownClaims];
      const text = next.length > 0 ? JSON.stringify(next) : undefined;
      if (text === found?.text) return undefined;
      this.#hasPushed = true;
      try {
        if ((await git.swapRemoteText(REF, found?.id, text)) === 'pushed') return undefined;
      } catch (error) {
        // Only the reply may have been lost, which the next read shows.
        if (!mayRetry || !isKitError(error, 'NETWORK_ERROR', 'SERVER_ERROR')) throw error;
        mayRetry = false;
      }
    }
    // The ref never changed, so this is no race. A ref below the same name may block it.
    if (seen.size === 1) throw new KitError('PUSH_REFUSED', 'GitHub refused every push to it.');
    throw new KitError('LOCKED', `Others keep changing ${REF} in ${this.host.name}.`, {
      recoverable: true,
    });
  }

  #liveClaims(items: unknown[]): Claim[] {
    const now = this.#clock.now();
    return items
      .flatMap((item) => ClaimSchema.safeParse(item).data ?? [])
      .filter(({ until }) => until > now && until <= now + CLAIM_MS + MAX_DURATION_MS);
  }

  #liveEntries(items: unknown[]): Entry[] {
    const now = this.#clock.now();
    return items
      .flatMap((entry) => EntrySchema.safeParse(entry).data ?? [])
      .filter(({ until }) => until > now && until <= now + MAX_DURATION_MS)
      .filter(({ host, pid }) => host !== this.#self.host || isAlive(pid));
  }
}

function holderOf(own: Entry, entries: Entry[]): LeaseHolder | undefined {
  const wanted = new Set(own.tasks);
  const taken = entries
    .filter(({ owner }) => owner !== own.owner)
    .flatMap(({ host, tasks }) =>
      tasks.filter((task) => wanted.has(task)).map((task) => ({ host, task })),
    );
  if (taken.length === 0) return undefined;
  return {
    host: taken.every(({ host }) => host === own.host) ? 'this machine' : 'another machine',
    tasks: new Set(taken.map(({ task }) => task)).size,
  };
}
