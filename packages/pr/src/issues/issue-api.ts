import {
  digest,
  isKitError,
  issueLinksOf,
  parseRepository,
  readAllPages,
} from '@jules-kit/core/internal';
import type { RestEndpointMethodTypes } from '@octokit/rest';
import { WriteAccess } from '../feedback/write-access.js';
import { ignoreInaccessible } from '../github/errors.js';
import type { GitHub } from '../github/github.js';
import { graphql } from '../github/graphql.js';
import { RepositoryApi } from '../pulls/repository-api.js';
import { readText } from './read-text.js';
import type { Issue, IssueComment, IssueEvent, IssueRef, IssueText } from './types.js';

type Data<Name extends keyof RestEndpointMethodTypes['issues']> =
  RestEndpointMethodTypes['issues'][Name]['response']['data'];

const DELETED = 410;

function toIssue(data: Data<'get'>): Issue {
  const { number, title, state, comments, updated_at } = data;
  const body = data.body ?? '';
  const labels = data.labels.map((one) => (typeof one === 'string' ? one : (one.name ?? '')));
  const blockers = data.issue_dependencies_summary;
  return {
    repo: data.repository_url.split('/').slice(-2).join('/'),
    number,
    title,
    body,
    isOpen: state === 'open',
    isPull: data.pull_request !== undefined,
    labels,
    hasBlockers: (blockers?.total_blocked_by ?? 0) > 0,
    updatedAt: Date.parse(updated_at),
    // The time alone counts only whole seconds.
    version: digest(updated_at, title, body, state, labels, comments, blockers),
  };
}

function toComment({ id, user, body = '', ...times }: Data<'getComment'>): IssueComment {
  const [createdAt, updatedAt] = [Date.parse(times.created_at), Date.parse(times.updated_at)];
  return { id, author: user?.login, body, createdAt, updatedAt };
}

/** The issues of one repository. A read that is repeated goes out as a conditional request. */
export class IssueApi {
  #login?: string;

  private constructor(
    readonly repository: RepositoryApi,
    /** As GitHub spells it now. */
    readonly name: string,
    readonly defaultBranch: string,
  ) {}

  static async open(github: GitHub, repo: string, signal?: AbortSignal): Promise<IssueApi> {
    const api = await RepositoryApi.open(github, repo, signal);
    const { data } = await api.octokit.rest.repos.get(api.scope);
    return new IssueApi(api, data.full_name, data.default_branch);
  }

  get #issues(): RepositoryApi['octokit']['rest']['issues'] {
    return this.repository.octokit.rest.issues;
  }

  #about(number: number): RepositoryApi['scope'] & { issue_number: number } {
    return { ...this.repository.scope, issue_number: number };
  }

  /** Whose comments are ours. Unlike REST, GraphQL also tells an App or a workflow. */
  async login(): Promise<string> {
    const ask = (): Promise<{ viewer: { login: string } }> =>
      graphql(this.repository, 'name the account', 'query { viewer { login } }', {});
    return (this.#login ??= (await ask()).viewer.login);
  }

  /** The result asks once for each login, so take a new one for each poll. Null: it cannot tell. */
  writeAccess(): (login?: string) => Promise<boolean | null> {
    const access = new WriteAccess(this.repository);
    return async (login) => (await access.of(login ? { login } : undefined)).canWrite;
  }

  async hasLabel(name: string): Promise<boolean> {
    return this.#issues.getLabel({ ...this.repository.scope, name }).then(
      () => true,
      (error: unknown) => (isKitError(error, 'NOT_FOUND') ? false : Promise.reject(error)),
    );
  }

  /** The open ones, oldest first. */
  async withLabel(labels: string): Promise<Issue[]> {
    const query = { labels, state: 'open', sort: 'created', direction: 'asc' } as const;
    const found = await readAllPages((paging) =>
      this.#issues.listForRepo({ ...this.repository.scope, ...paging, ...query }),
    );
    return found.map(toIssue).filter(({ isPull }) => !isPull);
  }

  /** In any repository. Undefined if it is deleted, or the token cannot see it. */
  async get({ repo, number }: IssueRef): Promise<Issue | undefined> {
    return this.#issues.get({ ...this.#about(number), ...parseRepository(repo) }).then(
      ({ data }) => toIssue(data),
      (error: unknown) =>
        isKitError(error) && error.status === DELETED ? undefined : ignoreInaccessible(error),
    );
  }

  text(number: number): Promise<IssueText> {
    return readText(this.repository, number);
  }

  /** Oldest first. */
  async events(number: number): Promise<IssueEvent[]> {
    const events = await readAllPages((paging) =>
      this.#issues.listEvents({ ...this.#about(number), ...paging }),
    );
    return events.map((event) => ({
      id: event.id,
      type: event.event,
      // It is null for a deleted account, whatever the types say.
      actor: (event.actor as typeof event.actor | null)?.login,
      at: Date.parse(event.created_at),
      label: 'label' in event ? event.label.name : undefined,
      oldTitle: 'rename' in event ? event.rename.from : undefined,
    }));
  }

  /** Oldest first. */
  async comments(number: number): Promise<IssueComment[]> {
    const comments = await readAllPages((paging) =>
      this.#issues.listComments({ ...this.#about(number), ...paging }),
    );
    return comments.map(toComment);
  }

  /** Its "blocked by" relationships. */
  async blockers(number: number): Promise<IssueRef[]> {
    const found = await readAllPages((paging) =>
      this.#issues.listDependenciesBlockedBy({ ...this.#about(number), ...paging }),
    );
    return found.map(toIssue).map(({ repo, number }) => ({ repo, number }));
  }

  /** After a failure, read the comments before trying again: it may have been posted. */
  async addComment(number: number, body: string): Promise<IssueComment> {
    return toComment((await this.#issues.createComment({ ...this.#about(number), body })).data);
  }

  async editComment(id: number, body: string): Promise<IssueComment> {
    const request = { ...this.repository.scope, comment_id: id, body };
    return toComment((await this.#issues.updateComment(request)).data);
  }

  async close(number: number): Promise<void> {
    const request = { state: 'closed', state_reason: 'completed' } as const;
    await this.#issues.update({ ...this.#about(number), ...request });
  }

  /** Adds "Closes #N" to an open pull request's description, unless it says so already. */
  async linkPull(pull: number, number: number): Promise<void> {
    const { octokit, scope } = this.repository;
    const request = { ...scope, pull_number: pull };
    const { data } = await octokit.rest.pulls.get(request);
    const body = data.body ?? '';
    const names = [`#${number}`, `${this.name}#${number}`.toLowerCase()];
    const closes = (link: string): boolean =>
      names.includes(link.toLowerCase().split(/ +/)[1] ?? '');
    if (data.state !== 'open' || issueLinksOf(body).some(closes)) return;
    await octokit.rest.pulls.update({ ...request, body: `${body}\n\nCloses #${number}`.trim() });
  }
}
