import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { unwrap } from '@jules-kit/core';
import { collect, REPOSITORY_ROOT, testClock } from '@jules-kit/e2e';
import {
  ActivitySchema,
  describeActivity,
  findPatch,
  InteractHandler,
  JulesClient,
  SESSION_STATES,
  SessionSchema,
  SourceSchema,
} from '@jules-kit/jules-client/internal';
import { describe, expect, it, onTestFinished } from 'vitest';

// Replies of the real service are other people's data, so they are read in place when present.
const FOLDER = join(REPOSITORY_ROOT, '../shared/reference/jules-recordings');
const recording = (name) => JSON.parse(readFileSync(join(FOLDER, name), 'utf8'));

async function replaying(replyTo) {
  const server = createServer((request, response) => {
    const body = replyTo(new URL(request.url, 'http://localhost').pathname);
    response.writeHead(body.error?.code ?? 200).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return new JulesClient({
    apiKey: 'key',
    baseUrl: `http://127.0.0.1:${server.address().port}`,
    clock: testClock(),
  });
}

describe.runIf(existsSync(FOLDER))('against recordings of the real service', () => {
  it('reads a log, a session and a create reply unchanged', async () => {
    const log = recording('activities-2026-03.redacted.json');
    const session = recording('session-get.redacted.json');
    const created = recording('create-reply.redacted.json');
    const client = await replaying((path) =>
      path.endsWith('/activities') ? log : path === '/sessions' ? created : session,
    );
    const activities = await collect(client.activities(session.id));
    expect(activities).toEqual(log.activities);
    expect(activities.map(describeActivity).join('\n')).not.toMatch(/undefined|\(activity\)/);
    expect(await client.getSession(session.id)).toEqual(session);
    expect(await client.createSession({ prompt: 'Fix it' })).toEqual(created);
  });

  it('finds the last plan, and the last real patch, marked as stale', async () => {
    const { activities } = recording('activities-2026-03.redacted.json');
    const session = { id: '10000000000000000001', state: 'COMPLETED' };
    const client = await replaying((path) =>
      path.endsWith('/activities')
        ? { activities }
        : (activities.find(({ name }) => `/${name}` === path) ?? session),
    );
    expect(
      unwrap(await new InteractHandler(client).execute({ sessionId: session.id })),
    ).toMatchObject({
      status: 'completed',
      outcome: 'patch',
      activityTotal: 54,
      plan: activities.findLast((activity) => activity.planGenerated).planGenerated.plan,
    });
    const patches = activities.flatMap(({ artifacts = [] }) =>
      artifacts.map(({ changeSet }) => changeSet?.gitPatch),
    );
    expect(await findPatch(client, session.id)).toMatchObject({
      ...patches.findLast((patch) => patch?.unidiffPatch),
      stale: true,
    });
  });

  it.each([
    ['badKey', 'AUTH_FAILED'],
    ['notFound', 'NOT_FOUND'],
    ['createRefused', 'QUOTA_REFUSED'],
    ['exhausted', 'RATE_LIMITED'],
    ['badEnum', 'INVALID_REQUEST'],
  ])('classifies the error %s as %s', async (label, code) => {
    const reply = recording('errors.json')[label];
    const creating = (await replaying(() => reply)).createSession({ prompt: 'Fix it' });
    await expect(creating).rejects.toMatchObject({
      code,
      message: expect.stringContaining(reply.error.message),
    });
  });

  it('types every field and state of the discovery document', () => {
    const { schemas } = recording('discovery-v1alpha-20260823.structure.json');
    const inDiscovery = (node, path) =>
      Object.entries((schemas[(node.items ?? node).$ref] ?? {}).properties ?? {}).flatMap(
        ([name, child]) => [path + name, ...inDiscovery(child, `${path}${name}.`)],
      );
    const inOurs = (node, path) =>
      Object.entries((node.items ?? node).properties ?? {}).flatMap(([name, child]) => [
        path + name,
        ...inOurs(child, `${path}${name}.`),
      ]);
    for (const [$ref, schema] of Object.entries({
      // Only our server sends usage.
      Session: SessionSchema.omit({ usage: true }),
      Activity: ActivitySchema,
      Source: SourceSchema,
    })) {
      expect(inOurs(schema.toJSONSchema(), '').sort()).toEqual(inDiscovery({ $ref }, '').sort());
    }
    expect(SESSION_STATES).toEqual(schemas.Session.properties.state.enum);
  });
});
