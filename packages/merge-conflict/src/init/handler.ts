import { existsSync, statSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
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
  /** Why the workflow will not fire where it was written. */
  warning?: string;
}

/** The checkout that holds a folder, if there is one. */
async function checkoutAt(folder: string): Promise<{ top: string; base?: string } | undefined> {
  try {
    return await LocalRepository.use(folder, async (git) => ({
      top: git.root,
      base: (await git.baseBranch())?.name.replace(/^origin\//, ''),
    }));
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
    const checkout = await checkoutAt(root);
    const isBelowTop = checkout !== undefined && checkout.top !== (await realpath(root));
    const baseBranch = input.baseBranch ?? (isBelowTop ? undefined : checkout?.base);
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
      ...(isBelowTop && {
        warning: `GitHub will not run it from there. Run init at the top of the repository, ${checkout.top}.`,
      }),
    };
  }
}
