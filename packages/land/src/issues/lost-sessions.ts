import { clip, plural } from '@jules-kit/core/internal';
import { attemptOf, type EngineTask, isOver, type TaskEvent } from '@jules-kit/dispatch/internal';
import { isApproval, replyTo } from './answers.js';
import type { Entry } from './backlog.js';
import type { Mark } from './mark.js';
import type { Reading } from './reader.js';

const MAX_REPLIES_TEXT = 20_000;
const CODE_BLOCK = /^(`{3,})text\n[\s\S]*?\n\1$/m;

const isStarted = ({ record }: EngineTask): boolean => {
  const { session, prUrl } = attemptOf(record);
  return Boolean(session ?? prUrl);
};

/** The mark of our comment, if that speaks of an attempt that nothing else has shown this machine. */
function unknownMark({ task, reading: { own, accepted } }: Entry): Mark | undefined {
  if (!task || !own || !accepted || isOver(task.record) || task.record.again) return undefined;
  const { grant, pull, attempt, session } = own.mark;
  if (grant !== accepted.grant || pull || !attempt) return undefined;
  if (session && task.record.attempts.some((one) => one.session?.id === session)) return undefined;
  const { number = 1 } = attemptOf(task.record);
  return attempt > number || (attempt === number && !isStarted(task)) ? own.mark : undefined;
}

/** Our comment shows a plan or question of a session that ended with its machine. */
export const showsLostRequest = (entry: Entry): boolean => unknownMark(entry)?.need !== undefined;

const replyOf = ({ own, replies }: Reading): string | undefined =>
  replyTo({ key: own?.mark.need ?? '', kind: own?.mark.isPlan ? 'plan' : 'question' }, replies);

export const awaitsReply = (entry: Entry): boolean =>
  showsLostRequest(entry) && replyOf(entry.reading) === undefined;

/** The session that takes its place needs no second approval. */
export const hasApprovedPlan = (entry: Entry): boolean =>
  showsLostRequest(entry) && isApproval(replyOf(entry.reading) ?? '');

function contextOf({ own, earlierReplies = [] }: Reading, reply: string): string {
  const earlier = clip(earlierReplies.join('\n\n'), MAX_REPLIES_TEXT);
  return [
    earlier && `People with write access have also replied on the issue:\n\n${earlier}`,
    `An earlier session on this task, whose edits are gone, ${own?.mark.isPlan ? 'made this plan' : 'asked this'}:`,
    CODE_BLOCK.exec(own?.body ?? '')?.[0],
    isApproval(reply) ? 'The plan is approved. Carry it out.' : `The reply was:\n\n${reply}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

const adopted = (work: {
  number: number;
  session?: { id: string };
  context?: string;
}): TaskEvent => ({
  type: 'adopted',
  work: { ...work, repairs: [] },
  merged: false,
});

/**
 * What our comment says of a session that has no pull request and is not on this server. Without
 * this, each fresh machine would start a task again that has failed or waits for a person.
 */
export function eventsInComment(entry: Entry, maxAttempts: number): TaskEvent[] {
  const { task, reading } = entry;
  const { attempt: number, session: id, need, hasEnded } = unknownMark(entry) ?? {};
  if (!task || !number) return [];
  if (!id || need) {
    const reply = replyOf(reading);
    const context = reply && contextOf(reading, reply);
    const known = attemptOf(task.record);
    const isKnown = known.number === number && (!context || known.context === context);
    return isKnown ? [] : [adopted({ number, context })];
  }
  if (!hasEnded && number < maxAttempts) return [adopted({ number: number + 1 })];
  const failure = hasEnded
    ? 'It ended in an earlier run, and the comment on its issue says why.'
    : `Gave up after ${plural(number, 'attempt')}: the run that had its session stopped before that delivered.`;
  return [adopted({ number, session: { id } }), { type: 'ended', failure }];
}
