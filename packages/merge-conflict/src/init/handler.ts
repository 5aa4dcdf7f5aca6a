import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Handler, isKitError, KitError, validate, writeFileSafely } from '@jules-kit/core';
import { LocalRepository } from '@jules-kit/git';
import * as z from 'zod';
import { checkerSource, releasedPackage } from '../checker-source.js';
import { renderWorkflow, WorkflowSchema } from './workflow.js';

export const InitInputSchema = z.object({
  outputDir: z.string().min(1).default('.').describe('Top folder of the repository'),
  ...WorkflowSchema.shape,
  force: z.boolean().default(false).describe('Replace files that exist'),
});

/** The same, but with no base branch it is left to the checkout: a wrong one would never fire. */
export const InitCheckoutInputSchema = InitInputSchema.extend({
  baseBranch: WorkflowSchema.shape.baseBranch
    .unwrap()
    .optional()
    .describe(
      'Branch to check against (default: main, or the default branch where there is no main)',
    ),
});

export interface InitData {
  /** Absolute. */
  filePath: string;
  content: string;
  /** The branch whose pull requests it checks. */
  baseBranch: string;
  /** The program that the workflow runs, when it runs no package. Commit it too. */
  checkerPath?: string;
}

/** `main`, or the default branch where there is no `main`. Undefined outside a checkout. */
async function baseBranchAt(folder: string): Promise<string | undefined> {
  try {
    const base = await LocalRepository.use(folder, (git) => git.baseBranch());
    return base?.name.replace(/^origin\//, '');
  } catch (error) {
    if (!isKitError(error)) throw error;
    return undefined;
  }
}

/** Writes the workflow, and beside it the checker unless the workflow runs a package. */
export class InitHandler extends Handler<typeof InitCheckoutInputSchema, InitData> {
  protected readonly schema = InitCheckoutInputSchema;

  constructor(private readonly options: { cwd?: string } = {}) {
    super();
  }

  protected async run(input: z.output<typeof InitCheckoutInputSchema>): Promise<InitData> {
    const root = resolve(this.options.cwd ?? '.', input.outputDir);
    if (!existsSync(root) || !statSync(root).isDirectory()) {
      throw new KitError('DIRECTORY_NOT_FOUND', `There is no folder ${root}.`, {
        recoverable: true,
        suggestion: 'Give the top folder of the repository.',
      });
    }
    const stem = `.github/workflows/${input.workflowName}`;
    const filePath = join(root, `${stem}.yml`);
    const checkerPath = (input.package ?? releasedPackage) ? undefined : join(root, `${stem}.mjs`);
    const taken = [filePath, checkerPath].find((path) => path && existsSync(path));
    if (taken && !input.force) {
      throw new KitError('FILE_ALREADY_EXISTS', `${taken} exists already.`, {
        recoverable: true,
        suggestion: 'Use --force to replace it, or choose another workflow name.',
      });
    }
    const baseBranch = input.baseBranch ?? (await baseBranchAt(root));
    const workflow = validate(WorkflowSchema, { ...input, baseBranch });
    const content = renderWorkflow(workflow, `${stem}.mjs`);
    // The checker goes first, so that a failure leaves no workflow without one.
    if (checkerPath) await writeFileSafely(checkerPath, checkerSource());
    await writeFileSafely(filePath, content);
    return {
      filePath,
      content,
      baseBranch: workflow.baseBranch,
      ...(checkerPath && { checkerPath }),
    };
  }
}
