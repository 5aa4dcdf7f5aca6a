import {
  AgentChoiceSchema,
  BranchSchema,
  digest,
  invalid,
  oneLine,
  validate,
} from '@jules-kit/core/internal';
import { PromptSchema } from '@jules-kit/jules-client/internal';
import * as z from 'zod';
import type { RequestId } from '../session/state.js';
import { camelCase } from './mask.js';

const MAX_PAGE_SIZE = 100;

/** Google's JSON takes a field in either spelling, and null as absent. */
function withCamelCaseKeys(value: unknown): unknown {
  if (typeof value !== 'object' || !value || Array.isArray(value)) return value;
  const entries = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(entries.map(([name, field]) => [camelCase(name), field]));
}

const message = <Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape, z.core.$strict>>> =>
  z.preprocess(withCamelCaseKeys, z.strictObject(shape));

const flag = z.boolean().optional();
const OUTPUT_ONLY = 'name id state archived url createTime updateTime outputs usage'.split(' ');

export const EmptyBody = message({});
export const MessageBody = message({ prompt: PromptSchema, mergeBase: flag });
export const SessionBody = message({
  ...(Object.fromEntries(OUTPUT_ONLY.map((name) => [name, z.unknown().optional()])) as object),
  prompt: PromptSchema,
  title: z.string().trim().max(10_000).optional(),
  requirePlanApproval: flag,
  automationMode: z.enum(['AUTOMATION_MODE_UNSPECIFIED', 'AUTO_CREATE_PR']).optional(),
  sourceContext: message({
    source: z.string(),
    githubRepoContext: message({ startingBranch: BranchSchema }),
    workingBranch: z.union([z.literal(''), BranchSchema]).optional(),
    environmentVariablesEnabled: flag,
  }).optional(),
  ...AgentChoiceSchema.shape,
});

const text = z.string().optional();
const STANDARD = 'key alt quotaUser $.xgafv'.split(' ');
const CommonQuery = {
  ...(Object.fromEntries(STANDARD.map((name) => [name, text])) as object),
  fields: text,
  prettyPrint: z.enum(['true', 'false']).optional(),
};

export const Query = message(CommonQuery);
export const ListQuery = message({
  ...CommonQuery,
  pageSize: z.string().regex(/^\d+$/, { error: 'Expected a whole number' }).optional(),
  pageToken: text,
  filter: text,
});

export type ListOptions = z.output<typeof ListQuery>;

/** The first page of `items` that pass `keep`, and the item that begins the next. */
export function pageOf<Item>(
  items: Iterable<Item>,
  keep: (item: Item) => boolean,
  { pageSize }: ListOptions,
  defaultSize: number,
): { page: Item[]; next?: Item } {
  const size = Math.min(Number(pageSize) || defaultSize, MAX_PAGE_SIZE);
  const page: Item[] = [];
  for (const item of items) {
    if (!keep(item)) continue;
    if (page.length === size) return { page, next: item };
    page.push(item);
  }
  return { page };
}

/** As at Google, a token is the time of its page's first item in nanoseconds. Clients make their own. */
export const timeToken = (micros: number | undefined): string | undefined =>
  micros === undefined ? undefined : `${micros}000`;

export function microsOfToken(token: string | undefined): number | undefined {
  if (!token) return undefined;
  if (/^\d{1,20}$/.test(token)) return Number(BigInt(token) / 1000n);
  throw invalid(`Invalid page token "${oneLine(token, 40)}".`);
}

const RequestIdSchema = z.string().regex(/^[\x21-\x7e]{1,128}$/, {
  error: 'A request id is 1 to 128 visible ASCII characters',
});

export function requestIdOf(header: string | undefined, body: object): RequestId | undefined {
  return header === undefined
    ? undefined
    : { id: validate(RequestIdSchema, header), digest: digest(body) };
}

export function checkSameRequest(first: RequestId | undefined, again: RequestId): void {
  if (first?.digest !== again.digest)
    throw invalid(`The request id ${again.id} was already used for another request.`);
}
