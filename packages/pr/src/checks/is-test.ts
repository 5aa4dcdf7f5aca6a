/** What GitHub shows of where a check came from. */
export interface CheckSource {
  /** What started its workflow, where the token may read Actions. */
  event?: string;
  /** It is an Actions job. */
  isJob?: boolean;
  /** The App that made a check run, or the host that a status links to. */
  service?: string;
}

/** A workflow that any other event starts checks out the base, unless it goes out of its way. */
const RUNS_THE_HEAD = ['pull_request', 'push', 'merge_group', 'workflow_dispatch'];

const wordsLike = (...patterns: string[]): RegExp =>
  new RegExp(`(?<![a-z])(?:${patterns.join('|')})(?![a-z])`, 'i');

const TESTS = wordsLike('(?:py|vi|unit|c)?test(?:s|ing)?', 'r?specs?|jest|unit|e2e');
const CI = wordsLike(
  'ci|builds?|integration|pipelines?',
  'appveyor|bamboo|bitrise|buildkite|circleci|cirrus|cloudbuild|codebuild|codefresh|codemagic',
  'concourse|drone|gitlab|jenkins|prow|semaphore(?:ci)?|teamcity|tekton|travis|woodpecker|xcode|zuul',
);
const HOUSEKEEPING = wordsLike(
  '(?:auto)?label(?:s|l?er|l?ing)?|triage|(?:auto)?assign|greetings?|welcome|milestone',
  '(?:easy)?cla|cla(?:assistant|bot)|dco|wip|title|semantic|commitlint|changelog',
  'auto-?merge|auto-?approve|dependabot|review(?:ers?)?',
);
/** These read the code without running it. `Analyze` is the job of GitHub's CodeQL workflow. */
const STATIC_CHECKS = wordsLike(
  '(?:action|es|markdown|ox|py|style|yaml)?lint(?:s|ers?|ing)?|clippy|flake8|rubocop|ruff|shellcheck',
  'format(?:ting)?|(?:go|rust)?fmt|prettier|pre-commit',
  'spell(?:ing|check)|codespell|typos|codeql|analy[sz]e',
);

/** Services that deploy, scan or lint, whatever their checks are called. */
const RUNS_NO_TESTS = wordsLike(
  'vercel|netlify|cloudflare|readthedocs|snyk|sonar(?:cloud|qube(?:cloud)?)?|gitguardian|socket',
  'codacy|codeclimate|deepsource|pre-commit|mergify',
);
const BUILDS = wordsLike('builds?');

/** Whether a pass of this check shows that the commit's code was run. In doubt it does not. */
export function isTest(
  { name, required }: { name: string; required: boolean },
  { event, isJob, service = '' }: CheckSource,
): boolean {
  const saysTests = TESTS.test(name);
  // A part of the project may be named `review-service`.
  if (HOUSEKEEPING.test(name) && !saysTests && !(required && BUILDS.test(name))) return false;
  if (STATIC_CHECKS.test(name) && !saysTests && !BUILDS.test(name)) return false;
  if (event) return RUNS_THE_HEAD.includes(event) || (required && saysTests);
  if (!isJob && RUNS_NO_TESTS.test(`${name.split(/[\s:(]/)[0]} ${service}`)) return false;
  return isJob || required || saysTests || CI.test(`${name} ${service}`);
}
