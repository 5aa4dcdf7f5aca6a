import { WriteAccess } from '../feedback/write-access.js';
import { ignoreInaccessible } from '../github/errors.js';
import { isBot, isSameAccount } from './logins.js';
import type { Pull } from './pull.js';
import type { RepositoryApi } from './repository-api.js';

/** Our server's form: a title and a session id. */
const SESSION_BRANCH = /^[a-z0-9-]+-\d{15,20}$/;

/**
 * Those that someone with write access opened from a branch of the repository itself.
 * The branch alone proves nothing: anyone who can read one can open a pull request from it.
 * Apps copy strangers' text into descriptions, so one counts only where it delivers for our server.
 * A token that cannot tell who may write trusts only its own user and the repository's owner.
 */
export async function onlyFromInsiders<Given extends Pull>(
  api: RepositoryApi,
  pulls: Given[],
): Promise<Given[]> {
  const { octokit, scope } = api;
  const access = new WriteAccess(api);
  let self: Promise<string | undefined> | undefined;
  const ownLogin = (): Promise<string | undefined> =>
    (self ??= octokit.rest.users
      .getAuthenticated({ request: scope.request })
      .then(({ data }) => data.login, ignoreInaccessible));
  const isInsider = async ({ author, isFork, repo, headRef }: Pull): Promise<boolean> => {
    if (isFork || !author) return false;
    if (isBot(author)) return SESSION_BRANCH.test(headRef);
    if (isSameAccount(repo.replace(/\/.*/, ''), author)) return true;
    if (!api.github.hasCredentials) return false;
    return (await access.of({ login: author })).canWrite ?? author === (await ownLogin());
  };
  const verdicts = await Promise.all(pulls.map(isInsider));
  return pulls.filter((_pull, index) => verdicts[index]);
}
