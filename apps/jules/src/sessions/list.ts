import { oneLine, repositoryName } from '@jules-kit/core';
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

function plainCells(session: Session): string[] {
  return [
    stateText(session.state),
    session.id,
    session.sourceContext?.source ?? REPOLESS,
    titleText(session.title),
  ];
}

function terminalCells(session: Session): string[] {
  const repository = sessionRepository(session);
  return [
    stateText(session.state),
    session.id,
    ageText(session.createTime),
    repository ? repositoryName(repository) : oneLine(session.sourceContext?.source ?? REPOLESS),
    `${session.archived ? '[archived] ' : ''}${titleText(session.title)}`,
  ];
}

async function writeTable(out: Output, pages: AsyncIterable<Session[]>): Promise<void> {
  let header: string[] | undefined = ['STATE', 'ID', 'AGE', 'REPO', 'TITLE'];
  for await (const page of pages) {
    await writeRows(out, page.map(out.stdout.isTTY ? terminalCells : plainCells), {
      header,
      flexible: [3, 4],
    });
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
    const handler = new ListSessionsHandler(await connectJules(context));
    const detail = json ? (full ? 'full' : 'summary') : 'row';
    const pages = handler.pages(
      { ...query, repo: await resolveRepo(query.repo, context), detail },
      { signal },
    );
    await (json ? out.jsonArray(sessionsOf(pages)) : writeTable(out, pages));
  },
});
