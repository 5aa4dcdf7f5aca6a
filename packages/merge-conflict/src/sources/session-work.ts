import {
  findPatch,
  type JulesClient,
  pullRequestOf,
  summarizePatch,
} from '@jules-kit/jules-client/internal';
import { type JulesSdkClient, readFromSdk } from './sdk-client.js';
import type { SessionWork } from './types.js';

export type SessionClient = JulesClient | JulesSdkClient;

export interface SessionFileInfo {
  path: string;
  changeType: 'created' | 'modified' | 'deleted';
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
  const ended = session.state === 'COMPLETED' || session.state === 'FAILED';
  return {
    title: session.title,
    url: session.url,
    source: session.sourceContext?.source,
    pullRequestUrl,
    patch,
    provisional: !ended || patch?.stale === true,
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
