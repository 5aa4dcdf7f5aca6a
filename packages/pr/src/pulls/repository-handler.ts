import { type ExecuteOptions, Handler } from '@jules-kit/core';
import type * as z from 'zod';
import type { GitHub } from '../github/github.js';
import { RepositoryApi } from './repository-api.js';

/** A handler whose input names one repository on GitHub. */
export abstract class RepositoryHandler<
  Schema extends z.ZodType<{ repo: string }>,
  Data,
> extends Handler<Schema, Data> {
  constructor(private readonly github: GitHub) {
    super();
  }

  protected abstract runIn(api: RepositoryApi, input: z.output<Schema>): Promise<Data>;

  protected async run(input: z.output<Schema>, { signal }: ExecuteOptions): Promise<Data> {
    return this.runIn(await RepositoryApi.open(this.github, input.repo, signal), input);
  }
}
