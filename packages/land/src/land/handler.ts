import { type ExecuteOptions, Handler, validate } from '@jules-kit/core';
import { HostedRepository } from '@jules-kit/merge-conflict';
import { type ProjectConfig, readProjectConfig } from '@jules-kit/project';
import { fetchPulls } from '../plan/fetch-pulls.js';
import { LandingService, type LandOptions, type LandServices } from './landing-service.js';
import { type LandInput, LandInputSchema, type LandLimits, type LandRequest } from './schema.js';
import type { LandEvent, LandReport } from './types.js';

/** Plans, tests and merges pull requests, and sends failures back. */
export class LandHandler extends Handler<typeof LandInputSchema, LandReport, LandEvent> {
  protected readonly schema = LandInputSchema;
  readonly #landingService: LandingService;

  constructor(
    private readonly services: LandServices,
    private readonly options: LandOptions = {},
  ) {
    super();
    this.#landingService = new LandingService(services, options);
  }

  /** The `jules-kit.yaml` that a landing would follow now. Unlike `execute`, it throws. */
  async configOf(
    { repo, base }: Pick<LandInput, 'repo' | 'base'>,
    signal?: AbortSignal,
  ): Promise<ProjectConfig> {
    const host = new HostedRepository(this.services.github, repo, this.options, signal);
    const tip = await host.branch(base);
    return host.withClone(async (git) => {
      await fetchPulls(git, tip, []);
      return readProjectConfig(git, tip.commit);
    });
  }

  /** Lands for a caller that is not the user. Unlike `execute`, it throws. */
  landWithin(
    limits: LandLimits,
    input: LandInput,
    options: ExecuteOptions<LandEvent> = {},
  ): Promise<LandReport> {
    return this.run({ ...validate(this.schema, input), ...limits }, options);
  }

  protected run(
    input: LandRequest,
    { signal, onEvent = () => {} }: ExecuteOptions<LandEvent>,
  ): Promise<LandReport> {
    return this.#landingService.land(input, onEvent, signal);
  }
}
