import { RequestError, type StopReason } from '@agentclientprotocol/sdk';
import { oneLine, redact, toFailure } from '@jules-kit/core/internal';
import { textAt } from '../fields.js';
import { AGENT_VARIABLES } from '../settings/schema.js';
import type { Agent, TurnOutcome } from '../types.js';
import { AUTH_REQUIRED } from './conversation.js';

const FIRST_SIGNAL_CODE = 129;

const STOPS: Record<
  Exclude<StopReason, 'end_turn'>,
  { type: 'failed' | 'crashed'; what: string }
> = {
  refusal: { type: 'failed', what: 'refused the task. Reword it' },
  max_tokens: { type: 'failed', what: "reached the model's limit on tokens. Split the task" },
  max_turn_requests: { type: 'failed', what: 'reached its own limit on requests. Split the task' },
  cancelled: { type: 'crashed', what: 'cancelled its own turn' },
};

const quote = (text: string): string => oneLine(redact(text.slice(0, 5000)), 600);

export function outcomeOfStop({ name }: Agent, reason: string | undefined): TurnOutcome {
  const known = Object.entries(STOPS).find(([key]) => key === reason)?.[1];
  if (known?.type === 'crashed') return { type: 'crashed', reason: `${name} ${known.what}.` };
  if (known) return { type: 'failed', reason: `${name} ${known.what}.`, blame: 'prompt' };
  return { type: 'failed', reason: `${name} stopped for an unknown reason: ${quote(`${reason}`)}` };
}

/** For errors that the gateway did not see, as with an agent on its own login. */
export function outcomeOfErrorText({ name }: Agent, text: string): TurnOutcome {
  const reason = `${name} failed: ${quote(text)}`;
  const rateLimited = /\b429\b|rate.?limit|too many requests/i.test(text);
  if (rateLimited || /\b(?:50[023]|529)\b|overloaded/i.test(text)) {
    return { type: 'unavailable', reason, rateLimited };
  }
  // An ACP adapter keeps running when the agent behind it dies, and reports that as text.
  const engineDied = /process (?:has )?(?:exited|terminated)|SIG[A-Z]{3,4}\b/i.test(text);
  return engineDied ? { type: 'crashed', reason } : { type: 'failed', reason, blame: 'prompt' };
}

export function outcomeOfError(agent: Agent, error: unknown): TurnOutcome {
  if (!(error instanceof RequestError)) {
    const { message, suggestion = '' } = toFailure(error);
    const reason = `Cannot run ${agent.name}: ${quote(message)} ${suggestion}`.trim();
    return { type: 'failed', reason };
  }
  if (error.code === AUTH_REQUIRED || error.code === 401) {
    const remedy = agent.loginEnv
      ? 'Log in with the agent itself, or set'
      : 'No login reaches the sandbox. Set';
    const variables = agent.settings.command
      ? `${AGENT_VARIABLES.provider} and ${AGENT_VARIABLES.apiKey}`
      : AGENT_VARIABLES.apiKey;
    const reason = `${agent.name} asks for a login (${quote(error.message)}). ${remedy} ${variables}.`;
    return { type: 'failed', reason };
  }
  const { data, code, message } = error;
  const more = textAt(data, 'details') ?? textAt(data, 'message') ?? textAt(data, 'errorKind');
  return outcomeOfErrorText(agent, [code > 0 && code, message, more].filter(Boolean).join(': '));
}

export function outcomeOfExit(
  { name }: Agent,
  { code, stderr, answered }: { code: number; stderr: string; answered: boolean },
): TurnOutcome {
  const output = stderr.trim() && ` Its last output: ${oneLine(redact(stderr), 2000)}`;
  // A program that gives up before its first answer will do the same next time.
  if (!answered && code < FIRST_SIGNAL_CODE) {
    const reason = `${name} exited with code ${code} before it spoke ACP.${output}`;
    return { type: 'failed', reason };
  }
  return { type: 'crashed', reason: `${name} exited with code ${code}.${output}` };
}
