import { randomInt } from 'node:crypto';
import { agentNameOf } from '@jules-kit/agents/internal';
import {
  type AgentChoice,
  invalid,
  KitError,
  namesAgent,
  oneLine,
  repositoryName,
  validate,
} from '@jules-kit/core/internal';
import type * as z from 'zod';
import type { Session } from '../session/state.js';
import type { Setup } from '../setup/setup.js';
import { missingLogin, NEEDS_REPOSITORY } from '../setup/sources.js';
import type { StoredSession } from '../store/stored-session.js';
import type { Call } from './call.js';
import { checkSameRequest, requestIdOf, SessionBody } from './requests.js';
import { findSource } from './source-methods.js';

type SourceContext = NonNullable<z.output<typeof SessionBody>['sourceContext']>;

const MAX_MADE_TITLE = 72;

/** Twenty digits, as Jules's ids had. */
const newSessionId = (): string => `${randomInt(1e9, 1.8e9)}${randomInt(1e9, 1e10)}`;

function titleFrom(prompt: string): string {
  const [line = ''] = prompt.trim().slice(0, 1000).split('\n');
  return oneLine(line.replace(/^#+\s/, ''), MAX_MADE_TITLE) || 'Untitled';
}

/** A model belongs to one agent, so the session keeps that agent when the default changes. */
function choiceOf({ agent, model }: AgentChoice, { settings }: Setup): AgentChoice | undefined {
  if (!namesAgent({ agent, model })) return undefined;
  return { agent: agent ?? agentNameOf(settings.agent), model };
}

/** Refuses what could only fail after the agent has been paid for. */
async function checkSource(
  setup: Setup,
  { source, githubRepoContext, workingBranch, environmentVariablesEnabled }: SourceContext,
  autoPr: boolean,
): Promise<Session['source']> {
  const { startingBranch } = githubRepoContext;
  if (autoPr && !setup.github.hasCredentials) throw missingLogin();
  if (autoPr && workingBranch === startingBranch)
    throw invalid('workingBranch must differ from startingBranch.');
  const found = await findSource(setup, source);
  const repo = repositoryName(found);
  if (autoPr && found.canPush === false) {
    throw new KitError('FORBIDDEN', `The GitHub credentials cannot push to ${repo}.`, {
      suggestion: 'Use ones that can, or start the session without a pull request.',
    });
  }
  return {
    repo,
    startingBranch,
    workingBranch: workingBranch || undefined,
    environmentVariablesEnabled,
  };
}

export async function createSession({ engine, store, ...call }: Call): Promise<StoredSession> {
  const body = validate(SessionBody, call.body);
  const createRequest = requestIdOf(call.requestId, body);
  const earlier = (): StoredSession | undefined => {
    const found = createRequest && store.madeBy(createRequest.id);
    if (found) checkSameRequest(found.state.createRequest, createRequest);
    return found;
  };
  const known = earlier();
  if (known) return known;

  const { prompt, title, sourceContext, automationMode, requirePlanApproval } = body;
  const choice = choiceOf(body, call.setup);
  const setup = call.setup.choosing(choice);
  const autoPr = sourceContext !== undefined && automationMode === 'AUTO_CREATE_PR';
  const [source] = await Promise.all([
    sourceContext && checkSource(setup, sourceContext, autoPr),
    setup.check(),
  ]);
  if (setup.usesActions) {
    if (!source) throw invalid(NEEDS_REPOSITORY);
    await setup.sources.checkWorkflow(source.repo);
  }
  const fields = {
    id: newSessionId(),
    title: title || titleFrom(prompt),
    approval: requirePlanApproval ? 'needed' : 'not_needed',
    setup: engine.adopt(setup),
  } as const;
  // A resend may have overtaken this request during the checks.
  return earlier() ?? engine.create({ ...fields, source, autoPr, choice, createRequest }, prompt);
}
