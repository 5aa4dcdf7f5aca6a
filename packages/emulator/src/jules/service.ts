import { type Incoming, json, type Reply, router, type Service } from '../http/exchange.js';
import type { Context } from '../settings.js';
import { googleError, invalid, notFound, unauthenticated } from './errors.js';
import { checkQuery } from './input.js';
import { applyMask, checkMask, parseMask } from './mask.js';
import type { Method } from './methods.js';
import { RequestIds } from './request-ids.js';
import { FIELDS } from './resources.js';

const TAKE_REQUEST_IDS = ['CreateSession', 'SendMessage'];

/** What Google's front end does for every method: the key, strict parameters and masks. */
export class JulesService implements Service {
  private readonly find;
  private readonly requestIds = new RequestIds();

  constructor(
    private readonly context: Context,
    private readonly apiKey: string,
    methods: Record<string, Method>,
  ) {
    this.find = router(methods);
  }

  headers(): Record<string, string> {
    const { requestIds, mergeBase, usage } = this.context.settings;
    const features = [requestIds && 'request-id', mergeBase && 'merge-base', usage && 'usage'];
    const offered = features.filter(Boolean).join(', ');
    return offered ? { 'jules-kit-features': offered } : {};
  }

  failure(status: number, message?: string): Reply {
    return googleError(status, message);
  }

  async handle(request: Incoming, _raw: Buffer, options: { repeatPage: boolean }): Promise<Reply> {
    const { route, param } = this.find(request) ?? notFound();
    if (request.headers['x-goog-api-key'] !== this.apiKey) return unauthenticated(route.name);
    const { fields, prettyPrint } = request.query;
    checkQuery(request.query, route.name.startsWith('List'));
    if (fields && this.context.settings.refuseMasks) invalid();
    const mask = fields ? parseMask(fields) : true;
    const { usage, requestIds } = this.context.settings;
    const known = usage ? route.fields.replace(FIELDS.session, `$&,${FIELDS.usage}`) : route.fields;
    if (fields) checkMask(mask, parseMask(known));
    const run = (): unknown => route.run({ ...request, ...options, param });
    const hasId = requestIds && TAKE_REQUEST_IDS.includes(route.name);
    const resource = (await (hasId ? this.requestIds.once(request, run) : run())) ?? {};
    return json(200, applyMask(resource, mask), prettyPrint === 'false' ? 0 : 2);
  }
}
