import {
  type Edits,
  generatePatch,
  type Pull,
  type Repository,
  type Session,
  type SessionSeed,
  type SessionState,
} from '@jules-kit/emulator';
import { times } from './random.js';
import type { Testbed } from './testbed.js';

export const REPO = 'acme/shop';
/** A source with no git, for sessions whose work is not what is measured. */
export const NOTES = 'acme/notes';

export interface Size {
  sessions: number;
  activities: number;
  pulls: number;
  patchBytes: number;
  /** Tasks in a batch, sessions in a status call, and connected repositories. */
  batch: number;
}

export const SIZES = {
  small: { sessions: 10, activities: 10, pulls: 2, patchBytes: 1000, batch: 2 },
  large: { sessions: 10_000, activities: 5000, pulls: 200, patchBytes: 20_000_000, batch: 100 },
} satisfies Record<string, Size>;

export interface JulesPull {
  pull: Pull;
  session: Session;
}

export interface Account extends Testbed {
  size: Size;
  shop: Repository;
  /** The commit of `shop` that every session started from. Its branch has moved on since. */
  start: string;
  /** Newest first. */
  sessions: Session[];
  /** Completed, with a log of `size.activities`. */
  long: Session;
  /** Completed, with a patch of `size.patchBytes` that adds `heavyFile`. */
  heavy: Session;
  heavyFile: string;
  /** Open in `shop`. One in twenty edits the same line of a shared file. */
  pulls: Pull[];
}

const HOUR_MS = 3_600_000;
const STATES: SessionState[] = [...times(9, (): SessionState => 'COMPLETED'), 'FAILED'];

/** A pull request with a finished session that names it. */
export async function openJulesPull(
  { emulator, random }: Testbed,
  repo: string,
  edits: Edits | undefined,
  seed: SessionSeed & { createTime?: number } = {},
): Promise<JulesPull> {
  const title = `Change ${random.word()}`;
  const pull = await emulator.github.openPull(repo, { title, edits, createdAt: seed.createTime });
  const session = emulator.jules.addSession({ title, patch: generatePatch(1000), pull, ...seed });
  pull.body = `PR created automatically by Jules for task https://jules.google.com/task/${session.id}`;
  return { pull, session };
}

export async function openAccount(testbed: Testbed, size: Size): Promise<Account> {
  const { emulator, random } = testbed;
  const files = times(size.pulls + 20, (index) => ({
    path: `src/part${index % 10}/${random.word()}.ts`,
    lines: random.lines(40),
  }));
  const shop = await emulator.addRepository(REPO, {
    files: {
      'shared.ts': 'start\n',
      ...Object.fromEntries(files.map(({ path, lines }) => [path, lines.join('')])),
    },
  });
  const start = await shop.head();
  await emulator.addRepository(NOTES);
  for (let index = 2; index < size.batch; index++) emulator.addSource(`acme/${random.word()}`);

  // An hour apart. Pull requests belong to the newest tenth, and the heavy patch to the oldest.
  const now = Date.now();
  const timeAt = (place: number): number => now - (place + 2) * HOUR_MS;
  const others = times(size.sessions - 2, (place) => place + 1);
  const recent = others.slice(0, Math.max(size.pulls, size.sessions / 10));
  const withPull = new Set(random.shuffled(recent).slice(0, size.pulls));
  const patch = generatePatch(1000, `${random.word()}.ts`);
  const common = { repo: REPO, baseCommitId: start };
  const pulls: Pull[] = [];
  for (const place of others.toReversed()) {
    const seed = { ...common, prompt: random.lines(5).join(''), createTime: timeAt(place) };
    const file = withPull.has(place) && files[pulls.length];
    if (file) {
      const edits = { [file.path]: file.lines.with(random.below(40), 'changed\n').join('') };
      if (pulls.length % 20 === 19) edits['shared.ts'] = `${random.word()}\n`;
      pulls.push((await openJulesPull(testbed, REPO, edits, seed)).pull);
    } else {
      const state = STATES[random.below(STATES.length)];
      emulator.jules.addSession({ ...seed, title: `Task ${random.word()}`, state, patch });
    }
  }
  const heavyFile = `${random.word()}.ts`;
  const heavy = emulator.jules.addSession({
    ...common,
    title: `Heavy ${random.word()}`,
    createTime: timeAt(size.sessions),
    patch: generatePatch(size.patchBytes, heavyFile),
  });
  const long = emulator.jules.addSession({
    ...common,
    title: `Long ${random.word()}`,
    activities: size.activities,
    patch,
  });
  // The real service moves `updateTime` when a session ends.
  emulator.jules.setState(long, 'COMPLETED');
  await shop.commit({ 'moved.ts': 'The base has moved.\n' });
  const sessions = emulator.jules.sessions().toReversed();
  return { ...testbed, size, shop, start, sessions, long, heavy, heavyFile, pulls };
}
