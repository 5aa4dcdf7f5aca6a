import { Actions } from '../actions/actions.js';
import { ActionsControls } from '../actions/controls.js';
import type { RunnerPool } from '../actions/runner-pool.js';
import { Triggers } from '../actions/triggers.js';
import type { Repositories } from '../git/repositories.js';
import { type Incoming, Refusal, type Reply, router, type Service } from '../http/exchange.js';
import { isDownload, PREFIXES } from '../http/paths.js';
import { hexId } from '../ids.js';
import type { Context } from '../settings.js';
import { canSee, isForeign, requirePermission } from './access.js';
import type { Call, Routes } from './call.js';
import { CheckResources } from './check-resources.js';
import { Checks } from './checks.js';
import { GitHubControls } from './controls.js';
import { Downloads } from './downloads.js';
import { githubError, refuse } from './errors.js';
import { Feedback } from './feedback.js';
import { IssueResources } from './issue-resources.js';
import { Merges } from './merges.js';
import type { Pulls } from './pulls.js';
import { Resources } from './resources.js';
import { accountRoutes, type GitHubApp } from './routes/accounts.js';
import { actionsRoutes } from './routes/actions.js';
import { branchRoutes } from './routes/branches.js';
import { checkRoutes } from './routes/checks.js';
import { commitRoutes } from './routes/commits.js';
import { contentRoutes } from './routes/contents.js';
import { feedbackRoutes } from './routes/feedback.js';
import { graphqlRoutes } from './routes/graphql.js';
import { issueRoutes } from './routes/issues.js';
import { mergeRoutes } from './routes/merges.js';
import { pullRoutes } from './routes/pulls.js';
import { workflowRoutes } from './routes/workflows.js';
import { Rules } from './rules.js';
import type { Tokens } from './tokens.js';
import { inVersion } from './versions.js';

const HOUR_MS = 3_600_000;

/** What GitHub does for every REST request: credentials, the rate limit and ETags. */
export class GitHubService implements Service {
  readonly controls: GitHubControls;
  readonly rules: Rules;
  readonly actions: ActionsControls;
  readonly triggers: Triggers;
  private readonly downloads: Downloads;
  private readonly find;
  private rateLimit = { used: 0, resetsAt: -Infinity };

  constructor(
    private readonly context: Context,
    private readonly repositories: Repositories,
    private readonly pulls: Pulls,
    private readonly tokens: Tokens,
    runners: RunnerPool,
    app?: GitHubApp,
  ) {
    const resources = new Resources(context.url);
    const checks = new Checks(context.now);
    const checkResources = new CheckResources(resources);
    const issueResources = new IssueResources(resources, pulls.issues);
    const actions = new Actions(context, checks, runners);
    const triggers = (this.triggers = new Triggers(context, actions, resources));
    this.actions = new ActionsControls(repositories, actions, triggers);
    pulls.issues.onChange = (change) => triggers.issueChanged(change);
    const feedback = new Feedback(context.now, pulls.issues.onChange);
    this.rules = new Rules(pulls, checks);
    const downloads = (this.downloads = new Downloads(context));
    const merges = new Merges(context, pulls, checks, this.rules);
    this.controls = new GitHubControls(repositories, pulls, checks, merges, feedback, tokens);
    const onPulls = feedbackRoutes(resources, issueResources, pulls, feedback);
    this.find = router({
      ...accountRoutes(resources, repositories, tokens, app),
      ...graphqlRoutes(context, repositories, pulls, merges),
      ...this.underRepository({
        ...branchRoutes(resources),
        ...pullRoutes(context, resources, pulls, merges),
        ...onPulls,
        ...issueRoutes(resources, issueResources, pulls, onPulls),
        ...actionsRoutes(context, checkResources, checks, downloads),
        ...workflowRoutes(context, resources, { actions, triggers, downloads }),
        ...mergeRoutes(context, pulls, merges),
        // A commit's ref may hold slashes, so its checks must be tried before the commit itself.
        ...checkRoutes(resources, checkResources, checks),
        ...commitRoutes(resources),
        ...contentRoutes(resources),
      }),
    });
  }

  failure(status: number, message?: string): Reply {
    return githubError(status, message);
  }

  async handle(request: Incoming, _raw: Buffer, options: { repeatPage: boolean }): Promise<Reply> {
    if (isDownload(request.path)) return this.downloads.download(request);
    const token = this.tokens.of(request);
    const now = this.context.now();
    if (now >= this.rateLimit.resetsAt) this.rateLimit = { used: 0, resetsAt: now + HOUR_MS };
    const { rateLimit } = this;
    const limit = this.context.settings.githubRateLimit;
    let reply = githubError(403, 'API rate limit exceeded.');
    if (rateLimit.used < limit) {
      rateLimit.used++;
      reply = await inVersion(request, () => this.route(request, options.repeatPage)).catch(
        (error: unknown) => {
          if (error instanceof Refusal) return error.reply;
          throw error;
        },
      );
    }
    const cacheable = request.method === 'GET' && reply.status === 200;
    const etag = cacheable ? `W/"${hexId(reply.body ?? '')}"` : undefined;
    if (etag && etag === request.headers['if-none-match']) {
      if (token) rateLimit.used--;
      reply = { status: 304 };
    }
    const headers = {
      ...reply.headers,
      ...(etag && { etag }),
      ...(token?.type === 'classic' && { 'x-oauth-scopes': token.scopes.join(', ') }),
      'x-ratelimit-limit': String(limit),
      'x-ratelimit-used': String(rateLimit.used),
      'x-ratelimit-remaining': String(Math.max(limit - rateLimit.used, 0)),
      'x-ratelimit-reset': String(Math.ceil(rateLimit.resetsAt / 1000)),
      'x-ratelimit-resource': 'core',
    };
    return { ...reply, headers };
  }

  private async route(request: Incoming, repeatPage: boolean): Promise<Reply> {
    // An app signs its own requests, and its route checks that.
    if (!request.path.startsWith('/app/') && this.tokens.check(request) === 'refused') refuse(401);
    const { route, param } = this.find(request) ?? refuse(404);
    const url = this.context.url + PREFIXES.github + request.path;
    const login = { caller: this.tokens.callerOf(request), token: this.tokens.of(request) };
    return route({ ...request, ...login, param, url, repeatPage });
  }

  private underRepository(routes: Routes): Routes<Call> {
    const entries = Object.entries(routes).map(([key, route]) => {
      const guarded = async (call: Call): Promise<Reply> => {
        const repository = this.repositories.find(`${call.param('owner')}/${call.param('repo')}`);
        const anonymous = call.caller === 'anonymous';
        if (anonymous && call.method !== 'GET') refuse(401, 'Requires authentication');
        if (!repository || !canSee(call.token, repository)) return refuse(404);
        const isAboutIssue =
          / \/issues\b/.test(key) && !this.pulls.find(repository, Number(call.param('number')));
        if (call.token) requirePermission(call.token, key, isAboutIssue);
        if (anonymous && /secrets|variables/.test(key)) refuse(401, 'Requires authentication');
        if (call.method !== 'GET' && repository.archived) {
          refuse(403, 'Repository was archived so is read-only.');
        }
        if (call.method !== 'GET' && (repository.readOnly || isForeign(call.token, repository)))
          refuse(403);
        if (/\/(pulls(?!.*\/(reviews|comments))|git\/ref)\b/.test(key)) await repository.refresh();
        return route({ ...call, repository });
      };
      return [key.replace(' ', ' /repos/:owner/:repo'), guarded] as const;
    });
    return Object.fromEntries(entries);
  }
}
