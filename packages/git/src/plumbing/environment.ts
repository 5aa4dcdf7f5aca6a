import { type Environment, headerSecret, serviceUrl } from '@jules-kit/core/internal';

export interface GitRemote {
  url: string;
  /** Sent to `url` only, and never put in an argument or a file. */
  token?: string;
}

export interface GitSettings {
  /** Where this command talks to, also through the lazy fetches of a partial clone. */
  remote?: GitRemote;
  /** Settings for this command. They beat every file. */
  config?: Readonly<Record<string, string>>;
  /** Variables for this command. `undefined` removes one. */
  env?: Environment;
  /** Keeps the user's hooks, identity and merge and line-ending settings: for their own checkout. */
  userConfig?: boolean;
}

// Git for Windows understands this name too.
const NOWHERE = '/dev/null';

/** Inherited from a hook or an alias, these would point git at another repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|SHALLOW_FILE|GRAFT_FILE|CONFIG|CONFIG_PARAMETERS|ATTR_SOURCE|TEMPLATE_DIR|DEFAULT_HASH|NO_LAZY_FETCH|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS|TRACE\w*|CURL_VERBOSE)$/;

const UNATTENDED = {
  LC_ALL: 'C',
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  GCM_INTERACTIVE: 'never',
  GIT_OPTIONAL_LOCKS: '0',
};

const STABLE_OUTPUT = {
  'color.ui': 'false',
  'core.quotePath': 'false',
  'log.showSignature': 'false',
  'i18n.logOutputEncoding': 'UTF-8',
  // A transfer that has been silent for two minutes will not finish.
  'http.lowSpeedLimit': '1',
  'http.lowSpeedTime': '120',
};

/**
 * Git's defaults for whatever can change a result. The user's files are still read, because
 * proxies and certificates are set there.
 */
const NEUTRAL_CONFIG = {
  'core.hooksPath': NOWHERE,
  'core.attributesFile': NOWHERE,
  'core.fsmonitor': 'false',
  'core.autocrlf': 'false',
  'core.splitIndex': 'false',
  'init.templateDir': '',
  'apply.whitespace': 'nowarn',
  'apply.ignoreWhitespace': 'no',
  'merge.default': 'text',
  'merge.renames': 'true',
  'merge.renameLimit': '7000',
  'merge.directoryRenames': 'conflict',
  'merge.renormalize': 'false',
  'merge.conflictStyle': 'merge',
  'diff.algorithm': 'histogram',
  'commit.gpgSign': 'false',
  'push.gpgSign': 'false',
  'push.followTags': 'false',
  'i18n.commitEncoding': 'UTF-8',
  'safe.bareRepository': 'all',
  'protocol.version': '2',
  'gc.auto': '0',
  'maintenance.auto': 'false',
};

const NEUTRAL_VARIABLES = { GIT_ATTR_NOSYSTEM: '1', GIT_NO_REPLACE_OBJECTS: '1' };

const basicLogin = (token: string): string =>
  Buffer.from(`x-access-token:${token.trim()}`).toString('base64');

/** Each form in which the remote's token could turn up in git's messages. */
export function secretsOf(remote: GitRemote | undefined): string[] {
  return remote?.token ? [remote.token, basicLogin(remote.token)] : [];
}

function credentials(remote: GitRemote | undefined): [string, string][] {
  if (!remote?.token || !/^https?:/i.test(remote.url)) return [];
  const header = `http.${serviceUrl(remote.url, 'The git server')}.extraHeader`;
  // An empty value drops what was set before, so that one login is sent and none is erased.
  return [
    ['credential.helper', ''],
    [header, ''],
    [header, `Authorization: Basic ${basicLogin(headerSecret(remote.token, 'The GitHub token'))}`],
  ];
}

/** The whole environment of a git process. */
export function gitEnvironment(
  settings: GitSettings = {},
  parent: Environment = process.env,
): Record<string, string | undefined> {
  const inherited = Object.entries(parent).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  const env: Record<string, string | undefined> = {
    ...Object.fromEntries(inherited),
    ...UNATTENDED,
    ...(!settings.userConfig && NEUTRAL_VARIABLES),
    ...settings.env,
  };
  const config = {
    ...STABLE_OUTPUT,
    ...(!settings.userConfig && NEUTRAL_CONFIG),
    ...settings.config,
  };
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of [...Object.entries(config), ...credentials(settings.remote)]) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...env, GIT_CONFIG_COUNT: String(count) };
}
