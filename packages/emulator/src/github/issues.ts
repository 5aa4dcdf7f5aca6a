import { MAINTAINERS, type Repository } from '../git/repository.js';
import type { Context } from '../settings.js';
import type { Comment, Pull } from './pulls.js';

/** Someone who may only read. */
const REPORTER = 'emulator-reporter';
const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+([\w.-]+\/[\w.-]+)?#(\d+)\b/gi;

export interface IssueEvent {
  id: number;
  event: 'labeled' | 'unlabeled' | 'renamed' | 'closed' | 'reopened';
  actor: string;
  createdAt: number;
  label?: string;
  rename?: { from: string; to: string };
}

export interface Revision {
  body: string;
  editor: string;
  editedAt: number;
  /** Set it to delete the revision's text from the history, as its author may. */
  deletedAt?: number;
}

export type IssueComment = Comment & { updatedAt: number };

/** The live record of an issue. Change it through `Issues`, which records the events. */
export interface Issue {
  readonly repository: Repository;
  readonly number: number;
  readonly url: string;
  readonly author: string;
  readonly createdAt: number;
  readonly comments: IssueComment[];
  readonly events: IssueEvent[];
  /** Oldest first, from the original. Empty until the first edit. */
  readonly revisions: Revision[];
  readonly blockedBy: Issue[];
  title: string;
  body: string;
  labels: string[];
  state: 'open' | 'closed';
  updatedAt: number;
  /** Set it to have the issue answer 410. */
  deleted?: boolean;
}

/** What GitHub would send a workflow. With a `comment`, the issue may be a pull request. */
export interface IssueChange {
  issue: Issue | Pull;
  action: string;
  actor: string;
  label?: string;
  comment?: Comment;
}

export interface IssueSeed extends Partial<Pick<Issue, 'title' | 'body' | 'author' | 'labels'>> {
  /** Default: a maintainer. */
  labelledBy?: string;
}

/** Issues, and what people do to them. Unless said otherwise, the actor is a maintainer. */
export class Issues {
  onChange?: (change: IssueChange) => void;
  private readonly all: Issue[] = [];
  private readonly labels = new Set<string>();
  // Starts high, so that no id equals that of a comment on a pull request.
  private lastId = 5_000_000;

  constructor(
    private readonly context: Context,
    private readonly nextNumber: (repository: Repository) => number,
  ) {}

  /** Oldest first. */
  of(repository: Repository): Issue[] {
    return this.all.filter((issue) => issue.repository === repository);
  }

  /** A repository has the labels that were ever added to one of its issues. */
  hasLabel(repository: Repository, name: string): boolean {
    return this.labels.has(`${repository.fullName} ${name.toLowerCase()}`);
  }

  open(repository: Repository, seed: IssueSeed = {}): Issue {
    const number = this.nextNumber(repository);
    const { title = `Issue ${number}`, body = '', author = REPORTER } = seed;
    const createdAt = this.context.now();
    const issue: Issue = {
      repository,
      number,
      url: `${repository.htmlUrl}/issues/${number}`,
      author,
      title,
      body,
      state: 'open',
      createdAt,
      updatedAt: createdAt,
      labels: [],
      comments: [],
      events: [],
      revisions: [],
      blockedBy: [],
    };
    this.all.push(issue);
    this.onChange?.({ issue, action: 'opened', actor: author });
    for (const name of seed.labels ?? []) this.label(issue, name, seed.labelledBy);
    return issue;
  }

  /** By default, its author edits. A new title is an event, and a new body is not. */
  edit(issue: Issue, change: { title?: string; body?: string }, editor = issue.author): void {
    const { title = issue.title, body = issue.body } = change;
    const isChanged = title !== issue.title || body !== issue.body;
    if (title !== issue.title)
      this.record(issue, 'renamed', editor, { rename: { from: issue.title, to: title } });
    if (body !== issue.body) {
      if (issue.revisions.length === 0)
        issue.revisions.push({ body: issue.body, editor: issue.author, editedAt: issue.createdAt });
      issue.revisions.push({ body, editor, editedAt: this.touch(issue) });
    }
    Object.assign(issue, { title, body });
    if (isChanged) this.onChange?.({ issue, action: 'edited', actor: editor });
  }

  label(issue: Issue, label: string, actor?: string): void {
    if (issue.labels.includes(label)) return;
    issue.labels.push(label);
    this.labels.add(`${issue.repository.fullName} ${label.toLowerCase()}`);
    this.record(issue, 'labeled', actor, { label });
  }

  unlabel(issue: Issue, label: string, actor?: string): void {
    issue.labels = issue.labels.filter((name) => name !== label);
    this.record(issue, 'unlabeled', actor, { label });
  }

  setState(issue: Issue, state: Issue['state'], actor?: string): void {
    if (issue.state === state) return;
    issue.state = state;
    this.record(issue, state === 'open' ? 'reopened' : 'closed', actor);
  }

  comment(issue: Issue, body: string, author: string = MAINTAINERS[0]): IssueComment {
    const createdAt = this.touch(issue);
    const comment = { id: ++this.lastId, author, body, createdAt, updatedAt: createdAt };
    issue.comments.push(comment);
    this.onChange?.({ issue, action: 'created', actor: author, comment });
    return comment;
  }

  editComment(comment: IssueComment, body: string): void {
    Object.assign(comment, { body, updatedAt: this.context.now() });
  }

  /** GitHub reads a description's closing words only for a merge into the default branch. */
  closeBy({ repository, baseRef, body, author }: Pull): void {
    if (baseRef !== repository.defaultBranch) return;
    for (const [, name = repository.fullName, number] of body.matchAll(CLOSING)) {
      const issue = this.all.find(
        (one) =>
          one.number === Number(number) &&
          one.repository.fullName.toLowerCase() === name.toLowerCase(),
      );
      if (issue) this.setState(issue, 'closed', author);
    }
  }

  private record(
    issue: Issue,
    event: IssueEvent['event'],
    actor: string = MAINTAINERS[0],
    details?: Pick<IssueEvent, 'label' | 'rename'>,
  ): void {
    issue.events.push({
      id: ++this.lastId,
      event,
      actor,
      createdAt: this.touch(issue),
      ...details,
    });
    if (event !== 'renamed') this.onChange?.({ issue, action: event, actor, ...details });
  }

  private touch(issue: Issue): number {
    return (issue.updatedAt = this.context.now());
  }
}
