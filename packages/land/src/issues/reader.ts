import { clip } from '@jules-kit/core/internal';
import { visibleText } from '@jules-kit/dispatch';
import {
  type Issue,
  type IssueApi,
  type IssueComment,
  type IssueRef,
  isOwnComment,
} from '@jules-kit/pr/internal';
import * as z from 'zod';
import { dependenciesIn } from './dependencies.js';
import { grantByLabel, grantByName, isSameLabel, type Refusal } from './grants.js';
import type { CanWrite, Wording } from './history.js';
import { type Mark, markOf } from './mark.js';

const MAX_COMMENTS_TEXT = 20_000;

/** An issue as it became a task. Nothing that happens to it later changes this. */
export const AcceptedSchema = z.object({
  grant: z.string(),
  at: z.number(),
  title: z.string(),
  /** The description, and the comments of people with write access, without hidden text. */
  text: z.string(),
  dependsOn: z.array(z.object({ repo: z.string(), number: z.number() })),
});

export type Accepted = z.infer<typeof AcceptedSchema>;

export type OwnComment = IssueComment & { mark: Mark };

/** Why an issue is no task, or no longer one. */
export type Withdrawal = Refusal | 'closed' | 'unlabelled' | 'deleted';

export interface Reading {
  version?: string;
  /** A write has failed since, so it must be read again. */
  isInDoubt?: boolean;
  accepted?: Accepted;
  withdrawal?: Withdrawal;
  isOpen: boolean;
  /** Its "blocked by" relationships. */
  blockers: IssueRef[];
  own?: OwnComment;
  /** The replies of people with write access since `own` has shown a plan or question. */
  replies: { need: string; text: string }[];
  /** What they wrote between the labelling and that plan or question. */
  earlierReplies?: string[];
}

export const DELETED: Reading = { withdrawal: 'deleted', isOpen: false, blockers: [], replies: [] };

/** Decides what of an issue is trusted. Use one for each poll, since it remembers who may write. */
export class IssueReader {
  readonly #canWrite: CanWrite;

  /** Without a label, the user has named the issues. */
  constructor(
    private readonly api: IssueApi,
    private readonly label?: string,
  ) {
    this.#canWrite = api.writeAccess();
  }

  /** With `again`, an issue given by number is taken with its current text. */
  async read(issue: Issue, known?: Accepted, again = false): Promise<Reading> {
    const { api, label } = this;
    const { number, version, isOpen } = issue;
    const [comments, self] = [await api.comments(number), await api.login()];
    const [own] = comments.flatMap((comment) => {
      const mark = comment.author === self && markOf(comment.body);
      return mark ? { ...comment, mark } : [];
    });
    const bare = { version, isOpen, own, blockers: [], replies: [] };
    if (!isOpen) return { ...bare, withdrawal: 'closed' };
    if (label && !issue.labels.some((name) => isSameLabel(label, name)))
      return { ...bare, withdrawal: 'unlabelled' };

    const events = await api.events(number);
    // Events can lag behind the label, so this reading has no version and is repeated.
    if (label && !events.some((event) => isSameLabel(label, event.label)))
      return { ...bare, version: undefined, withdrawal: 'untrusted' };
    const decision = label
      ? await grantByLabel(api, issue, label, {
          events,
          canWrite: this.#canWrite,
          known: known?.grant,
        })
      : known && !again
        ? { grant: known.grant, at: known.at }
        : await grantByName(api, issue, { events, shown: again ? undefined : own?.mark });
    if ('refusal' in decision) return { ...bare, withdrawal: decision.refusal };
    const { wording, ...grant } = decision;
    const earlier = comments.filter(({ createdAt }) => createdAt <= grant.at);
    const between = comments.filter(
      ({ createdAt }) => own?.mark.need && createdAt > grant.at && createdAt <= own.updatedAt,
    );
    return {
      ...bare,
      earlierReplies: (await this.#trusted(between)).map(({ text }) => text),
      accepted: wording ? { ...grant, ...(await this.#contentOf(wording, earlier)) } : known,
      blockers: issue.hasBlockers ? await api.blockers(number) : [],
      replies: await this.#repliesTo(own, comments),
    };
  }

  async #repliesTo(own: OwnComment | undefined, all: IssueComment[]): Promise<Reading['replies']> {
    const need = own?.mark.need;
    if (!need) return [];
    const later = all.filter(({ createdAt }) => createdAt > own.updatedAt);
    return (await this.#trusted(later)).map(({ text }) => ({ need, text }));
  }

  async #contentOf(
    { title, body }: Wording,
    comments: IssueComment[],
  ): Promise<Omit<Accepted, 'grant' | 'at'>> {
    const description = await visibleText(body);
    const said = (await this.#trusted(comments)).map(
      ({ author, text }) => `${author}, who has write access, commented:\n\n${text}`,
    );
    const text = [description, clip(said.join('\n\n'), MAX_COMMENTS_TEXT)].join('\n\n').trim();
    const { name, repository } = this.api;
    const where = { repo: name, serverUrl: repository.github.serverUrl };
    return { title, text, dependsOn: dependenciesIn(description, where) };
  }

  async #trusted(comments: IssueComment[]): Promise<{ author?: string; text: string }[]> {
    const trusted = [];
    for (const { author, body } of comments) {
      if (isOwnComment(body) || !(await this.#canWrite(author))) continue;
      const text = (await visibleText(body)).trim();
      if (text) trusted.push({ author, text });
    }
    return trusted;
  }
}
