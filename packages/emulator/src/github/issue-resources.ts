import type { Repository } from '../git/repository.js';
import type { Issue, IssueEvent, Issues } from './issues.js';
import type { Comment, Pull } from './pulls.js';
import { each, identity, links, type Resource, type Resources, timestamp } from './resources.js';

export type TimelineEvent = Omit<IssueEvent, 'event'> & {
  event: IssueEvent['event'] | 'base_ref_changed' | 'convert_to_draft';
};

const countOpen = (issues: Issue[]): number =>
  issues.filter(({ state }) => state === 'open').length;

/** GitHub's JSON for issues, and for what pull requests share with them. */
export class IssueResources {
  constructor(
    private readonly resources: Resources,
    private readonly issues: Issues,
  ) {}

  issue(issue: Issue | Pull): Resource {
    const { resources } = this;
    const repositoryUrl = resources.apiUrl(issue.repository);
    const url = `${repositoryUrl}/issues/${issue.number}`;
    const isOpen = issue.state === 'open';
    return {
      ...identity(url),
      url,
      repository_url: repositoryUrl,
      html_url: issue.url,
      ...links(url, 'labels comments events'),
      number: issue.number,
      title: issue.title,
      body: issue.body || null,
      user: resources.user(issue.author),
      state: isOpen ? 'open' : 'closed',
      labels: issue.labels.map((name) => resources.label(issue.repository, name)),
      ...each('assignee milestone', null),
      locked: false,
      comments: issue.comments.length,
      created_at: timestamp(issue.createdAt),
      updated_at: timestamp(issue.updatedAt),
      closed_at: isOpen ? null : timestamp(issue.updatedAt),
      ...('blockedBy' in issue
        ? { issue_dependencies_summary: this.dependencies(issue) }
        : { pull_request: each('url html_url diff_url patch_url', issue.url) }),
    };
  }

  /** The fields that comments, reviews and review comments all have. */
  authored(repository: Repository, { id, author, body }: Comment): Resource {
    const isCollaborator = repository.permissions.has(author.toLowerCase());
    return {
      ...identity(`comment ${id}`),
      id,
      user: this.resources.user(author),
      body,
      author_association: isCollaborator ? 'COLLABORATOR' : 'NONE',
    };
  }

  comment(issue: Issue | Pull, comment: Comment): Resource {
    const api = this.resources.apiUrl(issue.repository);
    return {
      ...this.authored(issue.repository, comment),
      url: `${api}/issues/comments/${comment.id}`,
      html_url: `${issue.url}#issuecomment-${comment.id}`,
      issue_url: `${api}/issues/${issue.number}`,
      created_at: timestamp(comment.createdAt),
      updated_at: timestamp(comment.updatedAt ?? comment.createdAt),
    };
  }

  event(repository: Repository, record: TimelineEvent): Resource {
    const { id, event, actor, createdAt, label: name, rename } = record;
    return {
      ...identity(`event ${id}`),
      id,
      url: `${this.resources.apiUrl(repository)}/issues/events/${id}`,
      event,
      actor: this.resources.user(actor),
      ...(name !== undefined && { label: { name, color: 'ededed' } }),
      rename,
      created_at: timestamp(createdAt),
      ...each('commit_id commit_url performed_via_github_app', null),
    };
  }

  private dependencies(issue: Issue): Resource {
    const blocked = this.issues.of(issue.repository).filter((one) => one.blockedBy.includes(issue));
    return {
      blocked_by: countOpen(issue.blockedBy),
      total_blocked_by: issue.blockedBy.length,
      blocking: countOpen(blocked),
      total_blocking: blocked.length,
    };
  }
}
