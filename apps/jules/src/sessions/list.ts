import { setFlagsFromString } from 'node:v8';
import { clip, oneLine, repositoryName } from '@jules-kit/core';
import {
  ListSessionsHandler,
  ListSessionsInputSchema,
  type Session,
  sessionRepository,
} from '@jules-kit/jules-client';
import { connectJules, defineCommand, type Output } from '@jules-kit/terminal';
import * as z from 'zod';
import { RepoFlagSchema, resolveRepo } from '../checkout.js';
import { titleText } from '../fields.js';
import { writeRows } from '../rows.js';
import { ageText, stateText } from './text.js';

const REPOLESS = '(repoless)';
const ID_WIDTH = 20;
const AGE_WIDTH = 4;
const REPO_SHARE = 0.2;

function plainCells(session: Session): string[] {
  return [
    stateText(session.state),
    session.id,
    session.sourceContext?.source ?? REPOLESS,
    titleText(session.title),
  ];
}

function repoText(session: Session): string {
  const repository = sessionRepository(session);
  return repository
    ? repositoryName(repository)
    : oneLine(session.sourceContext?.source ?? REPOLESS);
}

/** Lays out page after page. A column never narrows, so that the pages read as one table. */
function terminalRows(withRepo: boolean, columns: number): (page: Session[]) => string[][] {
  let stateWidth = 0;
  let repoWidth = 0;
  const maxRepo = Math.floor(columns * REPO_SHARE);
  return (page) => {
    stateWidth = Math.max(stateWidth, ...page.map(({ state = '' }) => state.length));
    repoWidth = Math.max(repoWidth, ...page.map((session) => repoText(session).length));
    return page.map((session) => [
      stateText(session.state) + ' '.repeat(stateWidth - (session.state?.length ?? stateWidth)),
      session.id.padEnd(ID_WIDTH),
      ageText(session.createTime).padStart(AGE_WIDTH),
      ...(withRepo ? [clip(repoText(session), maxRepo).padEnd(Math.min(repoWidth, maxRepo))] : []),
      `${session.archived ? '[archived] ' : ''}${titleText(session.title)}`,
    ]);
  };
}

async function writeTable(
  out: Output,
  pages: AsyncIterable<Session[]>,
  withRepo: boolean,
): Promise<void> {
  const rowsOf = out.stdout.isTTY
    ? terminalRows(withRepo, out.stdout.columns || 80)
    : (page: Session[]) => page.map(plainCells);
  let header: string[] | undefined = [
    'STATE',
    'ID',
    ' AGE',
    ...(withRepo ? ['REPO'] : []),
    'TITLE',
  ];
  const flexible = [header.length - 1];
  for await (const page of pages) {
    await writeRows(out, rowsOf(page), { header, flexible });
    header = undefined;
  }
  if (header) out.note('No sessions match.');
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
    // Left alone, V8 lets the pages that were printed pile up to many times the size of one.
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
