import { existsSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { SHOP, setUp } from './support.js';

// Recordings of the real service belong to other people, so they are read in place.
const FOLDER = new URL('../../../../shared/reference/jules-recordings/', import.meta.url);
const text = (name: string) => readFileSync(new URL(name, FOLDER), 'utf8');
const recorded = (name: string) => JSON.parse(text(name));

/** Every path to a value, with its type. */
function shape(value: unknown, path = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => shape(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([name, field]) => shape(field, `${path}.${name}`));
}

function discovery() {
  const { schemas, resources } = JSON.parse(
    text('discovery-v1alpha-20260823.structure.json'),
    (_key, value) => {
      if (value?.$ref) return { $ref: value.$ref };
      if (value?.type !== 'object') return value;
      return {
        $id: value.id,
        type: 'object',
        properties: value.properties,
        additionalProperties: false,
      };
    },
  );
  const { sessions, sources } = resources;
  const methods = [sources, sessions.resources.activities, sessions].flatMap((resource) =>
    Object.keys(resource.methods).map((name) => resource.methods[name]),
  );
  const ajv = new Ajv({
    schemas: Object.keys(schemas).map((id) => schemas[id]),
    strict: false,
    validateFormats: false,
  });
  return { ajv, methods };
}

describe.runIf(existsSync(FOLDER))('against the real service', () => {
  test('each of the twelve methods answers as the discovery document says', async () => {
    const { emulator, jules } = await setUp();
    const { ajv, methods } = discovery();
    expect(methods).toHaveLength(12);
    for (const { httpMethod, flatPath, response } of methods) {
      const session = await emulator.jules.runSession({ repo: 'acme/shop', autoPr: true });
      const path = flatPath
        .replace('v1alpha', '')
        .replace('{sourcesId}', 'github/acme/shop')
        .replace('{sessionsId}', session.id)
        .replace('{activitiesId}', session.activities[0]?.id);
      const body = /(sessions|sendMessage)$/.test(path) ? { prompt: 'x' } : {};
      const reply = await jules(`${httpMethod} ${path}`, httpMethod === 'POST' ? body : undefined);
      ajv.validate(response.$ref, reply.body);
      expect([reply.status, ajv.errors], path).toEqual([200, null]);
      expect(reply.text, 'default values are omitted').not.toMatch(/: (false|0|""|\[\]|null),?$/m);
    }
  });

  test('sessions have the recorded fields and no others', async () => {
    const { jules, create } = await setUp();
    const request = { prompt: 'x', sourceContext: SHOP, requirePlanApproval: true };
    const created = await jules('POST /sessions', { ...request, automationMode: 'AUTO_CREATE_PR' });
    expect(shape(created.body).sort()).toEqual(
      shape(recorded('create-reply.redacted.json')).sort(),
    );
    const id = await create({
      ...request,
      sourceContext: { ...SHOP, environmentVariablesEnabled: true },
    });
    const { body } = await jules(`GET /sessions/${id}`);
    expect(shape(body).sort()).toEqual(shape(recorded('session-get.redacted.json')).sort());
  });

  test('activities have only recorded fields, both id forms and both precisions', async () => {
    const { emulator, jules } = await setUp({ patchless: true });
    const { name } = await emulator.jules.runSession({ repo: 'acme/shop' });
    await jules(`POST /${name}:sendMessage`, { prompt: 'More' });
    await emulator.jules.finish(name);
    const reply = await jules(`GET /${name}/activities`);
    const real = new Set(shape(recorded('activities-2026-03.redacted.json')));
    expect(shape(reply.body).filter((path) => !real.has(path))).toEqual([]);
    for (const form of [/"id": "task-/, /"id": "[\da-f]{32}"/, /\.\d{6}Z/, /\.\d{9}Z/]) {
      expect(reply.text).toMatch(form);
    }
  });

  test('errors are the recorded ones', async () => {
    const { emulator, jules } = await setUp({ dailyLimit: 0 });
    const create = async (fields = {}, headers = {}) =>
      (await jules('POST /sessions', { prompt: 'x', ...fields }, headers)).body;
    emulator.faults.add({ status: 429 });
    expect({
      exhausted: await create(),
      badKey: await create({}, { 'x-goog-api-key': 'wrong' }),
      notFound: (await jules('GET /sessions/1')).body,
      createRefused: await create(),
      badEnum: await create({ automationMode: 'MANUAL' }),
    }).toEqual(recorded('errors.json'));
  });
});
