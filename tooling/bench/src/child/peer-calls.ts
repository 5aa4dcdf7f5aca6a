import type { JulesClient } from '@google/jules-sdk';
import type { Callable } from './handlers.js';
import { setting } from './usage.js';

interface Task {
  source: string;
  branch: string;
  prompt: string;
  title: string;
}

/** The fields of our handlers' inputs that the SDK's calls read. */
interface Input extends Task {
  sessionId: string;
  text: string;
  limit: number;
  tasks: Task[];
}

function sdk(call: (jules: JulesClient, input: Input) => PromiseLike<unknown>) {
  return async (): Promise<Callable> => {
    const { jules } = await import('@google/jules-sdk');
    return { execute: async (input: Input) => ({ success: true, data: await call(jules, input) }) };
  };
}

async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const found: Item[] = [];
  for await (const item of items) found.push(item);
  return found;
}

function configOf({ prompt, title, source, branch }: Task) {
  return {
    prompt,
    title,
    source: { github: source.replace('sources/github/', ''), baseBranch: branch },
  };
}

/** By package, the call that does the job of one of our handlers, on that handler's input. */
export const PEER_CALLS: Record<string, Record<string, () => Promise<Callable>>> = {
  '@google/jules-sdk': {
    ListSourcesHandler: sdk((jules) => all(jules.sources())),
    // Its default pages are shorter, and it would write each session to disk.
    ListSessionsHandler: sdk((jules) => jules.sessions({ pageSize: 100, persist: false }).all()),
    SessionPageHandler: sdk((jules) => jules.sessions({ pageSize: 50, persist: false })),
    GetSessionHandler: sdk((jules, { sessionId }) => jules.session(sessionId).info()),
    GetOutputsHandler: sdk((jules, { sessionId }) => jules.session(sessionId).info()),
    ListActivitiesHandler: sdk(async (jules, { sessionId, limit }) =>
      (await all(jules.session(sessionId).history())).slice(-limit),
    ),
    ActivityPageHandler: sdk((jules, { sessionId }) =>
      jules.session(sessionId).activities.list({ pageSize: 30 }),
    ),
    ApprovePlanHandler: sdk((jules, { sessionId }) => jules.session(sessionId).approve()),
    SendMessageHandler: sdk((jules, { sessionId, text }) => jules.session(sessionId).send(text)),
    CancelSessionHandler: sdk((jules, { sessionId }) => jules.session(sessionId).archive()),
    CreateSessionHandler: sdk(async (jules, input) => (await jules.run(configOf(input))).id),
    DispatchHandler: sdk(async (jules, input) => {
      const started = jules.all(input.tasks, configOf, { concurrency: 10 });
      return (await started).map(({ id }) => id);
    }),
  },
  '@google/jules-merge': {
    SessionCheckHandler: async () => {
      const { createJulesClient, SessionCheckHandler } = await import('@google/jules-merge');
      const { Octokit } = await import('@octokit/rest');
      return new SessionCheckHandler(
        new Octokit({ auth: setting('GITHUB_TOKEN') }),
        createJulesClient,
      );
    },
    GitCheckHandler: async () => new (await import('@google/jules-merge')).GitCheckHandler(),
    InitHandler: async () => new (await import('@google/jules-merge')).InitHandler(),
  },
};
