import type { CommitInfo, FileChange } from '../git/inspect.js';
import { type Repository, USER } from '../git/repository.js';
import { PREFIXES } from '../http/paths.js';
import { hexId } from '../ids.js';
import type { Pull } from './pulls.js';
import type { Caller } from './tokens.js';

export type Resource = Record<string, unknown>;

const CREATED_AT = '2025-01-01T00:00:00Z';
export const JULES_BOT = { login: 'google-labs-jules[bot]', id: 161369871 };

export function timestamp(ms: number): string {
  return `${new Date(ms).toISOString().slice(0, 19)}Z`;
}

export function identity(key: string): { id: number; node_id: string } {
  return { id: Number.parseInt(hexId(key, 7), 16), node_id: hexId(key, 20) };
}

export function pullIdentity({ repository, number }: Pull): { id: number; node_id: string } {
  return identity(`/${repository.fullName}/pull/${number}`);
}

export const workflowId = (file: string): number => identity(`workflow file ${file}`).id;

/** Gives each of the space-separated `names` the same value. */
export function each(names: string, value: unknown): Resource {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));
}

export function links(base: string, names: string): Resource {
  return Object.fromEntries(names.split(/\s+/).map((name) => [`${name}_url`, `${base}/${name}`]));
}

/** GitHub's JSON for each kind of record, with every field that its description requires. */
export class Resources {
  constructor(private readonly origin: string) {}

  apiUrl(repository: Repository): string {
    return `${this.origin}${PREFIXES.github}/repos/${repository.fullName}`;
  }

  user(login: string): Resource {
    const url = `${this.origin}${PREFIXES.github}/users/${encodeURIComponent(login)}`;
    return {
      login,
      ...identity(login),
      ...(login === JULES_BOT.login && JULES_BOT),
      url,
      html_url: `${this.origin}/${encodeURIComponent(login)}`,
      ...links(url, 'avatar events followers following gists organizations received_events'),
      ...links(url, 'repos starred subscriptions'),
      gravatar_id: '',
      type: login.endsWith('[bot]') || login === 'Copilot' ? 'Bot' : 'User',
      site_admin: false,
    };
  }

  profile(): Resource {
    return {
      ...this.user(USER),
      ...each('bio blog company email hireable location name', null),
      ...each('followers following public_gists public_repos', 0),
      ...each('created_at updated_at', CREATED_AT),
      user_view_type: 'public',
    };
  }

  repository(repository: Repository): Resource {
    const url = this.apiUrl(repository);
    return {
      ...identity(repository.fullName),
      name: repository.name,
      full_name: repository.fullName,
      owner: this.user(repository.owner),
      private: repository.private,
      archived: repository.archived,
      default_branch: repository.defaultBranch,
      url,
      ...each('html_url svn_url', repository.htmlUrl),
      ...each('clone_url git_url ssh_url', repository.cloneUrl),
      ...links(
        url,
        `archive assignees blobs branches collaborators comments commits compare contents
        contributors deployments downloads events forks git_commits git_refs git_tags hooks
        issue_comment issue_events issues keys labels languages merges milestones notifications
        pulls releases stargazers statuses subscribers subscription tags teams trees`,
      ),
      ...each('description homepage language license mirror_url', null),
      fork: repository.parent !== undefined,
      ...each('disabled has_downloads has_projects has_wiki has_pages', false),
      ...each('forks forks_count open_issues open_issues_count size stargazers_count', 0),
      ...each('watchers watchers_count', 0),
      ...each('created_at updated_at pushed_at', CREATED_AT),
      has_issues: true,
      has_discussions: false,
    };
  }

  /** GitHub gives an installation no role, whatever its token may do. */
  listedRepository(repository: Repository, caller: Caller): Resource {
    const permissions = {
      ...each('admin maintain push triage', caller === 'user' && !repository.readOnly),
      pull: caller === 'user',
    };
    return { ...this.repository(repository), ...(caller !== 'anonymous' && { permissions }) };
  }

  fullRepository(repository: Repository, caller: Caller): Resource {
    return {
      ...this.listedRepository(repository, caller),
      ...(repository.parent && { parent: this.listedRepository(repository.parent, caller) }),
      ...each('network_count subscribers_count', 0),
      allow_merge_commit: repository.mergeMethods.includes('merge'),
      allow_squash_merge: repository.mergeMethods.includes('squash'),
      allow_rebase_merge: repository.mergeMethods.includes('rebase'),
    };
  }

  gitCommit(repository: Repository, commit: CommitInfo): Resource {
    const url = this.apiUrl(repository);
    const reference = (sha: string): Resource => ({
      sha,
      url: `${url}/commits/${sha}`,
      html_url: `${repository.htmlUrl}/commit/${sha}`,
    });
    return {
      ...reference(commit.sha),
      node_id: commit.sha,
      author: commit.author,
      committer: commit.author,
      message: commit.message,
      tree: { sha: commit.tree, url: `${url}/git/trees/${commit.tree}` },
      parents: commit.parents.map(reference),
      verification: {
        verified: false,
        reason: 'unsigned',
        ...each('signature payload verified_at', null),
      },
    };
  }

  commit(repository: Repository, info: CommitInfo): Resource {
    const { sha, node_id, html_url, parents, ...commit } = this.gitCommit(repository, info);
    return {
      sha,
      node_id,
      url: commit.url,
      html_url,
      comments_url: `${this.apiUrl(repository)}/commits/${info.sha}/comments`,
      commit: { ...commit, comment_count: 0 },
      ...each('author committer', this.user(info.author.name)),
      parents,
    };
  }

  files(repository: Repository, commit: string, changes: FileChange[]): Resource[] {
    return changes.map((change) => {
      const path = encodeURIComponent(change.filename);
      return {
        ...change,
        blob_url: `${repository.htmlUrl}/blob/${commit}/${path}`,
        raw_url: `${repository.htmlUrl}/raw/${commit}/${path}`,
        contents_url: `${this.apiUrl(repository)}/contents/${path}?ref=${commit}`,
      };
    });
  }

  label(repository: Repository, name: string): Resource {
    return {
      ...identity(`label ${name}`),
      url: `${this.apiUrl(repository)}/labels/${encodeURIComponent(name)}`,
      name,
      description: '',
      color: 'ededed',
      default: false,
      ...each('archived_at archived_by', null),
    };
  }

  pull(pull: Pull): Resource {
    const { repository, number } = pull;
    const api = this.apiUrl(repository);
    const url = `${api}/pulls/${number}`;
    const side = (home: Repository, ref: string, sha: string): Resource => {
      const repo = this.repository(home);
      return { label: `${home.owner}:${ref}`, ref, sha, user: repo.owner, repo };
    };
    const closedAt = pull.state === 'open' ? null : timestamp(pull.closedAt ?? pull.updatedAt);
    return {
      ...pullIdentity(pull),
      url,
      html_url: pull.url,
      diff_url: `${pull.url}.diff`,
      patch_url: `${pull.url}.patch`,
      issue_url: `${api}/issues/${number}`,
      ...links(url, 'comments commits review_comment review_comments statuses'),
      number,
      state: pull.state === 'open' ? 'open' : 'closed',
      title: pull.title,
      body: pull.body || null,
      user: this.user(pull.author),
      draft: pull.draft,
      locked: false,
      labels: pull.labels.map((name) => this.label(repository, name)),
      created_at: timestamp(pull.createdAt),
      updated_at: timestamp(pull.updatedAt),
      closed_at: closedAt,
      merged_at: pull.state === 'merged' ? closedAt : null,
      merge_commit_sha: pull.mergeCommit ?? null,
      head: side(pull.headRepository, pull.headRef, pull.headSha),
      base: side(repository, pull.baseRef, pull.baseSha),
      author_association: 'CONTRIBUTOR',
      ...each('assignee milestone auto_merge', null),
      _links: each('self html issue comments commits statuses review_comment review_comments', {
        href: url,
      }),
    };
  }
}
