import { type Clock, onAbort } from '@jules-kit/core';

type Sequel = () => void | Promise<void>;

/**
 * Work that goes on beside a loop, such as tests and prompts. Each piece resolves to a sequel that
 * the loop runs between its own steps, so that only the loop changes the state of a task.
 */
export class Background {
  readonly #stop = new AbortController();
  readonly signal: AbortSignal = this.#stop.signal;
  readonly #running = new Set<Promise<void>>();
  #sequels: Sequel[] = [];
  #wake = new AbortController();

  constructor(
    private readonly clock: Clock,
    outer: AbortSignal,
  ) {
    onAbort(outer, () => this.#stop.abort(outer.reason));
    onAbort(this.signal, () => this.#wake.abort());
  }

  get isBusy(): boolean {
    return this.#running.size + this.#sequels.length > 0;
  }

  start(work: (signal: AbortSignal) => Promise<Sequel>): void {
    const running = work(this.signal)
      .catch((error: unknown) => () => Promise.reject(error))
      .then((sequel) => {
        this.#running.delete(running);
        this.#sequels.push(sequel);
        this.#wake.abort();
      });
    this.#running.add(running);
  }

  async runSequels(): Promise<void> {
    for (const sequel of this.#sequels.splice(0)) await sequel();
  }

  /** Ends early when a piece of work does. */
  async pause(ms: number): Promise<void> {
    this.signal.throwIfAborted();
    this.#wake = new AbortController();
    if (this.#sequels.length === 0) await this.clock.sleep(ms, this.#wake.signal).catch(() => {});
    this.signal.throwIfAborted();
  }

  /** Stops all work, and waits until it has cleaned up. */
  async close(): Promise<void> {
    this.#stop.abort();
    await Promise.all(this.#running);
  }
}
