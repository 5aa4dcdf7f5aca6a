import { BranchSchema, RepositorySchema, readAllPages } from '@jules-kit/core/internal';
import type { RestEndpointMethodTypes } from '@octokit/rest';
import * as z from 'zod';
import { ignoreInaccessible } from '../github/errors.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';
import { MergeMethodSchema } from './merge-method.js';

export type MergeMethod = z.infer<typeof MergeMethodSchema>;

type Rule = RestEndpointMethodTypes['repos']['getBranchRules']['response']['data'][number];

/** What a branch's rulesets say. */
export interface Rulesets {
  mergeQueue: boolean;
  requiredChecks: string[];
  /** The methods that no ruleset forbids. */
  methods: MergeMethod[];
  /**
   * The types of the rules. One for pull requests is `reviews` if it asks for an approval, and
   * `conditions` if it asks for anything else. `hidden` stands for rules that cannot be read.
   */
  types: string[];
}

function allows(rule: Rule, method: MergeMethod): boolean {
  if (rule.type === 'required_linear_history') return method !== 'merge';
  return (
    rule.type !== 'pull_request' ||
    (rule.parameters?.allowed_merge_methods?.includes(method) ?? true)
  );
}

/** Settings of the rule for pull requests that ask nothing more of one. */
const HARMLESS_SETTINGS = [
  'allowed_merge_methods',
  'automatic_copilot_code_review_enabled',
  'dismiss_stale_reviews_on_push',
  'dismissal_restriction',
];

function typeOf(rule: Rule): string {
  if (rule.type !== 'pull_request') return rule.type;
  const { parameters } = rule;
  const needsApproval =
    parameters?.required_approving_review_count ||
    parameters?.require_code_owner_review ||
    parameters?.require_last_push_approval;
  if (needsApproval) return 'reviews';
  const asksMore = Object.entries(parameters ?? {}).some(
    ([name, value]) =>
      !HARMLESS_SETTINGS.includes(name) && (Array.isArray(value) ? value.length > 0 : value),
  );
  return asksMore ? 'conditions' : rule.type;
}

export async function readRulesets(api: RepositoryApi, branch: string): Promise<Rulesets> {
  const read = readAllPages((paging) =>
    api.octokit.repos.getBranchRules({ ...api.scope, ...paging, branch }),
  );
  // Older servers and private repositories on the free plan have no rulesets, and refuse the call.
  const found = await read.catch(ignoreInaccessible);
  const rules = found ?? [];
  return {
    mergeQueue: rules.some(({ type }) => type === 'merge_queue'),
    requiredChecks: rules
      .flatMap(
        (rule) =>
          (rule.type === 'required_status_checks' && rule.parameters?.required_status_checks) || [],
      )
      .map(({ context }) => context),
    methods: MergeMethodSchema.options.filter((method) =>
      rules.every((rule) => allows(rule, method)),
    ),
    types: found?.map(typeOf) ?? ['hidden'],
  };
}

type Settings = RestEndpointMethodTypes['repos']['get']['response']['data'];

async function readSettings(api: RepositoryApi): Promise<Settings | undefined> {
  return (await api.octokit.repos.get(api.scope).catch(ignoreInaccessible))?.data;
}

function allowedBy(settings: Settings | undefined, methods: MergeMethod[]): MergeMethod[] {
  // A token that may not see these settings gets none of them.
  const allowed = {
    merge: settings?.allow_merge_commit,
    squash: settings?.allow_squash_merge,
    rebase: settings?.allow_rebase_merge,
  };
  return methods.filter((method) => allowed[method] !== false);
}

/** Those of `methods` that the repository's settings are not known to forbid. */
export async function allowedMethods(
  api: RepositoryApi,
  methods: MergeMethod[],
): Promise<MergeMethod[]> {
  return allowedBy(await readSettings(api), methods);
}

/** Rulesets and the older branch protection together, and the branch's present commit. */
export async function readBranchRules(
  api: RepositoryApi,
  branch: string,
): Promise<Rulesets & { headSha: string; isProtected: boolean; hasOlderProtection: boolean }> {
  const [rulesets, { data }] = await Promise.all([
    readRulesets(api, branch),
    api.octokit.repos.getBranch({ ...api.scope, branch }),
  ]);
  const protection = data.protection?.required_status_checks;
  const older = protection?.enforcement_level === 'off' ? [] : (protection?.contexts ?? []);
  const requiredChecks = [...new Set([...rulesets.requiredChecks, ...older])];
  const hasOlderProtection = data.protection?.enabled ?? false;
  const hasRulesets = rulesets.types.some((type) => type !== 'hidden');
  const isProtected = data.protected || hasOlderProtection || hasRulesets;
  return { ...rulesets, requiredChecks, headSha: data.commit.sha, isProtected, hasOlderProtection };
}

/** As types of rules. GitHub shows this part of the older branch protection to administrators only. */
async function olderRules(api: RepositoryApi, branch: string): Promise<string[]> {
  const read = api.octokit.repos.getBranchProtection({ ...api.scope, branch });
  const found = (await read.catch(ignoreInaccessible))?.data;
  if (!found) return ['hidden'];
  const reviews = found.required_pull_request_reviews;
  const needsApproval =
    reviews?.required_approving_review_count ||
    reviews?.require_code_owner_reviews ||
    reviews?.require_last_push_approval;
  return [
    found.required_status_checks && 'required_status_checks',
    found.required_linear_history?.enabled && 'required_linear_history',
    found.required_signatures?.enabled && 'required_signatures',
    reviews && (needsApproval ? 'reviews' : 'pull_request'),
    found.required_conversation_resolution?.enabled && 'conditions',
    (found.lock_branch?.enabled || found.restrictions) && 'update',
  ].filter((type) => typeof type === 'string');
}

/** A pull request of unsigned merge commits that nobody has approved cannot meet these. */
const RULES_AGAINST_BATCHES = ['reviews', 'required_signatures', 'merge_queue'];
/** These ask nothing of a pull request but its checks, and that nobody has requested changes. */
const PLAIN_RULES = [
  'required_status_checks',
  'pull_request',
  'creation',
  'deletion',
  'non_fast_forward',
];

export interface BranchRules extends Omit<Rulesets, 'methods' | 'types'> {
  /** The branch's present commit. */
  headSha: string;
  /** What a direct merge uses when no method is given. */
  method: MergeMethod;
  /**
   * How several pull requests can be merged in one step, with merge commits and without a bypass:
   * by a push, or through one pull request that holds them all. Absent if they cannot.
   */
  oneStep?: 'push' | 'pull_request';
  /**
   * With `oneStep`: every rule could be read, and only checks or a request for changes can block a
   * pull request.
   */
  hasPlainRules?: boolean;
}

export const BranchRulesInputSchema = z.strictObject({
  repo: RepositorySchema,
  branch: BranchSchema,
});

/** Whether a branch has a merge queue, which checks it requires, and how it is merged into. */
export class BranchRulesHandler extends RepositoryHandler<
  typeof BranchRulesInputSchema,
  BranchRules
> {
  protected readonly schema = BranchRulesInputSchema;

  protected async runIn(
    api: RepositoryApi,
    { branch }: z.output<typeof BranchRulesInputSchema>,
  ): Promise<BranchRules> {
    const { methods, types, isProtected, hasOlderProtection, ...rules } = await readBranchRules(
      api,
      branch,
    );
    const all = [...types, ...(hasOlderProtection ? await olderRules(api, branch) : [])];
    const isLinear = all.includes('required_linear_history');
    const candidates = isLinear ? methods.filter((method) => method !== 'merge') : methods;
    const settings = await readSettings(api);
    const [first] = allowedBy(settings, candidates);
    const method = first ?? 'merge';
    if (first !== 'merge' || RULES_AGAINST_BATCHES.some((type) => all.includes(type)))
      return { ...rules, method };
    // GitHub promises to mark pushed pull requests as merged only on the default branch.
    const canPush = !isProtected && settings?.default_branch === branch;
    const hasPlainRules =
      !isProtected || (all.length > 0 && all.every((type) => PLAIN_RULES.includes(type)));
    return { ...rules, method, oneStep: canPush ? 'push' : 'pull_request', hasPlainRules };
  }
}
