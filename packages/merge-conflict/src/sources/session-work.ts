import {
  findPatch,
  type JulesClient,
  pullRequestOf,
  summarizePatch,
} from '@jules-kit/jules-client';

interface GitPatch {
  unidiffPatch?: string;
  baseCommitId?: string;
}

interface SdkSnapshot {
  state?: string;
  title?: string;
  url?: string;
  pr?: { url?: string };
  activities?: readonly { artifacts?: readonly { type: string; gitPatch?: GitPatch }[] }[];
  changeSet?: () => { gitPatch?: GitPatch } | undefined;
}

/** The part of `@google/jules-sdk`'s client that a check uses. */
export interface JulesSdkClient {
  session(sessionId: string): {
    activities: { hydrate(): Promise<unknown> };
    snapshot(): Promise<SdkSnapshot>;
  };
}

export type SessionClient = JulesClient | JulesSdkClient;

export interface SessionWork {
  title?: string;
  url?: string;
  source?: string;
  pullRequestUrl?: string;
  /** Not read when there is a pull request, whose head is newer. */
  patch?: GitPatch;
  /** The session may have changed more than the patch shows. */
  provisional: boolean;
}

export interface SessionFileInfo {
  path: string;
  changeType: 'created' | 'modified' | 'deleted';
}

const isOver = (state = ''): boolean => /^(?:completed|failed)$/i.test(state);

async function readFromSdk(client: JulesSdkClient, id: string): Promise<SessionWork> {
  const session = client.session(id);
  await session.activities.hydrate();
  const snapshot = await session.snapshot();
  const patches = (snapshot.activities ?? [])
    .flatMap(({ artifacts = [] }) => artifacts)
    .map(({ gitPatch }) => gitPatch);
  return {
    title: snapshot.title,
    url: snapshot.url,
    pullRequestUrl: snapshot.pr?.url,
    patch: [...patches, snapshot.changeSet?.()?.gitPatch].findLast((patch) => patch?.unidiffPatch),
    provisional: !isOver(snapshot.state),
  };
}

export async function readSessionWork(
  client: SessionClient,
  id: string,
  { signal, alwaysPatch }: { signal?: AbortSignal; alwaysPatch?: boolean } = {},
): Promise<SessionWork> {
  if (!('getSession' in client)) return readFromSdk(client, id);
  const session = await client.getSession(id, { signal });
  const pullRequestUrl = pullRequestOf(session)?.url;
  const patch =
    pullRequestUrl && !alwaysPatch ? undefined : await findPatch(client, session, { signal });
  return {
    title: session.title,
    url: session.url,
    source: session.sourceContext?.source,
    pullRequestUrl,
    patch,
    provisional: !isOver(session.state) || patch?.stale === true,
  };
}

/** The files of a session's latest patch. A rename is one file deleted and one created. */
export async function getSessionChangedFiles(
  client: SessionClient,
  sessionId: string,
): Promise<SessionFileInfo[]> {
  const { patch } = await readSessionWork(client, sessionId, { alwaysPatch: true });
  return summarizePatch(patch?.unidiffPatch ?? '').flatMap(
    ({ path, oldPath = path, changeType }): SessionFileInfo[] =>
      changeType === 'renamed'
        ? [
            { path: oldPath, changeType: 'deleted' },
            { path, changeType: 'created' },
          ]
        : [{ path, changeType }],
  );
}
