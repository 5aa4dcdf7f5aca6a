import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Handler, KitError, writeFileSafely } from '@jules-kit/core';
import * as z from 'zod';
import { checkerSource, releasedPackage } from '../checker-source.js';
import { renderWorkflow, WorkflowSchema } from './workflow.js';

export const InitInputSchema = z.object({
  outputDir: z.string().min(1).default('.').describe('Top folder of the repository'),
  ...WorkflowSchema.shape,
  force: z.boolean().default(false).describe('Replace files that exist'),
});

export interface InitData {
  /** Absolute. */
  filePath: string;
  content: string;
  /** The program that the workflow runs, when it runs no package. Commit it too. */
  checkerPath?: string;
}

/** Writes the workflow, and beside it the checker unless the workflow runs a package. */
export class InitHandler extends Handler<typeof InitInputSchema, InitData> {
  protected readonly schema = InitInputSchema;

  constructor(private readonly options: { cwd?: string } = {}) {
    super();
  }

  protected async run(input: z.output<typeof InitInputSchema>): Promise<InitData> {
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
    const content = renderWorkflow(input, `${stem}.mjs`);
    // The checker goes first, so that a failure leaves no workflow without one.
    if (checkerPath) await writeFileSafely(checkerPath, checkerSource());
    await writeFileSafely(filePath, content);
    return { filePath, content, ...(checkerPath && { checkerPath }) };
  }
}
