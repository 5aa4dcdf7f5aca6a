import type { PlanStep } from '@jules-kit/agents';
import { clip, oneLine } from '@jules-kit/core/internal';
import type { Activity } from '@jules-kit/jules-client';
import type { Work } from './state.js';

/** An activity before it has an id and a time. */
export interface NewActivity {
  body: Partial<Activity>;
  /** A patch is stored once, and joins its activity when that is read. */
  work?: Pick<Work, 'base' | 'head'>;
}

const MAX_TITLE = 80;
const MAX_DESCRIPTION = 4000;

/** As Jules did, a title that is cut ends in three dots, and the description has the whole text. */
export function progress(text: string, originator = 'system'): NewActivity {
  const line = oneLine(text, MAX_DESCRIPTION);
  const progressUpdated =
    line.length <= MAX_TITLE
      ? { title: line }
      : { title: `${clip(line, MAX_TITLE - 2).slice(0, -1)}...`, description: line };
  return { body: { originator, progressUpdated } };
}

export function commandRun(
  command: string,
  output: string,
  exitCode?: number,
  originator = 'agent',
): NewActivity {
  const { body } = progress(`Ran: ${command}`, originator);
  return { body: { ...body, artifacts: [{ bashOutput: { command, output, exitCode } }] } };
}

export function agentMessage(text: string): NewActivity {
  return { body: { originator: 'agent', agentMessaged: { agentMessage: text } } };
}

export function userMessage(text: string): NewActivity {
  return { body: { originator: 'user', userMessaged: { userMessage: text } } };
}

export function planGenerated(id: string, steps: PlanStep[]): NewActivity {
  const numbered = steps.map((step, index) => ({ id: `${id}-${index}`, ...step, index }));
  return { body: { originator: 'agent', planGenerated: { plan: { id, steps: numbered } } } };
}

export function planApproved(planId: string, originator: 'user' | 'system'): NewActivity {
  return { body: { originator, planApproved: { planId } } };
}

const patchOf = (work: Work | undefined): NewActivity['work'] =>
  work?.hasPatch ? { base: work.base, head: work.head } : undefined;

export function completion(work: Work | undefined): NewActivity {
  return { body: { originator: 'agent', sessionCompleted: {} }, work: patchOf(work) };
}

export function failure(reason: string, work: Work | undefined): NewActivity {
  return { body: { originator: 'system', sessionFailed: { reason } }, work: patchOf(work) };
}
