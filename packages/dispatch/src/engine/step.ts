import { digest, plural, shortDuration } from '@jules-kit/core/internal';
import type { HoldPolicy, Rules, TaskEffect, TaskEvent, TaskHold } from './events.js';
import {
  type Attempt,
  attemptOf,
  awaitsVerdict,
  contentOf,
  holdsSlot,
  isEdited,
  isIn,
  isOver,
  type Need,
  type Phase,
  type TaskRecord,
} from './record.js';

function enter(task: TaskRecord, phase: Phase, change: Partial<Attempt> = {}): TaskRecord {
  const attempts = task.attempts.with(-1, { ...attemptOf(task), ...change });
  return { ...task, attempts, phase };
}

/** Goes back to the phase in which its session or pull request is read again. */
function reopen(task: TaskRecord): TaskRecord {
  const { session, prUrl } = attemptOf(task);
  return enter(task, { name: session ? 'working' : prUrl ? 'landing' : 'queued' });
}

const attemptsUsed = (task: TaskRecord): number => attemptOf(task).number ?? task.attempts.length;

/** The key follows from the last one, so that two processes begin the same attempt. */
function nextAttempt(task: TaskRecord, next: Partial<Attempt>, why?: string): TaskRecord {
  const attempt = { key: `run/${digest(attemptOf(task).key)}`, repairs: [], ...next };
  return { ...task, attempts: [...task.attempts, attempt], phase: { name: 'queued', why } };
}

/** Opens the reason of a task that waits for another machine, which only a person can overrule. */
export const CLAIMED_ELSEWHERE = 'Has a session on another machine';

const isClaimedElsewhere = ({ phase }: TaskRecord): boolean =>
  phase.name === 'blocked' && phase.why?.startsWith(CLAIMED_ELSEWHERE) === true;

function retry(task: TaskRecord): TaskRecord {
  if (isClaimedElsewhere(task)) return reopen({ ...task, again: true });
  const { session, prUrl } = attemptOf(task);
  const isIntact = task.phase.name === 'cancelled' ? task.phase.intact : !(session ?? prUrl);
  return isIntact ? reopen(task) : nextAttempt(task, { number: 1 });
}

function restart(task: TaskRecord, why = '', rules: Rules, need?: Need): TaskRecord {
  const used = attemptsUsed(task);
  if (used < rules.maxAttempts) return enter(task, { name: 'restarting', why, need });
  return enter(task, { name: 'failed', why: `Gave up after ${plural(used, 'attempt')}: ${why}` });
}

const attention = (task: TaskRecord, cause: string, message: string): Need => ({
  key: digest(attemptOf(task).prUrl, cause),
  kind: 'attention',
  message,
});

const handOver = (task: TaskRecord, cause: string, message: string): TaskRecord =>
  enter(task, { name: 'held', need: attention(task, cause, message) });

const waitingSince = ({ phase }: TaskRecord, cause: string): number | undefined =>
  phase.name === 'landing' && phase.wait?.cause === cause ? phase.wait.since : undefined;

type HoldRule = (task: TaskRecord, hold: TaskHold, rules: Rules) => TaskRecord;

const wait: HoldRule = (task, { cause, why }, { now, patienceMs }) => {
  const since = waitingSince(task, cause) ?? now;
  const need = attention(task, cause, `${why}, after ${shortDuration(patienceMs)} of waiting`);
  const wasHandedOver = task.phase.name === 'held' && task.phase.need.key === need.key;
  if (wasHandedOver || now - since >= patienceMs) return enter(task, { name: 'held', need });
  return enter(task, { name: 'landing', why, wait: { cause, since } });
};

/** A base that others keep changing must not cost repairs without end. */
const MAX_LOST_RACES = 10;

const repair: HoldRule = (
  task,
  { cause, why, seenAt, endsRepairs, complaint, lostRace },
  rules,
) => {
  const { repairs, lostRaces: before = 0 } = attemptOf(task);
  const toldAt = waitingSince(task, cause);
  if (toldAt !== undefined)
    return seenAt - toldAt < rules.graceMs ? task : restart(task, why, rules);
  const isNew = !repairs.includes(cause);
  const lostRaces = Math.min(
    before + Number(isNew && lostRace === true),
    repairs.length,
    MAX_LOST_RACES,
  );
  const isSpent =
    repairs.length - lostRaces >= rules.maxRepairs || (endsRepairs && repairs.length > 0);
  if (isNew && isSpent) return restart(enter(task, task.phase, { complaint }), why, rules);
  if (rules.overBudget) return handOver(task, 'budget', `${why}. ${rules.overBudget}`);
  const need = attention(task, cause, why);
  const change = {
    complaint,
    repairs: isNew ? [...repairs, cause] : repairs,
    ...(lostRaces > 0 && { lostRaces }),
  };
  return enter(task, { name: 'sending', what: 'repair', key: cause, why, need }, change);
};

const askPerson: HoldRule = (task, { cause, why, advice = why, review }, { overBudget }) => {
  const need = attention(task, cause, advice);
  if (!review || overBudget || task.notified.includes(review)) return handOver(task, cause, advice);
  return enter(task, { name: 'sending', what: 'review', key: review, why, need });
};

const POLICIES: Record<HoldPolicy, HoldRule> = {
  send_back: repair,
  restart: (task, { why, complaint }, rules) =>
    restart(enter(task, task.phase, { complaint }), why, rules),
  person: askPerson,
  configure: askPerson,
  wait,
  give_up: (task, { why }) => enter(task, { name: 'failed', why }),
};

/** The answer to a repair or to review comments. */
function afterSending(task: TaskRecord, { type }: TaskEvent, rules: Rules): TaskRecord {
  if (task.phase.name !== 'sending') return task;
  const { what, key, why, need } = task.phase;
  if (type === 'sent') return enter(task, { name: 'working', why });
  if (what === 'review')
    return enter({ ...task, notified: [...task.notified, key] }, { name: 'held', need });
  if (type === 'sent_before')
    return enter(task, { name: 'landing', why, wait: { cause: key, since: rules.now } });
  const repairs = attemptOf(task).repairs.filter((asked) => asked !== key);
  return restart(enter(task, task.phase, { repairs }), why, rules);
}

function next(task: TaskRecord, event: TaskEvent, rules: Rules): TaskRecord {
  const { phase } = task;
  const attempt = attemptOf(task);
  const isUnstarted = !attempt.session && !attempt.prUrl;
  const merges = rules.goal === 'merge';
  switch (event.type) {
    case 'resumed': {
      const known = { ...task, fingerprint: event.fingerprint };
      // Only a batch, whose event has no fingerprint, reopens a merged or cancelled task.
      const keepsEnded = rules.goal !== 'session' || event.fingerprint !== undefined;
      const isSettled = isIn(task, 'merged', 'cancelled') && keepsEnded;
      return isSettled ? known : reopen(known);
    }
    case 'blocked':
      return isOver(task) ? task : enter(task, { name: 'blocked', why: event.why });
    case 'unblocked':
      return phase.name === 'blocked' ? reopen(task) : task;
    case 'started': {
      if (attempt.session || phase.name === 'merged') return task;
      const { session, fingerprint } = event;
      const change = {
        session,
        content: fingerprint && contentOf(fingerprint),
        context: undefined,
      };
      const after: Phase =
        phase.name === 'cancelled' ? { ...phase, intact: false } : { name: 'working' };
      return enter({ ...task, fingerprint }, after, change);
    }
    case 'not_started': {
      if (phase.name !== 'queued') return task;
      const { error, transient } = event;
      const why = `Did not start: ${error.message}`;
      return enter(task, { name: transient ? 'queued' : 'failed', why, error });
    }
    case 'adopted': {
      const { work, merged } = event;
      const isOwn = ({ session, prUrl }: Attempt): boolean =>
        Boolean((session && session.id === work.session?.id) || (prUrl && prUrl === work.prUrl));
      const own = task.attempts.findIndex(isOwn);
      if (own >= 0 && !merged) return task;
      // A person may have merged an earlier attempt. One that has not started is then dropped.
      if (own >= 0) {
        const attempts = isUnstarted ? task.attempts.slice(0, -1) : task.attempts;
        return enter({ ...task, attempts }, { name: 'merged' });
      }
      const isAhead = isUnstarted || merged || (work.number ?? 0) > attemptsUsed(task);
      if (isIn(task, 'merged', 'cancelled') || !isAhead) return task;
      const taken = isUnstarted
        ? enter(task, phase, work)
        : nextAttempt(task, { ...work, earlierUsage: undefined });
      return merged ? enter(taken, { name: 'merged' }) : reopen(taken);
    }
    case 'working':
      if (phase.name !== 'asking' && !awaitsVerdict(task)) return task;
      return enter(task, { name: 'working' }, { usage: event.usage ?? attempt.usage });
    case 'asked': {
      const { need, silent, usage } = event;
      if (!holdsSlot(task) || (phase.name === 'asking' && phase.need.key === need.key)) return task;
      const asking = enter(task, { name: 'asking', need }, { usage });
      if (!silent || !merges || attempt.repairs.length === 0) return asking;
      return restart(
        asking,
        'Its pull request was not repaired: its session fell silent',
        rules,
        need,
      );
    }
    case 'ended': {
      if (!holdsSlot(task)) return task;
      const { prUrl = attempt.prUrl, failure, noPull, usage = attempt.usage } = event;
      const lands = rules.goal !== 'session';
      const why = lands ? (prUrl ? undefined : (failure ?? noPull)) : failure;
      const name = why ? 'failed' : lands ? 'landing' : 'completed';
      return enter(task, { name, why }, { prUrl, usage });
    }
    case 'merged':
      return enter(task, { name: 'merged' });
    case 'ready':
      return awaitsVerdict(task) ? enter(task, { name: 'previewed', ready: true }) : task;
    case 'held': {
      const { hold } = event;
      // It may have been cancelled on its way into the queue.
      const known = hold.queued ? enter(task, phase, { queued: true }) : task;
      if (!awaitsVerdict(task)) return known;
      const followed = POLICIES[hold.policy](known, hold, rules);
      const writes = isIn(followed, 'sending', 'restarting');
      if (merges || (hold.decidesPreview && !writes)) return followed;
      return enter(task, { name: 'previewed', ready: false, why: hold.advice ?? hold.why });
    }
    case 'delayed': {
      if (phase.name !== 'landing') return task;
      const { wait = { cause: 'delay', since: rules.now } } = phase;
      return enter(task, { name: 'landing', why: event.why, wait });
    }
    case 'sent':
    case 'sent_before':
    case 'unrepairable':
      return afterSending(task, event, rules);
    case 'land_again':
      return phase.name === 'sending' ? enter(task, { name: 'landing' }) : task;
    case 'restarted': {
      if (phase.name !== 'restarting') return task;
      const attempt = { number: attemptsUsed(task) + 1, context: event.context };
      return nextAttempt(task, attempt, `Starting again: ${phase.why}`);
    }
    case 'restart_refused':
      return phase.name === 'restarting' && phase.need
        ? enter(task, { name: 'asking', need: phase.need })
        : task;
    case 'effect_failed':
      if (!isIn(task, 'sending', 'restarting')) return task;
      return handOver(task, 'effect', `${phase.why}, and nothing could be done: ${event.why}`);
    case 'notified':
      return { ...task, notified: [...new Set([...task.notified, event.key])] };
    case 'closed': {
      const close = (one: Attempt): Attempt =>
        one.key === event.key ? { ...one, closed: true } : one;
      return { ...task, attempts: task.attempts.map(close) };
    }
    case 'dequeued': {
      const dequeue = (one: Attempt): Attempt =>
        one.prUrl === event.prUrl ? { ...one, queued: undefined } : one;
      const known = { ...task, attempts: task.attempts.map(dequeue) };
      return event.merged ? enter(known, { name: 'merged' }) : known;
    }
    case 'retried':
      return canRetry(task) ? retry(task) : task;
    case 'cancelled':
      if (isOver(task)) return task;
      return enter(task, { name: 'cancelled', why: 'Cancelled.', intact: !holdsSlot(task) });
  }
}

export const canRetry = (task: TaskRecord): boolean =>
  isIn(task, 'failed', 'cancelled', 'asking', 'held', 'previewed') || isClaimedElsewhere(task);

/** The pull requests that a merge queue would merge although they were cancelled or replaced. */
export function unwantedInQueue(task: TaskRecord): string[] {
  const attempts = isIn(task, 'cancelled') ? task.attempts : task.attempts.slice(0, -1);
  return attempts.flatMap(({ queued, prUrl }) => (queued && prUrl) || []);
}

/**
 * The effects that a task's state requires. A process that takes over after a kill gets the same.
 */
export function effectsOf(task: TaskRecord, { goal }: Rules): TaskEffect[] {
  const { phase, attempts, notified } = task;
  const { key, prUrl } = attemptOf(task);
  const effects: TaskEffect[] = [];
  if (phase.name === 'asking' || phase.name === 'held') {
    const { need } = phase;
    effects.push({ type: 'notify', key: need.key, need });
    if (need.kind !== 'attention') effects.push({ type: 'ask', key: `ask/${need.key}`, need });
  }
  if (phase.name === 'failed') effects.push({ type: 'announce_failure', key: `failed/${key}` });
  if (goal === 'merge') {
    if (phase.name === 'sending') effects.push({ type: phase.what, key: phase.key });
    if (phase.name === 'restarting')
      effects.push({ type: 'restart', key: `restart/${key}`, silent: phase.need !== undefined });
    for (const url of unwantedInQueue(task))
      effects.push({ type: 'dequeue', key: `dequeue/${url}`, prUrl: url });
    for (const { key, closed, prUrl: url } of attempts) {
      if (!url || closed) continue;
      if (prUrl && url !== prUrl)
        effects.push({ type: 'close', key, prUrl: url, replacedBy: prUrl });
      else if (phase.name === 'failed')
        effects.push({ type: 'give_up', key: `give-up/${url}`, prUrl: url, why: phase.why ?? '' });
    }
  }
  return effects.filter((effect) => !notified.includes(effect.key));
}

/** The one place where a task changes. */
export function step(
  task: TaskRecord,
  event: TaskEvent,
  rules: Rules,
): { task: TaskRecord; effects: TaskEffect[] } {
  const isStale = event.attempt !== undefined && event.attempt !== attemptOf(task).key;
  let after = isStale ? task : next(task, event, rules);
  // The task was edited after the failed attempt began, so its new text gets an attempt.
  if (isIn(after, 'failed') && isEdited(after))
    after = nextAttempt(after, { number: 1 }, `Starting with its new text. ${after.phase.why}`);
  return { task: after, effects: effectsOf(after, rules) };
}
