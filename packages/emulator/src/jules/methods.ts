import type { Repositories } from '../git/repositories.js';
import type { Repository } from '../git/repository.js';
import type { Incoming, Param } from '../http/exchange.js';
import type { Context } from '../settings.js';
import type { AgentRun } from './agent-run.js';
import type { Engine } from './engine.js';
import { invalid, notFound, preconditionFailed } from './errors.js';
import { activityFilter, sessionFilter, sourceFilter } from './filter.js';
import {
  emptyBody,
  mergingMessageBody,
  messageBody,
  pageSize,
  readBody,
  sessionBody,
  timeToken,
} from './input.js';
import { FIELDS } from './resources.js';
import type { Session } from './session.js';

export interface Call extends Incoming {
  param: Param;
  /** Give a token that leads to this same page. */
  repeatPage: boolean;
}

export interface Method {
  name: string;
  /** The fields of its reply, in the syntax of a mask. */
  fields: string;
  run(call: Call): unknown;
}

interface Listing<Item> {
  key: string;
  items: Item[];
  defaultSize: number;
  keep: (item: Item) => boolean;
  token: (item: Item) => string;
  resource: (item: Item) => unknown;
}

async function page<Item>(call: Call, listing: Listing<Item>): Promise<object> {
  const size = pageSize(call.query.pageSize, listing.defaultSize);
  const items: Item[] = [];
  for (const item of listing.items) {
    if (listing.keep(item) && items.push(item) > size) break;
  }
  const next = items[call.repeatPage ? 0 : size];
  const resources = await Promise.all(items.slice(0, size).map(listing.resource));
  return {
    [listing.key]: resources.length > 0 ? resources : undefined,
    nextPageToken: next && listing.token(next),
  };
}

function sourceId(repository: Repository): string {
  return `github/${repository.fullName}`;
}

async function sourceResource(repository: Repository): Promise<object> {
  const branches = [...(await repository.branches()).keys()];
  return {
    name: repository.source,
    githubRepo: {
      owner: repository.owner,
      repo: repository.name,
      isPrivate: repository.private || undefined,
      defaultBranch: { displayName: repository.defaultBranch },
      branches: branches.map((displayName) => ({ displayName })),
    },
    id: sourceId(repository),
  };
}

/** The twelve methods of the API, by verb and path. */
export function julesMethods(
  { settings }: Context,
  engine: Engine,
  repositories: Repositories,
): Record<string, Method> {
  const sessionOf = (call: Call): Session => engine.sessions.find(call.param('id')) ?? notFound();

  function timelineOf(call: Call): Session['timeline'] {
    const session = sessionOf(call);
    const ready = session.state !== 'QUEUED' && !session.isYoungerThan(settings.activityLagMs);
    return ready ? session.timeline : notFound();
  }

  function write(call: Call, change: (run: AgentRun, session: Session) => void): Promise<Session> {
    return engine.schedule.serially(() => {
      const session = sessionOf(call);
      change(engine.runOf(session), session);
      return session;
    });
  }

  function create(call: Call): object {
    const body = readBody(sessionBody, call.body);
    const sourceContext = body.sourceContext ?? undefined;
    const repository =
      sourceContext && (repositories.findSource(sourceContext.source) ?? notFound());
    if (engine.sessions.isOverQuota()) preconditionFailed();
    const autoPr = body.automationMode === 'AUTO_CREATE_PR';
    const session = engine.start({
      prompt: body.prompt,
      title: body.title || undefined,
      repository,
      sourceContext: sourceContext && {
        ...sourceContext,
        workingBranch: sourceContext.workingBranch || undefined,
        environmentVariablesEnabled: sourceContext.environmentVariablesEnabled || undefined,
      },
      requirePlanApproval: body.requirePlanApproval ?? false,
      autoPr,
    });
    return {
      ...session.toResource(),
      state: undefined,
      createTime: undefined,
      updateTime: undefined,
      requirePlanApproval: body.requirePlanApproval || undefined,
      automationMode: autoPr ? body.automationMode : undefined,
    };
  }

  const archiving = (name: string, action: 'archive' | 'unarchive'): Method => ({
    name,
    fields: FIELDS.session,
    run: async (call) => {
      readBody(emptyBody, call.body);
      return (await write(call, (run) => run[action]())).toResource();
    },
  });

  return {
    'GET /sources': {
      name: 'ListSources',
      fields: `nextPageToken,sources(${FIELDS.source})`,
      run: (call) => {
        const sources = repositories.sources();
        const { pageToken, filter } = call.query;
        const start = pageToken ? sources.findIndex((each) => sourceId(each) === pageToken) : 0;
        if (start < 0) invalid('Invalid page token.', 'page_token');
        return page(call, {
          key: 'sources',
          items: sources.slice(start),
          defaultSize: 30,
          keep: sourceFilter(filter),
          token: sourceId,
          resource: sourceResource,
        });
      },
    },
    'GET /sources/*id': {
      name: 'GetSource',
      fields: FIELDS.source,
      run: (call) =>
        sourceResource(repositories.findSource(`sources/${call.param('id')}`) ?? notFound()),
    },
    'POST /sessions': { name: 'CreateSession', fields: FIELDS.session, run: create },
    'GET /sessions': {
      name: 'ListSessions',
      fields: `nextPageToken,sessions(${FIELDS.session})`,
      run: (call) => {
        const wanted = sessionFilter(call.query.filter);
        const from = timeToken(call.query.pageToken);
        return page(call, {
          key: 'sessions',
          items: engine.sessions.newestFirst(),
          defaultSize: 30,
          keep: (session) =>
            (from === undefined || session.spec.created <= from) &&
            wanted(session) &&
            !(settings.listLagMs > 0 && session.isYoungerThan(settings.listLagMs)),
          token: (session) => String(session.spec.created),
          resource: (session) => session.toResource(),
        });
      },
    },
    'GET /sessions/:id': {
      name: 'GetSession',
      fields: FIELDS.session,
      run: (call) => sessionOf(call).toResource(),
    },
    'DELETE /sessions/:id': {
      name: 'DeleteSession',
      fields: '*',
      run: (call) => engine.schedule.serially(() => engine.delete(sessionOf(call))),
    },
    'POST /sessions/:id\\:sendMessage': {
      name: 'SendMessage',
      fields: '*',
      run: async (call) => {
        const schema = settings.mergeBase ? mergingMessageBody : messageBody;
        const { prompt, mergeBase } = readBody<{ prompt: string; mergeBase?: boolean }>(
          schema,
          call.body,
        );
        await write(call, (run, { state }) =>
          state === 'QUEUED' ? notFound() : run.message(prompt, mergeBase),
        );
      },
    },
    'POST /sessions/:id\\:approvePlan': {
      name: 'ApprovePlan',
      fields: '*',
      run: async (call) => {
        readBody(emptyBody, call.body);
        await write(call, (run) => run.approve());
      },
    },
    'POST /sessions/:id\\:archive': archiving('ArchiveSession', 'archive'),
    'POST /sessions/:id\\:unarchive': archiving('UnarchiveSession', 'unarchive'),
    'GET /sessions/:id/activities': {
      name: 'ListActivities',
      fields: `nextPageToken,activities(${FIELDS.activity})`,
      run: (call) => {
        if (call.query.filter && settings.refuseTimeFilter) invalid();
        const wanted = activityFilter(call.query.filter);
        const from = timeToken(call.query.pageToken) ?? 0n;
        return page(call, {
          key: 'activities',
          items: timelineOf(call),
          defaultSize: 50,
          keep: (entry) => entry.time >= from && wanted(entry),
          token: (entry) => String(entry.time),
          resource: (entry) => entry.activity,
        });
      },
    },
    'GET /sessions/:id/activities/:activity': {
      name: 'GetActivity',
      fields: FIELDS.activity,
      run: (call) =>
        timelineOf(call).find((entry) => entry.activity.id === call.param('activity'))?.activity ??
        notFound(),
    },
  };
}
