import { setFlagsFromString } from 'node:v8';
import { clip, oneLine, repositoryName } from '@jules-kit/core/internal';
import {
  ListSessionsHandler,
  ListSessionsInputSchema,
  type Session,
  sessionRepository,
} from '@jules-kit/jules-client/internal';
import { connectJules, defineCommand, type Output, TITLE_WIDTH } from '@jules-kit/terminal';
import * as z from 'zod';
import { RepoFlagSchema, resolveRepo } from '../checkout.js';
import { titleText } from '../fields.js';
import { writeRows } from '../rows.js';
import { ageText, stateText } from './text.js';

const REPOLESS = '(repoless)';
const ID_WIDTH = 20;
const AGE_WIDTH = 4;
const GAPS_WIDTH = 8;
const REPO_SHARE = 0.2;

function plainCells(session: Session): string[] {
  return [
    stateText(session.state),
    session.id,
    session.sourceContext?.source ?? REPOLESS,
    titleText(session.title),
  ];
}

/** Without its owner where it is longer than `max`. */
function repoText(session: Session, max: number): string {
  const repository = sessionRepository(session);
  const name = repository
    ? repositoryName(repository)
    : oneLine(session.sourceContext?.source ?? REPOLESS);
  return clip(name.length > max ? name.slice(name.lastIndexOf('/') + 1) : name, max);
}

const shortState = (state = 'STATE_UNSPECIFIED'): string =>
  state.replace(/^(AWAITING_[A-Z]+)_.*/, '$1');

/**
 * Lays out page after page. The first decides whether there is room for the repository. A column
 * never narrows, so that the pages read as one table.
 */
function terminalPages(
  wantsRepo: boolean,
  columns: number,
): (page: Session[]) => { header: string[]; rows: string[][] } {
  const maxRepo = Math.floor(columns * REPO_SHARE);
  let stateWidth = 0;
  let repoWidth = 0;
  let withRepo: boolean | undefined;
  return (page) => {
    stateWidth = Math.max(stateWidth, ...page.map(({ state }) => shortState(state).length));
    repoWidth = Math.max(repoWidth, ...page.map((session) => repoText(session, maxRepo).length));
    const forTitle = columns - stateWidth - ID_WIDTH - AGE_WIDTH - repoWidth - GAPS_WIDTH;
    withRepo ??= wantsRepo && forTitle >= TITLE_WIDTH.readable;
    const rows = page.map((session) => [
      stateText(shortState(session.state)) +
        ' '.repeat(stateWidth - shortState(session.state).length),
      session.id.padEnd(ID_WIDTH),
      ageText(session.createTime).padStart(AGE_WIDTH),
      ...(withRepo ? [repoText(session, maxRepo).padEnd(repoWidth)] : []),
      `${session.archived ? '[archived] ' : ''}${titleText(session.title)}`,
    ]);
    return { header: ['STATE', 'ID', ' AGE', ...(withRepo ? ['REPO'] : []), 'TITLE'], rows };
  };
}

async function writeTable(
  out: Output,
  pages: AsyncIterable<Session[]>,
  withRepo: boolean,
): Promise<void> {
  const layOut = terminalPages(withRepo, out.width);
  let isFirst = true;
  for await (const page of pages) {
    if (out.stdout.isTTY) {
      const { header, rows } = layOut(page);
      await out.table(rows, {
        header: isFirst ? header : undefined,
        flexible: [header.length - 1],
      });
    } else await writeRows(out, page.map(plainCells));
    isFirst = false;
  }
  if (isFirst) out.note('No sessions match.');
}

async function* sessionsOf(pages: AsyncIterable<Session[]>): AsyncGenerator<Session> {
  for await (const page of pages) yield* page;
}

export default defineCommand({
  args: ListSessionsInputSchema.omit({ detail: true }).extend({
    repo: RepoFlagSchema.describe('Only sessions of this repository; . is this checkout'),
    full: z.boolean().default(false).describe('Include patch bodies in JSON'),
  }),
  short: { repo: 'R', limit: 'L' },
  details:
    'The state is the one that the API reports. "sessions get" also checks it against the activities.',
  examples: [
    'jules sessions list --repo acme/shop --state IN_PROGRESS',
    'jules sessions list --since 7d --limit 20',
    'jules sessions list --archived all --json',
  ],
  async run({ full, ...query }, context) {
    const { out, json, signal } = context;
    // By default, V8 lets the pages that were printed pile up to many times the size of one.
    if (full) setFlagsFromString('--optimize-for-size');
    const handler = new ListSessionsHandler(await connectJules(context));
    const detail = json ? (full ? 'full' : 'summary') : 'row';
    const pages = handler.pages(
      { ...query, repo: await resolveRepo(query.repo, context), detail },
      { signal },
    );
    await (json ? out.jsonArray(sessionsOf(pages)) : writeTable(out, pages, !query.repo));
  },
});
