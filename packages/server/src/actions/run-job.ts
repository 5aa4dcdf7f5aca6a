import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentSettings } from '@jules-kit/agents';
import {
  invalid,
  isKitError,
  parseJson,
  parseRepository,
  recode,
  systemClock,
  validate,
  writeFileSafely,
} from '@jules-kit/core/internal';
import { CheckoutMaker, FileRef } from '@jules-kit/git/internal';
import type { GitHub } from '@jules-kit/pr';
import * as z from 'zod';
import type { NewActivity } from '../session/activities.js';
import type { Effect, SessionEvent } from '../session/events.js';
import { addUsage } from '../session/state.js';
import { step } from '../session/step.js';
import { type SessionSettings, SessionSettingsSchema } from '../setup/settings.js';
import { Setup } from '../setup/setup.js';
import { SessionStore } from '../store/session-store.js';
import { type Job, obstacleOf, withoutSecrets } from '../turn/job.js';
import { testWork } from '../turn/test-work.js';
import { runLocalTurn } from '../turn/turn.js';
import { packHome, unpackHome } from './home.js';
import {
  InputsSchema,
  type JobRequest,
  readRequest,
  requestRefOf,
  writeResult,
} from './protocol.js';

export interface SessionJobOptions {
  /** The file that holds the dispatch's event. */
  eventPath: string;
  /** The repository that the job runs in, as `owner/name`. */
  repo: string;
  github: GitHub;
  /** The file to write the encrypted result to. */
  output: string;
  /** An empty folder for the session. */
  folder: string;
  cacheFolder: string;
  /** The job's own settings, with its keys, for the agent that the request names. */
  settingsFor(agent: AgentSettings): Promise<SessionSettings>;
  /** Stops the agent. Its work so far is still written. */
  signal: AbortSignal;
}

type Result = Parameters<typeof writeResult>[0];

async function setupOf(request: JobRequest, options: SessionJobOptions): Promise<Setup> {
  const { session, agent, identity, needsBaseUrl } = request;
  const given = await options.settingsFor(agent);
  if (needsBaseUrl && !given.agent.baseUrl) {
    throw invalid(
      'Your model has an address of its own, and the job has none.',
      'Set the repository variable JULES_AGENT_BASE_URL. A job sends its key to no address that a dispatch names.',
    );
  }
  // Without the sandbox, the agent could read the key from this process.
  const sandbox = { ...given.sandbox, sandbox: true };
  const settings = validate(SessionSettingsSchema, {
    ...given,
    sandbox,
    identity,
    runner: 'local',
  });
  try {
    const setup = new Setup(settings, options.cacheFolder).choosing(session.choice);
    await setup.sandbox();
    return setup;
  } catch (error) {
    if (!isKitError(error, 'AUTH_MISSING', 'VALIDATION')) throw error;
    const suggestion = `${error.suggestion ?? ''} On Actions, a key is a secret of ${options.repo}.`;
    throw recode(error, error.code, '', { suggestion });
  }
}

/** The same turn and tests as on the server's own machine, over a copy of the session. */
async function perform(request: JobRequest, options: SessionJobOptions): Promise<Result> {
  const { session, prompt, interrupted, pull, recap, work, home } = request;
  const { folder, cacheFolder, signal } = options;
  const setup = await setupOf(request, options);
  const stored = new SessionStore(folder).create(session, prompt);
  if (work) await stored.saveWork({ ...work, patch: '' });
  if (home) await unpackHome(home, stored.folders.home);

  const clock = systemClock;
  const seen = { baseMerged: false, isSaved: false, wasRateLimited: false };
  const apply = (event: SessionEvent): Effect[] => {
    const { session: next, effects } = step(stored.state, event, clock.now());
    stored.state = next;
    seen.baseMerged ||= event.type === 'checkout_ready' && event.baseMerged;
    seen.isSaved ||= event.type === 'work_saved';
    return effects;
  };
  let reported = 0;
  const newActivities = (): NewActivity[] => {
    const indexes = [...stored.log.times.keys()].slice(reported);
    reported += indexes.length;
    return stored.log.read(indexes);
  };
  const job: Job = {
    stored,
    setup,
    clock,
    cacheFolder,
    signal,
    sent: { pull, recap },
    abandoned: new AbortController().signal,
    checkouts: new CheckoutMaker(join(folder, 'mirrors')),
    emit: (event) => void apply(event),
    record: (...activities) => stored.record(withoutSecrets(activities, setup.secrets), 0),
    removeCheckout: () => {},
    onRateLimit: () => void (seen.wasRateLimited = true),
  };

  const turn = await runLocalTurn(job, interrupted).catch((error: unknown) => ({
    ending: obstacleOf(error, signal),
    unsaved: false,
  }));
  const { checkout, conversation, usage, work: saved } = stored.state;
  const result = {
    ...turn,
    ...seen,
    checkout,
    conversation,
    usage: addUsage(usage, session.usage, -1),
    activities: newActivities(),
    message: saved?.message,
    work: saved && seen.isSaved ? { ...saved, pack: await stored.packOf(saved) } : undefined,
    home: await packHome(stored.folders.home).catch(() => undefined),
  };
  if (!apply({ type: 'turn_ended', ...turn }).includes('test')) return result;
  const ending = await testWork(job).catch((error: unknown) => obstacleOf(error, signal));
  return Object.assign(result, { test: { ending, activities: newActivities() } });
}

/**
 * Runs the turn that a job was dispatched for. The job's log is public, so an error that
 * could quote the session goes into the encrypted result, and is not thrown.
 */
export async function runJob(options: SessionJobOptions): Promise<void> {
  const { eventPath, repo, github, output, signal } = options;
  const event = z
    .object({ inputs: InputsSchema })
    .safeParse(parseJson(await readFile(eventPath, 'utf8')));
  if (!event.success) throw invalid('This run was not dispatched by a jules-kit server.');
  const { turn, key, request: inline } = event.data.inputs;
  const envelope = inline
    ? Buffer.from(inline, 'base64')
    : await new FileRef(
        await github.remote(parseRepository(repo)),
        requestRefOf(turn),
        signal,
      ).read();
  let result: Result;
  try {
    result = await perform(readRequest(envelope, key), options);
  } catch (error) {
    result = { ending: obstacleOf(error, signal) };
  }
  await writeFileSafely(output, writeResult(result, key));
}
