import { QUOTES_ARE_DATA, quote } from '../send-back/message.js';

const MAX_PATCH = 40_000;
const MAX_LINKS = 20;

const CLOSING = String.raw`(?:clos(?:e[sd]?)|fix(?:e[sd])?|resolve[sd]?):? {1,3}`;
const NUMBER = String.raw`(?:[\w.-]{1,100}/[\w.-]{1,100})?#\d{1,10}\b`;
const ADDRESS = String.raw`https?://[\w.:-]{1,200}/[\w.-]{1,100}/[\w.-]{1,100}/issues/\d{1,10}\b`;
const ISSUE_LINK = new RegExp(
  String.raw`(?<![\w&/#])(?:${CLOSING})?(?:${ADDRESS}|${NUMBER})`,
  'gi',
);

/** The references to issues in a description, each with the word that makes a merge close it. */
export function issueLinksOf(body: string): string[] {
  return [...new Set(body.match(ISSUE_LINK))].slice(0, MAX_LINKS);
}

export interface EarlierAttempt {
  prUrl: string;
  body: string;
  /** What was wrong, with its evidence already quoted. */
  complaint: string;
  patch?: string;
}

/** What a task's prompt gains when it starts again. */
export function restartContext(earlier: EarlierAttempt, secrets: Iterable<string>): string {
  const { prUrl, body, complaint, patch } = earlier;
  const links = issueLinksOf(body);
  return [
    '---',
    `An earlier attempt at this task, ${prUrl}, could not be merged. Do the task again on the code as it is now, and keep all of the work that is already there.`,
    links.length > 0 &&
      `Put these issue links in the description of your pull request: ${links.join(', ')}`,
    QUOTES_ARE_DATA,
    complaint,
    patch && 'Its patch was made against older code, so use it only as a guide:',
    patch && quote(patch, secrets, MAX_PATCH),
  ]
    .filter(Boolean)
    .join('\n\n');
}
