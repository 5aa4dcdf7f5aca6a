import { invalid, unwrap } from '@jules-kit/core';
import type { NamedCommit } from '@jules-kit/git';
import { type JulesClient, millisOf, SessionWatcher } from '@jules-kit/jules-client';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import { ChecksHandler, type GitHub, ListOpenPullsHandler, type SessionPull } from '@jules-kit/pr';
import { MAX_PULLS } from '../land/schema.js';
import type { Hold } from '../land/types.js';
import type { Messenger } from '../send-back/messenger.js';
import { checksHold, hold, pullHold, sessionHold } from './holds.js';

export interface Services {
  github: GitHub;
  jules: JulesClient;
}

export interface Sources extends Services {
  messenger: Messenger;
}

/** How long after a push its checks may take to appear. */
const CHECKS_LAG_MS = 2 * 60_000;

export interface Entry {
  pull: SessionPull;
  /** Why it is held back, whatever its code does. */
  hold?: Hold;
}

/** What GitHub and Jules say at one moment. */
export interface Snapshot {
  base: NamedCommit;
  entries: Entry[];
}

export async function takeSnapshot(
  { github, jules, messenger }: Sources,
  host: HostedRepository,
  base: NamedCommit,
  prs: number[],
): Promise<Snapshot> {
  const { name: repo, signal } = host;
  const which = prs.length > 0 ? { numbers: prs } : { base: base.name };
  const lister = new ListOpenPullsHandler(github, jules);
  const { pulls } = unwrap(await lister.execute({ repo, ...which }, { signal }));
  if (pulls.length > MAX_PULLS) {
    throw invalid(
      `${pulls.length} pull requests are over the limit of ${MAX_PULLS}.`,
      'Name the ones to land.',
    );
  }
  const watcher = new SessionWatcher(jules);
  const entries = await Promise.all(
    pulls.map(async (pull): Promise<Entry> => {
      const hold = pullHold(pull, base.name);
      if (hold || pull.state === 'merged' || !pull.session) return { pull, hold };
      return { pull, hold: sessionHold((await watcher.observe(pull.session, { signal })).row) };
    }),
  );
  const open = entries.filter(({ pull, hold }) => pull.state === 'open' && !hold);
  const isNew = ({ pull }: Entry): boolean =>
    jules.serverTime() - millisOf(pull.session?.updateTime) < CHECKS_LAG_MS;
  const heads = open.map(({ pull }) => pull.headSha);
  // Checks on the base show that the repository has some.
  if (open.some(isNew)) heads.push(base.commit);
  const checks = unwrap(
    await new ChecksHandler(github).execute({ repo, base: base.name, heads }, { signal }),
  );
  const baseHasChecks = (checks[base.commit]?.state ?? 'none') !== 'none';
  for (const entry of open) {
    const found = checks[entry.pull.headSha];
    const expected = baseHasChecks || messenger.hadFailingChecks(entry.pull);
    entry.hold =
      found?.state === 'none' && expected && isNew(entry)
        ? hold('checks_pending', 'was just pushed, and its checks have not started', { checks: [] })
        : found && checksHold(found);
  }
  return { base, entries };
}

/** Its code is judged even if its checks hold it back: a conflict keeps checks from starting. */
export function isJudged({ pull, hold }: Entry): boolean {
  return pull.state === 'open' && (!hold || hold.checks !== undefined);
}

/** What has happened since `before` that makes its plan unfit to carry out. */
export function changeSince(before: Snapshot, now: Snapshot): string | undefined {
  if (before.base.commit !== now.base.commit) return `${now.base.name} moved`;
  const present = new Map(now.entries.map((entry) => [entry.pull.number, entry]));
  for (const { pull, hold } of before.entries.filter(isJudged)) {
    const entry = present.get(pull.number);
    if (entry?.pull.state !== 'open') return `#${pull.number} is no longer open`;
    if (entry.pull.headSha !== pull.headSha) return `the head of #${pull.number} moved`;
    const newlyHeld = hold ? !isJudged(entry) : entry.hold !== undefined;
    if (newlyHeld) return `#${pull.number} ${entry.hold?.message}`;
  }
  return undefined;
}
