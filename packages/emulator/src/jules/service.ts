import { type Incoming, json, type Reply, router, type Service } from '../http/exchange.js';
import type { World } from '../settings.js';
import { googleError, invalid, notFound, unauthenticated } from './errors.js';
import { checkQuery } from './input.js';
import { applyMask, checkMask, parseMask } from './mask.js';
import type { Method } from './methods.js';

/** What Google's front end does for every method: the key, strict parameters and masks. */
export class JulesService implements Service {
  private readonly find;

  constructor(
    private readonly world: World,
    private readonly apiKey: string,
    methods: Record<string, Method>,
  ) {
    this.find = router(methods);
  }

  failure(status: number, message?: string): Reply {
    return googleError(status, message);
  }

  async handle(request: Incoming, _raw: Buffer, options: { repeatPage: boolean }): Promise<Reply> {
    const { route, param } = this.find(request) ?? notFound();
    if (request.headers['x-goog-api-key'] !== this.apiKey) return unauthenticated(route.name);
    const { fields, prettyPrint } = request.query;
    checkQuery(request.query, route.name.startsWith('List'));
    if (fields && this.world.settings.refuseMasks) invalid();
    const mask = fields ? parseMask(fields) : true;
    if (fields) checkMask(mask, parseMask(route.fields));
    const resource = (await route.run({ ...request, ...options, param })) ?? {};
    return json(200, applyMask(resource, mask), prettyPrint === 'false' ? 0 : 2);
  }
}
