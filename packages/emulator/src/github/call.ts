import type * as z from 'zod';
import { type Repository, USER } from '../git/repository.js';
import { type Incoming, json, type Param, type Reply } from '../http/exchange.js';
import { refuse } from './errors.js';
import { APP_LOGIN, type Caller, JOB_LOGIN, type Token } from './tokens.js';

export interface Call extends Incoming {
  param: Param;
  caller: Caller;
  token?: Token;
  /** The request's address without its query. */
  url: string;
  /** Link to this same page as the next. */
  repeatPage: boolean;
}

export interface RepositoryCall extends Call {
  repository: Repository;
}

export type Routes<Input = RepositoryCall> = Record<
  string,
  (call: Input) => Reply | Promise<Reply>
>;

export function loginOf({ caller, token }: Call): string {
  if (token?.only) return JOB_LOGIN;
  return caller === 'installation' ? APP_LOGIN : USER;
}

export function bodyOf<Body>(call: Call, schema: z.ZodType<Body>): Body {
  if (typeof call.body === 'string') refuse(400, 'Problems parsing JSON');
  const result = schema.safeParse(call.body ?? {});
  if (result.success) return result.data;
  const errors = result.error.issues.map(({ path, message }) => ({
    code: 'custom',
    field: path.join('.'),
    message,
  }));
  return refuse(422, undefined, errors);
}

export async function commitOf(call: RepositoryCall, ref: string, status = 422): Promise<string> {
  return (await call.repository.resolve(ref)) ?? refuse(status, `No commit found for SHA: ${ref}`);
}

/** One page of `items`, with a `Link` header when there are others. */
export function paged<Item>(call: Call, items: Item[], render: (page: Item[]) => unknown): Reply {
  const positive = (text?: string): number => Math.max(Number.parseInt(text ?? '', 10), 0);
  const size = Math.min(positive(call.query.per_page) || 30, 100);
  const page = positive(call.query.page) || 1;
  const last = Math.ceil(items.length / size);
  const relations = {
    ...(page > 1 && { prev: page - 1 }),
    ...(page < last && { next: page + 1, last }),
    ...(page > 1 && { first: 1 }),
    ...(call.repeatPage && { next: page }),
  };
  const link = Object.entries(relations)
    .map(([relation, number]) => {
      const query = new URLSearchParams({ ...call.query, page: String(number) });
      return `<${call.url}?${query.toString()}>; rel="${relation}"`;
    })
    .join(', ');
  const reply = json(200, render(items.slice((page - 1) * size, page * size)));
  return { ...reply, headers: { ...reply.headers, ...(link && { link }) } };
}

/** A page in GitHub's other form of list, which has the items under `key` beside their count. */
export function pagedUnder<Item>(
  call: Call,
  key: string,
  items: Item[],
  render: (item: Item) => unknown = (item) => item,
): Reply {
  return paged(call, items, (page) => ({
    total_count: items.length,
    [key]: page.map((item) => render(item)),
  }));
}
