import type { IncomingMessage } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import {
  invalid,
  isLoopback,
  KitError,
  LIMITS,
  oneLine,
  parseJson,
  readText,
  validate,
} from '@jules-kit/core/internal';
import {
  FEATURES_HEADER,
  REQUEST_ID_HEADER,
  SERVER_FEATURES,
} from '@jules-kit/jules-client/internal';
import { type Context, Hono } from 'hono';
import { API_PATH } from '../control/protocol.js';
import type { Call } from './call.js';
import { errorReply, notFound } from './errors.js';
import type { Keys } from './keys.js';
import { applyMask, parseMask } from './mask.js';
import { ListQuery, Query } from './requests.js';
import { sessionLink } from './session-link.js';
import { SESSION_METHODS } from './session-methods.js';
import { SOURCE_METHODS } from './source-methods.js';

export type App = { Bindings: HttpBindings };

export interface RouteServices extends Pick<Call, 'engine' | 'store'> {
  keys: Keys;
  origin: string;
  folder: string;
  /** Throws while the server is ending. */
  admit(): void;
  onError(error: unknown): void;
}

const METHODS = [...SOURCE_METHODS, ...SESSION_METHODS];
// JSON can take six bytes for one of a prompt.
const MAX_BODY_BYTES = 7 * LIMITS.promptBytes;

export async function readBody(incoming: IncomingMessage): Promise<unknown> {
  const stream = incoming.iterator({ destroyOnReturn: false });
  const text = await readText(stream, 'The request body', MAX_BODY_BYTES).finally(() =>
    incoming.resume(),
  );
  const body = parseJson(text || '{}');
  if (body === undefined) throw invalid('The request body is not JSON.');
  return body;
}

/** A page can make a browser call loopback, by its own origin or by a name that it points here. */
function refuseWebPages({ req }: Context<App>, isPage: boolean): void {
  const host = (req.header('host') ?? '').replace(/:\d+$/, '');
  const fromPage =
    req.header('origin') !== undefined ||
    (!isPage && (req.header('sec-fetch-site') ?? 'none') !== 'none');
  if (fromPage || !isLoopback(host))
    throw new KitError('FORBIDDEN', 'Requests from web pages are refused.');
}

async function callMethod(c: Context<App>, services: RouteServices): Promise<Response> {
  const { req } = c;
  const setup = services.keys.setupOf(req.header('x-goog-api-key'));
  if (!setup) {
    throw new KitError('AUTH_FAILED', 'The X-Goog-Api-Key header is missing or wrong.', {
      suggestion: '"jules serve --status" says where the key of this server is.',
    });
  }
  const path = req.path.slice(API_PATH.length + 1).replace(/%(?:3a|2f)/gi, decodeURIComponent);
  const method = METHODS.find((each) => each.verb === req.method && each.path.test(path));
  if (!method) throw notFound(`There is no method ${req.method} ${oneLine(path)}.`);
  services.admit();
  const query = validate(method.isList ? ListQuery : Query, req.query());
  const mask = parseMask(query.fields, method.reply);
  const reply = await method.run({
    ...services,
    setup,
    query,
    mask,
    params: { ...method.path.exec(path)?.groups },
    body: method.verb === 'POST' ? await readBody(c.env.incoming) : undefined,
    requestId: req.header(REQUEST_ID_HEADER),
  });
  const indent = query.prettyPrint === 'false' ? undefined : 2;
  return c.body(JSON.stringify(applyMask(reply, mask), undefined, indent), 200, {
    'content-type': 'application/json; charset=UTF-8',
  });
}

export function createRoutes(services: RouteServices): Hono<App> {
  const app = new Hono<App>();
  app.use((c, next) => {
    c.header(FEATURES_HEADER, SERVER_FEATURES.join(', '));
    c.header('x-content-type-options', 'nosniff');
    c.header('cache-control', 'no-store');
    refuseWebPages(c, c.req.path.startsWith('/session/'));
    return next();
  });
  app.all(`${API_PATH}/*`, (c) => callMethod(c, services));
  app.get('/session/:id{\\d{1,20}}', (c) => sessionLink(c, services.folder, c.req.param('id')));
  const refuse = (error: unknown, c: Context<App>): Response => {
    const { status, body } = errorReply(error);
    if (status === 500) services.onError(error);
    return c.json(body, status);
  };
  app.notFound((c) => refuse(notFound(`The API is under ${API_PATH}.`), c));
  return app.onError(refuse);
}
