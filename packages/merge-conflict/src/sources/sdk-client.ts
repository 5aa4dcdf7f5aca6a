import { invalid } from '@jules-kit/core/internal';
import type { GitPatch, SessionWork } from './types.js';

interface ChangeSet {
  gitPatch?: GitPatch;
}

interface SdkActivity {
  type?: string;
  createTime?: string;
  artifacts?: readonly ({ type: string } & ChangeSet)[];
}

interface SdkSnapshot {
  state?: string;
  title?: string;
  url?: string;
  updatedAt?: Date;
  pr?: { url?: string };
  activities?: readonly SdkActivity[];
  changeSet?: () => ChangeSet | undefined;
}

interface SdkSession {
  activities: { hydrate(): Promise<unknown>; history?(): AsyncIterable<SdkActivity> };
  snapshot(): Promise<SdkSnapshot>;
}

/** The part of `@google/jules-sdk`'s client that a check uses. */
export interface JulesSdkClient {
  session(sessionId: string): SdkSession;
  getSessionResource?(sessionId: string): Promise<{
    title?: string;
    url?: string;
    outputs?: readonly { pullRequest?: { url?: string }; changeSet?: ChangeSet }[];
  }>;
}

/** The SDK makes no snapshot of a failed session, but it still gives the parts of one. */
async function failedSnapshot(client: JulesSdkClient, id: string): Promise<SdkSnapshot> {
  const { title, url, outputs = [] } = (await client.getSessionResource?.(id)) ?? {};
  const activities: SdkActivity[] = [];
  for await (const activity of client.session(id).activities.history?.() ?? []) {
    activities.push(activity);
  }
  const pr = outputs.findLast(({ pullRequest }) => pullRequest)?.pullRequest;
  const output = outputs.findLast(({ changeSet }) => changeSet?.gitPatch?.unidiffPatch);
  return { state: 'failed', title, url, pr, activities, changeSet: () => output?.changeSet };
}

async function readSnapshot(client: JulesSdkClient, id: string): Promise<SdkSnapshot> {
  const session = client.session(id);
  await session.activities.hydrate();
  try {
    return await session.snapshot();
  } catch (error) {
    if (!(error instanceof Error) || error.name !== 'AutomatedSessionFailedError') throw error;
    return failedSnapshot(client, id);
  }
}

export async function readFromSdk(client: JulesSdkClient, id: string): Promise<SessionWork> {
  const snapshot = await readSnapshot(client, id);
  const { title, url, state, updatedAt, activities = [] } = snapshot;
  const output = typeof snapshot.changeSet === 'function' ? snapshot.changeSet() : undefined;
  const logged = activities
    .flatMap(({ artifacts = [] }) => artifacts)
    .filter(({ type }) => type === 'changeSet');
  // The SDK keeps an ended session for a day, though a message can set it working again.
  const resumed = activities.some(
    ({ type, createTime = '' }) =>
      type === 'userMessaged' && updatedAt !== undefined && new Date(createTime) > updatedAt,
  );
  const changeSets = resumed ? [output, ...logged] : [...logged, output];
  const present = changeSets.filter((changeSet) => changeSet !== undefined);
  if (present.length > 0 && !present.some((changeSet) => 'gitPatch' in changeSet)) {
    throw invalid(
      "The client's change sets have no gitPatch, and file names alone cannot show a conflict.",
      'Pass a JulesClient or the client of @google/jules-sdk, or give each change set a gitPatch with unidiffPatch and baseCommitId.',
    );
  }
  return {
    title,
    url,
    provisional: resumed || (state !== 'completed' && state !== 'failed'),
    pullRequestUrl: snapshot.pr?.url,
    patch: present.findLast(({ gitPatch }) => gitPatch?.unidiffPatch)?.gitPatch,
  };
}
