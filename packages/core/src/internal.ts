// For the other jules-kit packages. These names can change in any release.
export * from './index.js';
export { MAX_TIMER_MS } from './abort.js';
export { AGENT_NAMES, AgentChoiceSchema, namesAgent } from './agent-choice.js';
export { startInBackground } from './background.js';
export { countsOf } from './counts.js';
export { digest } from './digest.js';
export { codeForStatus, invalid, messageOf, recode, systemCodeOf, toFailure } from './errors.js';
export { issueLinksOf, withoutClosingWords } from './issue-links.js';
export { parseJson } from './json.js';
export { formatBytes, LIMITS } from './limits.js';
export { isolated } from './listener.js';
export { logExcerpt } from './log-excerpt.js';
export { nearest } from './nearest.js';
export { isRecord, refuseUnknownOptions } from './options.js';
export { PackageAddressSchema, PinnedPackageSchema } from './package-address.js';
export { GITHUB_PAGE_SIZE, readAllPages } from './pages.js';
export { pruneFiles } from './prune-files.js';
export { readOptionalTextFile, readText } from './read-text.js';
export { formsOfSecret, redactValues, TOKEN_SHAPES } from './redact.js';
export {
  parsePullRequestUrl,
  repositoryKey,
  repositoryName,
  tryParseRepository,
} from './repository.js';
export { BranchSchema, PullNumberSchema, RepositorySchema } from './schemas.js';
export { clip, markdownLink, markdownTable, oneLine, plural, shortDuration } from './text.js';
export { headerSecret, isLoopback } from './url.js';
export { readYaml, type YamlDocument } from './yaml/read.js';
