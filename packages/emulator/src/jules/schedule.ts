import pLimit from 'p-limit';
import TinyQueue from 'tinyqueue';

interface Step<Owner> {
  owner: Owner;
  order: number;
  since: number;
  due: number;
  delay: () => number;
  run: (at: number) => void | Promise<void>;
}

/** Each owner's next step. There are no timers: `settle` runs the steps that are due. */
export class Schedule<Owner> {
  /** Steps, and whatever else changes their owners, run one at a time. */
  readonly serially = pLimit(1);
  private readonly next = new Map<Owner, Step<Owner>>();
  private readonly queue = new TinyQueue<Step<Owner>>([], (a, b) =>
    a.due === b.due ? a.order - b.order : a.due - b.due,
  );
  private count = 0;

  constructor(private readonly now: () => number) {}

  /** Replaces the owner's next step. */
  set(owner: Owner, since: number, delay: () => number, run: Step<Owner>['run']): void {
    this.enqueue({ owner, order: this.count++, since, due: since + delay(), delay, run });
  }

  cancel(owner: Owner): void {
    this.next.delete(owner);
  }

  /** Takes the owner's step off the schedule, and gives a function that starts its wait anew. */
  suspend(owner: Owner): () => void {
    const step = this.next.get(owner);
    this.cancel(owner);
    return () => step && this.set(owner, this.now(), step.delay, step.run);
  }

  /** Applies changed delays to the steps that are not due yet, without backdating any. */
  retime(): void {
    const now = this.now();
    for (const step of this.next.values()) {
      const due = Math.max(now, step.since + step.delay());
      if (step.due > now && due !== step.due) this.enqueue({ ...step, due });
    }
  }

  settle(): Promise<void> {
    return this.serially(async () => {
      const now = this.now();
      for (let step = this.queue.peek(); step && step.due <= now; step = this.queue.peek()) {
        this.queue.pop();
        if (this.next.get(step.owner) !== step) continue;
        this.cancel(step.owner);
        await step.run(step.due);
      }
    });
  }

  /** Runs the owner's steps now, due or not, for as long as `wanted` holds. */
  runNow(owner: Owner, wanted: () => boolean): Promise<void> {
    return this.serially(async () => {
      for (let step = this.next.get(owner); step && wanted(); step = this.next.get(owner)) {
        this.cancel(owner);
        await step.run(this.now());
      }
    });
  }

  private enqueue(step: Step<Owner>): void {
    this.next.set(step.owner, step);
    this.queue.push(step);
  }
}
