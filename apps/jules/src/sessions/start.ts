import { invalid, plural, unwrap } from '@jules-kit/core/internal';
import {
  AutoModeSchema,
  type CreatedSession,
  CreateSessionHandler,
  type JulesClient,
  SessionTaskSchema,
} from '@jules-kit/jules-client/internal';
import type { Context } from '@jules-kit/terminal';
import * as z from 'zod';
import { type Checkout, openCheckout, RepoFlagSchema, THIS_CHECKOUT } from '../checkout.js';
import { readTextInput, STDIN, textOrStdin } from '../text-input.js';

const task = SessionTaskSchema.shape;

export const StartArgsSchema = z.object({
  repo: RepoFlagSchema.describe(
    'Repository; . is this checkout. Without it the session is repoless',
  ),
  prompt: task.prompt.optional().describe('What Jules should do; - reads standard input'),
  promptFile: z.string().min(1).optional().describe('Read the prompt from this file'),
  branch: task.branch,
  title: task.title,
  automationMode: AutoModeSchema.optional(),
  approvePlan: z.boolean().default(false).describe('Wait for your approval of the plan'),
  envVars: z
    .boolean()
    .default(false)
    .describe("Give the session the repository's environment variables"),
});

type StartArgs = z.output<typeof StartArgsSchema>;

export const START_SHORT = { repo: 'R', prompt: 'p', promptFile: 'F', branch: 'b', title: 't' };

async function readPrompt({ prompt, promptFile }: StartArgs, context: Context): Promise<string> {
  if (prompt !== undefined && promptFile !== undefined)
    throw invalid('Give --prompt or --prompt-file, not both.');
  const path = promptFile ?? (prompt !== undefined || process.stdin.isTTY ? undefined : STDIN);
  const text = await (path ? readTextInput(path, context) : textOrStdin(prompt ?? '', context));
  if (text.trim()) return text;
  throw invalid(
    promptFile && promptFile !== STDIN ? `${promptFile} is blank.` : 'A prompt is required.',
    'Give --prompt or --prompt-file, or pipe it in.',
  );
}

/** Jules starts from GitHub's copy, so whatever is only here does not reach it. */
async function warnOfLocalWork(
  { workspace, remote }: Checkout,
  args: StartArgs,
  { out }: Context,
): Promise<string | undefined> {
  const work = await workspace.localWork(remote.name, args.branch);
  const unseen = [
    work.unpushedCommits > 0 && plural(work.unpushedCommits, 'commit'),
    work.uncommittedFiles > 0 && `uncommitted changes in ${plural(work.uncommittedFiles, 'file')}`,
  ].filter(Boolean);
  if (unseen.length > 0) {
    out.warn(
      `${work.branch ?? 'This checkout'} has work that is not pushed, which Jules will not see: ${unseen.join(' and ')}.`,
    );
  }
  return work.branch;
}

function warnOfUnusedFlags({ branch, automationMode, envVars }: StartArgs, { out }: Context): void {
  const unused = [
    branch && '--branch',
    automationMode === 'AUTO_CREATE_PR' && '--automation-mode',
    envVars && '--env-vars',
  ].filter(Boolean);
  if (unused.length > 0)
    out.warn(`Without --repo the session is repoless, so it ignores ${unused.join(' and ')}.`);
}

/** Starts the one session that the flags describe. */
export async function startSession(
  client: JulesClient,
  args: StartArgs,
  context: Context,
): Promise<CreatedSession> {
  const prompt = await readPrompt(args, context);
  const checkout = args.repo === THIS_CHECKOUT ? await openCheckout(context) : undefined;
  const localBranch = checkout && (await warnOfLocalWork(checkout, args, context));
  if (!args.repo) warnOfUnusedFlags(args, context);
  const request = {
    prompt,
    source: checkout?.repo ?? args.repo,
    branch: args.branch,
    title: args.title,
    autoMode: args.automationMode,
    requirePlanApproval: args.approvePlan,
    environmentVariablesEnabled: args.envVars,
  };
  const session = unwrap(
    await new CreateSessionHandler(client).execute(request, { signal: context.signal }),
  );
  const started = session.sourceContext?.githubRepoContext?.startingBranch;
  if (localBranch && started && localBranch !== started) {
    context.out.warn(
      `The session starts from ${started}, not from ${localBranch}. --branch chooses another.`,
    );
  }
  return session;
}
