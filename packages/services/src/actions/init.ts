import { join, resolve } from 'node:path';
import type { AgentSettings } from '@jules-kit/agents';
import {
  AgentChoiceSchema,
  Handler,
  invalid,
  PinnedPackageSchema,
  validate,
  writeFileSafely,
} from '@jules-kit/core/internal';
import { checkDestination } from '@jules-kit/merge-conflict/internal';
import {
  BUILD_PATH,
  buildSessionWorkflow,
  SESSION_WORKFLOW_PATH,
} from '@jules-kit/server/internal';
import * as z from 'zod';
import { RUN_WORKFLOW_PATH, WorkflowTextSchema } from './names.js';
import { type ActionsNeeds, actionsNeeds } from './needs.js';
import { type Build, packBuild } from './pack.js';
import { RunWorkflowSchema, renderRunWorkflow } from './run-workflow.js';

export const ActionsInitSchema = z.object({
  outputDir: z.string().min(1).default('.').describe('Top folder of the repository'),
  package: PinnedPackageSchema.optional().describe(
    'Package to install in each job, such as github:owner/name#<commit>; default: a copy of this build',
  ),
  agent: AgentChoiceSchema.shape.agent.describe('Coding agent; default: yours'),
  model: AgentChoiceSchema.shape.model,
  ...RunWorkflowSchema.shape,
  sessionsOnly: z
    .boolean()
    .default(false)
    .describe('Leave out the workflow that works through issues'),
  force: z.boolean().default(false).describe('Replace files that exist'),
});

export interface ActionsInitOptions {
  cwd?: string;
  /** What is copied into the repository where no package is named. */
  build?: Build;
  /** The user's own agent. Its key is never written. */
  agent?: AgentSettings;
}

export interface ActionsInitData {
  /** Absolute. Commit them all. */
  files: string[];
  needs: ActionsNeeds;
  warnings: string[];
}

type Input = z.output<typeof ActionsInitSchema>;

/** The user's settings apply only if they are for the chosen agent. */
function agentOf(input: Input, own: AgentSettings | undefined): AgentSettings {
  const chosen = input.agent && input.agent !== own?.agent ? { agent: input.agent } : own;
  if (!chosen) throw invalid('No coding agent is chosen.', 'Give --agent, or run "jules init".');
  const agent = { ...chosen, model: input.model ?? chosen.model };
  const written = { command: WorkflowTextSchema.optional(), model: WorkflowTextSchema.optional() };
  validate(z.object(written), { command: agent.command, model: agent.model });
  return agent;
}

/** Writes the workflow that runs sessions, and the one that works through labelled issues. */
export class ActionsInitHandler extends Handler<typeof ActionsInitSchema, ActionsInitData> {
  protected readonly schema = ActionsInitSchema;

  constructor(private readonly options: ActionsInitOptions = {}) {
    super();
  }

  protected async run(input: Input): Promise<ActionsInitData> {
    const { cwd = '.', build } = this.options;
    const root = resolve(cwd, input.outputDir);
    const agent = agentOf(input, this.options.agent);
    // The build goes first, so that a failure leaves no workflow without it.
    const files = new Map<string, string | Buffer>();
    if (!input.package) {
      if (!build) throw invalid('There is no build to copy.', 'Name a package.');
      files.set(BUILD_PATH, await packBuild(build));
    }
    files.set(SESSION_WORKFLOW_PATH, buildSessionWorkflow({ package: input.package }));
    if (!input.sessionsOnly) files.set(RUN_WORKFLOW_PATH, renderRunWorkflow({ ...input, agent }));
    const { warning } = await checkDestination(root, [...files.keys()], {
      force: input.force,
      advice: 'Use --force to replace the files. Your edits to them would be lost.',
    });
    for (const [path, content] of files) await writeFileSafely(join(root, path), content);
    const warnings = [
      warning,
      agent.command &&
        `Your agent is a command, which ${SESSION_WORKFLOW_PATH} does not install. Add a step for that.`,
    ];
    return {
      files: [...files.keys()].map((path) => join(root, path)),
      needs: actionsNeeds(agent, input.sessionsOnly ? undefined : input.label),
      warnings: warnings.filter((text) => typeof text === 'string'),
    };
  }
}
