import { randomUUID } from 'node:crypto';
import { runTurn, type TurnEvent, type TurnLimits, type TurnOutcome } from '@jules-kit/agents';
import { attempt, digest, plural } from '@jules-kit/core/internal';
import { identityVariables } from '@jules-kit/git/internal';
import {
  agentMessage,
  commandRun,
  planApproved,
  planGenerated,
  progress,
} from '../session/activities.js';
import {
  addUsage,
  type Binding,
  limitsLeft,
  NO_USAGE,
  reachedLimit,
  type Usage,
} from '../session/state.js';
import type { Job } from './job.js';
import { recapOf } from './prompt.js';

/** The most working time that a kill of the server leaves uncounted. */
const COUNT_MS = 5000;

export const newPlanId = (): string => randomUUID().replaceAll('-', '');

export function limitReached(limit: keyof TurnLimits, binding: Binding): string {
  const { maxMinutes, maxRequests, maxTokens = 0 } = binding;
  const reached = {
    timeMs: `${plural(maxMinutes, 'minute')} (JULES_MAX_MINUTES)`,
    requests: `${plural(maxRequests, 'model request')} (JULES_MAX_REQUESTS)`,
    tokens: `${plural(maxTokens, 'token')} (JULES_MAX_TOKENS)`,
  }[limit];
  return `The session reached its limit of ${reached}.`;
}

/** Gives the agent one prompt, and records what it does and spends. */
export async function runAgent(job: Job, prompt: string): Promise<TurnOutcome> {
  const { stored, setup, clock, signal } = job;
  const limits = limitsLeft(stored.state);
  const limit = reachedLimit(stored.state);
  if (limit) return { type: 'limit', limit };
  const [agent, sandbox, identity] = await Promise.all([
    setup.agent((text) => job.record(progress(text)), signal),
    setup.sandbox(),
    setup.identity(),
  ]);

  const { conversation, approval } = stored.state;
  const { maxSilentMinutes } = stored.state.setup;
  const program = digest(
    setup.settings.agent.agent,
    setup.settings.agent.command,
    sandbox.confined,
  );
  const known = conversation?.agent === program ? conversation : undefined;
  const mode = approval === 'needed' ? 'plan' : 'work';
  const startedAt = clock.now();
  let counted = NO_USAGE;
  let checklist = '';
  const count = (totals: Omit<Usage, 'timeMs'>): void => {
    const now = { ...totals, timeMs: clock.now() - startedAt };
    job.emit({ type: 'usage', added: addUsage(now, counted, -1) });
    counted = now;
  };
  const onEvent = (event: TurnEvent): void => {
    switch (event.type) {
      case 'started':
        return job.record(progress(`Started ${agent.name}`));
      case 'conversation': {
        if (event.id === known?.id) return undefined;
        const costBeforeUsd = stored.state.usage.costUsd ?? 0;
        const begun = { agent: program, id: event.id, costBeforeUsd };
        return job.emit({ type: 'conversation', conversation: begun });
      }
      case 'message':
        return job.record(agentMessage(event.text));
      case 'command':
        return job.record(commandRun(event.command, event.output, event.exitCode));
      case 'edit':
        return job.record(progress(`Edited ${event.paths.join(', ')}`, 'agent'));
      case 'tool':
        return job.record(progress(event.title, 'agent'));
      case 'notice':
        return job.record(progress(event.text));
      case 'plan': {
        // A checklist is sent again each time that an item is ticked.
        const steps = digest(event.steps);
        if (mode === 'plan' || steps === checklist) return undefined;
        checklist = steps;
        const id = newPlanId();
        return job.record(planGenerated(id, event.steps), planApproved(id, 'system'));
      }
      case 'usage':
        return count(event.usage);
      case 'rate_limited':
        return job.onRateLimit();
    }
  };
  // A failed write shows at the next event, which ends the turn.
  const timer = setInterval(() => void attempt(() => count(counted)), COUNT_MS);
  const { outcome, usage } = await runTurn(
    { agent, sandbox, clock, silenceMs: maxSilentMinutes && maxSilentMinutes * 60_000 },
    {
      prompt,
      mode,
      limits,
      folders: stored.folders,
      conversationId: known?.id,
      earlierCostUsd: known && (stored.state.usage.costUsd ?? 0) - known.costBeforeUsd,
      recap: job.sent ? job.sent.recap : recapOf(stored),
      env: identityVariables(identity),
    },
    { signal, onEvent },
  ).finally(() => clearInterval(timer));
  count(usage);
  return outcome;
}
