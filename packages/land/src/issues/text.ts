import {
  attemptOf,
  type Need,
  type Phase,
  pullNumberOf,
  type TaskRecord,
} from '@jules-kit/dispatch/internal';
import { quote } from '../send-back/message.js';
import type { Withdrawal } from './reader.js';

export const APPROVE = '/approve';

const MAX_REASON = 2000;
/** GitHub takes 65,536 characters. */
const MAX_REQUEST = 20_000;
const RELABEL = 'remove the label and add it again';

/** Why an issue of the set cannot start, and how to go on. */
export const REFUSALS: Partial<Record<Withdrawal, [why: string, advice: string]>> = {
  untrusted: [
    'Its label is not known to come from someone with write access.',
    `Someone who has it can ${RELABEL}.`,
  ],
  reopened: [
    'It was reopened by someone without write access.',
    `Someone who has it can ${RELABEL}.`,
  ],
  text_lost: [
    'It was edited, and its history does not show the text as it stood when it was labelled.',
    `Read it as it is now, then ${RELABEL}.`,
  ],
  named_text_lost: [
    'It was edited, and its history does not show the text as it stood when it was first taken.',
    'Read it as it is now, then name it with --again.',
  ],
};

const CANCEL_REASONS: Partial<Record<Withdrawal, string>> = {
  closed: 'The issue was closed.',
  unlabelled: 'The label was removed.',
};

export interface Facts {
  record?: TaskRecord;
  withdrawal?: Withdrawal;
  /** The issues that it waits for, as links. */
  waitsFor: string[];
  cycle?: number[];
  isLabelled: boolean;
  secrets: Iterable<string>;
}

function waitingText({ cycle, waitsFor }: Facts): string {
  if (cycle)
    return `**Blocked.** These issues depend on each other in a cycle: #${cycle.join(' → #')}. Close one, or remove a dependency.`;
  return waitsFor.length > 0 ? `**Blocked** by ${waitsFor.join(', ')}.` : '**Waiting to start.**';
}

/** The agent's words stand in a code block, where GitHub sees no mention, link or mark. */
function requestText({ kind, message, steps = [] }: Need, secrets: Iterable<string>): string {
  const plan = steps.map(({ title, description }, index) =>
    [`${index + 1}. ${title}`, description].filter(Boolean).join('\n   '),
  );
  const parts: Record<Need['kind'], string[]> = {
    plan: [
      '**The plan needs approval.**',
      quote(plan.join('\n'), secrets, MAX_REQUEST),
      `Someone with write access can reply with only \`${APPROVE}\`. Any other reply goes to the agent, as a change to the plan.`,
    ],
    question: [
      '**The agent has a question.**',
      quote(message, secrets, MAX_REQUEST),
      'The next reply from someone with write access is the answer.',
    ],
    attention: ['**This needs a person.**', quote(message, secrets, MAX_REASON)],
  };
  return parts[kind].join('\n\n');
}

function stateText(phase: Phase, facts: Facts): string {
  const { secrets, isLabelled } = facts;
  const reason = quote(phase.why ?? '', secrets, MAX_REASON);
  const retry = `To try again, ${isLabelled ? RELABEL : 'use `jules-dispatch retry`'}.`;
  switch (phase.name) {
    case 'blocked':
    case 'queued':
      return waitingText(facts);
    case 'working':
      return '**An agent is working on this.**';
    case 'asking':
    case 'held':
      return requestText(phase.need, secrets);
    case 'landing':
    case 'sending':
    case 'restarting':
      return '**The pull request is being checked.**';
    case 'previewed':
      return phase.ready ? '**Ready to merge.**' : `**Not ready to merge.**\n\n${reason}`;
    case 'completed':
      return '**The agent has finished.**';
    case 'merged':
      return '**Merged.**';
    case 'failed':
      return `**Failed.** ${retry}\n\n${reason}`;
    case 'cancelled':
      return `**Cancelled.** ${(facts.withdrawal && CANCEL_REASONS[facts.withdrawal]) ?? retry}`;
  }
}

/** It holds nothing that changes while the state does not, such as a time or the latest activity. */
export function commentText(facts: Facts): string {
  const { record, withdrawal } = facts;
  const refusal = withdrawal && REFUSALS[withdrawal];
  const isMerged = record?.phase.name === 'merged';
  if (!record || (refusal && !isMerged)) return `**Not taken.** ${refusal?.join(' ') ?? ''}`.trim();
  const pull = pullNumberOf(attemptOf(record).prUrl);
  return [stateText(record.phase, facts), pull && `Pull request: #${pull}`]
    .filter(Boolean)
    .join('\n\n');
}
