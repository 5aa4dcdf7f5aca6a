import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import * as z from 'zod';
import { FAULT_KINDS } from '../http/faults.js';
import type { Agent } from '../jules/script.js';
import { DEFAULT_SETTINGS } from '../settings.js';

const amount = z.number().min(0).or(z.literal(Infinity));
const edits = z.record(z.string(), z.string().nullable());

const turn = z.strictObject({
  edits,
  question: z.string(),
  fail: z.string().or(z.literal(true)),
  stall: z.boolean(),
  takesMs: amount,
  summary: z.string(),
});
const followUp = turn.extend({ mergeBase: z.boolean(), stale: z.boolean(), ignore: z.boolean() });
const script = turn
  .extend({ plan: z.array(z.string()), onMessage: followUp.partial() })
  .partial()
  .extend({ match: z.string() });

const rules = z.strictObject({
  mergeQueue: z.boolean(),
  requiredChecks: z.array(z.string()),
  upToDate: z.boolean(),
  requiredReviews: z.int().min(0),
  resolvedThreads: z.boolean(),
  linearHistory: z.boolean(),
});
const repository = z.strictObject({
  files: edits,
  defaultBranch: z.string(),
  private: z.boolean(),
  readOnly: z.boolean(),
  archived: z.boolean(),
  connected: z.boolean(),
  mergeMethods: z.array(z.enum(['merge', 'squash', 'rebase'])),
  rules: z.record(z.string(), rules.partial()),
  secrets: z.record(z.string(), z.string()),
  variables: z.record(z.string(), z.string()),
});

export const faultSchema = z
  .strictObject({
    service: z.enum(['jules', 'github', 'git']),
    method: z.string(),
    path: z.string().transform((path) => {
      const literals = path.split('*').map((part) => part.replace(/[^\w/]/g, '\\$&'));
      return new RegExp(`^${literals.join('.*')}$`);
    }),
    kind: z.enum(FAULT_KINDS),
    status: z.int().min(200).max(599),
    message: z.string(),
    retryAfter: z.int().min(0),
    delayMs: z.int().min(0),
    times: amount,
    skip: z.int().min(0),
    probability: z.number().min(0).max(1),
    seed: z.int(),
  })
  .partial();

const settings = z.strictObject(
  Object.fromEntries(
    Object.entries(DEFAULT_SETTINGS).map(([name, value]) => [
      name,
      (typeof value === 'boolean' ? z.boolean() : amount).optional(),
    ]),
  ),
);

export const scenarioSchema = z.strictObject({
  repositories: z.record(z.string(), repository.partial()).default({}),
  scripts: z.array(script).default([]),
  faults: z.array(faultSchema).default([]),
  settings: settings.default({}),
});

export type Scenario = z.infer<typeof scenarioSchema>;

/** Reads YAML or JSON; `origin` names it in the error. */
export function parseYaml<Value>(schema: z.ZodType<Value>, text: string, origin: string): Value {
  try {
    return schema.parse(parse(text) ?? {});
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
    throw new Error(`${origin} is not valid:\n${reason}`);
  }
}

export async function readScenario(path: string | undefined): Promise<Scenario> {
  if (path === undefined) return scenarioSchema.parse({});
  return parseYaml(scenarioSchema, await readFile(path, 'utf8'), path);
}

/** Gives each task the first script whose `match` is in its prompt or title. */
export function scenarioAgent({ scripts }: Scenario): Agent {
  return ({ prompt, title }) =>
    scripts.find(({ match }) => prompt.includes(match) || title.includes(match));
}
