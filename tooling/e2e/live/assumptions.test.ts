// Checks what the client assumes of the real service. Every request is a GET.
import { httpFetch } from '@jules-kit/core';
import { collect } from '@jules-kit/e2e';
import {
  DEFAULT_JULES_BASE_URL,
  FIELDS,
  JulesClient,
  nanosOf,
  pullRequestOf,
} from '@jules-kit/jules-client/internal';
import { beforeAll, expect, it } from 'vitest';

const { JULES_API_KEY: apiKey, JULES_BASE_URL: baseUrl = DEFAULT_JULES_BASE_URL } = process.env;
if (!apiKey)
  throw new Error('Set JULES_API_KEY to the key of an account with a completed session.');

const connect = () => new JulesClient({ apiKey, baseUrl });
const times = (items) => items.map(({ createTime }) => nanosOf(createTime));
const ascending = (values) => values.toSorted((a, b) => Number(a - b));
const idsOf = (items) => items.map(({ id }) => id);

let sessions;
let sample;
let activities;

beforeAll(async () => {
  ({ sessions } = await connect().listSessions({ pageSize: 20, fields: FIELDS.sessionState }));
  sample = sessions.find(pullRequestOf) ?? sessions.find(({ state }) => state === 'COMPLETED');
  if (!sample) throw new Error('None of the 20 newest sessions is completed.');
  ({ activities } = await connect().listActivities(sample.id, { pageSize: 20 }));
});

it('accepts every mask', async () => {
  const client = connect();
  for (const fields of [
    FIELDS.sessionState,
    FIELDS.sessionDetail,
    FIELDS.sessionSummary,
    FIELDS.sessionContent,
    FIELDS.sessionTask,
  ]) {
    const reply = await client.listSessions({ pageSize: 5, fields });
    expect(JSON.stringify(reply)).not.toContain('"unidiffPatch":');
  }
  await client.listActivities(sample.id, { pageSize: 1, fields: FIELDS.activityPatch });
  await client.listSources({ pageSize: 1, fields: FIELDS.sourceBrief });
  expect(client.accepts.masks).toBe(true);
});

it('keeps empty events and base commits under the activity mask', async () => {
  const masked = await connect().listActivities(sample.id, {
    pageSize: 20,
    fields: FIELDS.activityBrief,
  });
  const facts = (activity) => [
    Object.keys(activity)
      .filter((key) => !['name', 'artifacts'].includes(key))
      .sort(),
    (activity.artifacts ?? []).flatMap(({ changeSet }) => changeSet?.gitPatch?.baseCommitId ?? []),
  ];
  expect(masked.activities.map(facts)).toEqual(activities.map(facts));
  expect(JSON.stringify(masked)).not.toContain('"unidiffPatch":');
});

it('lists sessions newest first, and activities oldest first', () => {
  expect(times(sessions).toReversed()).toEqual(ascending(times(sessions)));
  expect(times(activities)).toEqual(ascending(times(activities)));
});

it('filters activities by time on the server, leaving out the boundary', async () => {
  const client = connect();
  const page = await client.listActivities(sample.id, {
    since: activities[0].createTime,
    pageSize: 1,
  });
  expect(idsOf(page.activities)).toEqual([activities[1].id]);
  expect(client.accepts.timeFilter).toBe(true);
});

it('lists active sessions under the filter for all', async () => {
  const all = await connect().listSessions({ archived: 'all', fields: 'id,archived' });
  expect(idsOf(all.sessions)).toContain(sessions[0].id);
});

it('pages without gaps or repeats', async () => {
  const paged = await collect(connect().activities(sample.id, { pageSize: 7, fields: 'id' }));
  expect(idsOf(paged).slice(0, activities.length)).toEqual(idsOf(activities));
});

it('compresses replies and says what time it is', async () => {
  const headers = {
    'x-goog-api-key': apiKey,
    'user-agent': 'jules-kit (gzip)',
    'accept-encoding': 'gzip',
  };
  const response = await httpFetch(`${baseUrl}/sessions/${sample.id}/activities?pageSize=20`, {
    headers,
  });
  await response.arrayBuffer();
  expect(response.headers.get('content-encoding')).toBe('gzip');
  expect(Math.abs(Date.parse(response.headers.get('date') ?? '') - Date.now())).toBeLessThan(
    60_000,
  );
});
