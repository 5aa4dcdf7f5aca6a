import { invalid, isLoopback, KitError } from '@jules-kit/core/internal';
import type { RemoteAccess } from '@jules-kit/git';

export interface RepositoryRulesOptions {
  /** URL prefixes, matched on whole path segments. */
  allow?: readonly string[];
  /** Admits other HTTPS repositories too, without credentials. On only while `allow` is empty. */
  allowPublic?: boolean;
  github?: {
    serverUrl: string;
    /** Asked only for an allow-listed repository on `serverUrl`. */
    token(): Promise<string | undefined>;
  };
}

// Servers disagree on what these mean, so a path with one could leave the prefix that it matches.
// That includes dot segments: Node 20 leaves them in after a segment such as `.git`.
const AMBIGUOUS_PATH = /%(?:2e|2f|5c|25|3b|[01][0-9a-f]|7f)|;|\/\/|\/\.\.?(?:\/|$)/i;

// The text is left out of the messages because it may hold a password.
function parseUrl(text: string, name: string): URL {
  const url =
    /^https?:\/\/[^\s\\\p{Cc}]+$/iu.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url || (url.protocol === 'http:' && !isLoopback(url.hostname))) {
    throw invalid(
      `${name} is not an HTTPS URL.`,
      'Give one such as https://github.com/owner/repo.git.',
    );
  }
  if (url.username || url.password) {
    throw invalid(
      `${name} must not hold a login.`,
      "A private repository is read with the server's GitHub credentials, once --allow-repo lists it.",
    );
  }
  if (/[?#]/.test(text) || AMBIGUOUS_PATH.test(url.pathname)) {
    throw invalid(
      `${name} must be a plain path, with no query, fragment, empty segment or encoded separator.`,
    );
  }
  return url;
}

/** Decides which repositories may be fetched, and which of them get credentials. */
export class RepositoryRules {
  private readonly prefixes: URL[];
  private readonly allowPublic: boolean;
  private readonly githubOrigin: string;

  constructor(private readonly options: RepositoryRulesOptions = {}) {
    this.prefixes = (options.allow ?? []).map((prefix) =>
      parseUrl(prefix, 'An allowed repository prefix'),
    );
    this.allowPublic = options.allowPublic ?? this.prefixes.length === 0;
    this.githubOrigin = new URL(options.github?.serverUrl ?? 'https://github.com').origin;
  }

  /** Throws if the repository is refused. Sends nothing. */
  admit(text: string): { url: string; listed: boolean } {
    const url = parseUrl(text, 'The repository');
    const path = this.comparable(url);
    const listed = this.prefixes.some((prefix) => path.startsWith(this.comparable(prefix)));
    if (listed || (this.allowPublic && url.protocol === 'https:')) {
      return { url: url.href.replace(/\/$/, ''), listed };
    }
    throw new KitError('REPOSITORY_REFUSED', `${url.href} is not an allowed repository.`, {
      suggestion: "The runner's owner can admit it with --allow-repo.",
    });
  }

  async access(text: string): Promise<RemoteAccess> {
    const { url, listed } = this.admit(text);
    if (!listed) return { url, followRedirects: true };
    const isGitHub = new URL(url).origin === this.githubOrigin;
    return { url, token: isGitHub ? await this.options.github?.token() : undefined };
  }

  /** The URL with a final slash, so that a prefix can end only where a segment does. */
  private comparable({ origin, pathname }: URL): string {
    const path = origin === this.githubOrigin ? pathname.toLowerCase() : pathname;
    return `${origin}${path.replace(/(?:\.git)?\/?$/, '')}/`;
  }
}
