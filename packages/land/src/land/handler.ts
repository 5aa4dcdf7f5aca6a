import { type ExecuteOptions, Handler } from '@jules-kit/core';
import { Lander, type LandOptions, type LandServices } from './lander.js';
import { type LandInput, LandInputSchema } from './schema.js';
import type { LandEvent, LandReport } from './types.js';

/** Plans, tests and merges pull requests, and sends failures back. */
export class LandHandler extends Handler<typeof LandInputSchema, LandReport, LandEvent> {
  protected readonly schema = LandInputSchema;
  readonly #lander: Lander;

  constructor(services: LandServices, options: LandOptions = {}) {
    super();
    this.#lander = new Lander(services, options);
  }

  protected run(
    input: LandInput,
    { signal, onEvent = () => {} }: ExecuteOptions<LandEvent>,
  ): Promise<LandReport> {
    return this.#lander.land(input, onEvent, signal);
  }
}
