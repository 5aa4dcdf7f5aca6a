import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import { expect } from 'vitest';

const file = createRequire(import.meta.url).resolve(
  '@octokit/openapi/generated/api.github.com.json',
);
const description = JSON.parse(readFileSync(file, 'utf8'), (_key, value) => {
  // OpenAPI lets `nullable` stand anywhere; ajv wants a type beside it and null in the enum.
  if (value?.nullable !== true) return value;
  const { nullable: _nullable, ...schema } = value;
  return { anyOf: [schema, { type: 'null' }] };
});
const { components } = description;
const ajv = new Ajv({
  strict: false,
  validateFormats: false,
  validateSchema: false,
  inlineRefs: false,
});
ajv.addSchema({ components: { schemas: components.schemas } }, 'github');

const operations = Object.keys(description.paths)
  .map((path) => ({
    pattern: new RegExp(
      `^${path.replace(/\{(path|ref|branch)\}/, '.*').replace(/\{.*?\}/g, '[^/]+')}$`,
    ),
    literal: path.replace(/\{.*?\}/g, '').length,
    methods: description.paths[path],
  }))
  .sort((a, b) => b.literal - a.literal);

/** Fails unless GitHub's description has this reply for this request. */
export function expectDescribed(route: string, reply: { status: number; body: unknown }) {
  const [method, path] = route.split(/[ ?]/) as [string, string];
  const verb = method.toLowerCase();
  const operation = operations.find(({ pattern, methods }) => methods[verb] && pattern.test(path));
  let response = operation?.methods[verb].responses[reply.status];
  if (reply.status >= 400) response ??= components.responses.not_found;
  expect(response, `${route} is not described with status ${reply.status}`).toBeDefined();
  if (response.$ref) response = components.responses[response.$ref.split('/').pop()];
  const schema = response.content?.['application/json']?.schema;
  if (!schema || reply.body === undefined) return;
  const validate = ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"github#/')));
  validate(reply.body);
  expect(validate.errors, route).toBeNull();
}
