import { invalid } from './errors.js';
import { oneLine } from './text.js';

export interface Repository {
  owner: string;
  repo: string;
}

const NAME = String.raw`([\w][\w.-]{0,99})/(?!\.\.?(?:[/?#]|$))([\w.-]{1,100}?)(?:\.git)?`;
const FORMS = [
  new RegExp(`^(?:(?:sources/)?github/|(?:www\\.)?github\\.com/)?${NAME}/?$`, 'i'),
  new RegExp(`^(?:https?|ssh)://[^/\\s]+/${NAME}(?:[/?#]\\S*)?$`, 'i'),
  new RegExp(`^[\\w.-]+@[\\w.-]+:${NAME}/?$`, 'i'),
];

/** Reads `owner/repo`, a source name or a GitHub URL. */
export function tryParseRepository(text: string): Repository | undefined {
  for (const form of FORMS) {
    const [, owner, repo] = form.exec(text.trim()) ?? [];
    if (owner && repo) return { owner, repo };
  }
  return undefined;
}

export function parseRepository(text: string): Repository {
  const repository = tryParseRepository(text);
  if (repository) return repository;
  throw invalid(
    `"${oneLine(text.replace(/\/\/[^/]*@/, '//'), 80)}" is not a repository.`,
    'Give owner/repo, a source name or a GitHub URL.',
  );
}

export function repositoryName({ owner, repo }: Repository): string {
  return `${owner}/${repo}`;
}

/** GitHub ignores letter case in names, so this is the form to compare and to key by. */
export function repositoryKey(repository: Repository): string {
  return repositoryName(repository).toLowerCase();
}

/** The repository and number in a pull request's URL. */
export function parsePullRequestUrl(url: string): (Repository & { number: number }) | undefined {
  const [, owner, repo, digits] =
    /^https?:\/\/[^/?#\\]+\/(\w[\w.-]*)\/(?!\.\.?\/)([\w.-]+)\/pull\/([1-9]\d{0,9})(?:[/?#]|$)/.exec(
      url,
    ) ?? [];
  return owner && repo ? { owner, repo, number: Number(digits) } : undefined;
}

// oxlint-disable-next-line no-control-regex
const BAD_REF = /[\u0000-\u0020\u007f~^:?*[\\]|\.\.|@\{|\/\/|^[-/.]|\/\.|\.lock(?:\/|$)|[/.]$|^@$/;

/** Whether git takes this as a branch or tag name, and never as an option. */
export function isRefName(name: string): boolean {
  return name.length > 0 && name.length <= 255 && !BAD_REF.test(name);
}
