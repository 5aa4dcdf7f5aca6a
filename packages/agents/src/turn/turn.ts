import { abortable, Deadline, onAbort, shortDuration, systemClock } from '@jules-kit/core/internal';
import type { SandboxProcess, Service } from '@jules-kit/sandbox';
import { Gateway } from '../gateway/gateway.js';
import type { GatewayAccess } from '../profiles/profile.js';
import { upstreamOf } from '../settings/upstream.js';
import type {
  TurnDependencies,
  TurnEvent,
  TurnOptions,
  TurnOutcome,
  TurnRequest,
  TurnResult,
  Usage,
} from '../types.js';
import { BoundedText } from './bounded-text.js';
import { Dialogue } from './dialogue.js';
import { withinBudget } from './event-budget.js';
import { prepareLaunch } from './launch.js';
import { outcomeOfError, outcomeOfExit } from './outcomes.js';

const START_MS = 90_000;
const SILENCE_MS = 600_000;
/** For each step of ending an agent: a cancel, closing its conversation, its exit. */
const GRACE_MS = 1500;
const MAX_STDERR = 1600;

/** Waits for `work`, however it ends, but no longer than the grace time. */
async function withinGrace<Value>(work: Promise<Value> | undefined): Promise<Value | undefined> {
  const deadline = new Deadline(GRACE_MS);
  const value = await abortable(Promise.resolve(work), deadline.signal).catch(() => undefined);
  deadline.clear();
  return value;
}

/** Runs one turn: its gateway and its process. The first reason to end becomes the outcome. */
export class Turn {
  readonly #dependencies: TurnDependencies;
  readonly #request: TurnRequest;
  readonly #options: TurnOptions;
  readonly #stderr = new BoundedText(MAX_STDERR);
  readonly #emitWithinBudget = withinBudget((event) => this.#emit(event));
  readonly #ended: Promise<TurnOutcome>;
  #resolve: (outcome: TurnOutcome) => void = () => {};
  #over = false;
  #gateway: Gateway | undefined;
  #service: Service | undefined;
  #child: SandboxProcess | undefined;
  #dialogue: Dialogue | undefined;

  constructor(dependencies: TurnDependencies, request: TurnRequest, options: TurnOptions) {
    this.#dependencies = dependencies;
    this.#request = request;
    this.#options = options;
    this.#ended = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  async run(): Promise<TurnResult> {
    const { agent, startMs = START_MS } = this.#dependencies;
    const { limits } = this.#request;
    const stopListening = onAbort(this.#options.signal, () => this.#end({ type: 'cancelled' }));
    const spent = (['timeMs', 'requests', 'tokens'] as const).find(
      (key) => (limits[key] ?? 1) <= 0,
    );
    if (spent) this.#end({ type: 'limit', limit: spent });
    const time = this.#endAfter(limits.timeMs, { type: 'limit', limit: 'timeMs' });
    const reason = `${agent.name} was not ready for a prompt after ${shortDuration(startMs)}.`;
    const start = this.#endAfter(startMs, { type: 'crashed', reason });

    try {
      const dialogue = this.#over ? undefined : await this.#start();
      if (dialogue) void this.#talk(dialogue, start);
    } catch (error) {
      this.#end(outcomeOfError(agent, error));
    }
    const outcome = await this.#ended;
    time.clear();
    start.clear();
    stopListening();
    await this.#stop();
    return { outcome, usage: this.#usage() };
  }

  #emit(event: TurnEvent): void {
    try {
      this.#options.onEvent?.(event);
    } catch (error) {
      this.#end(outcomeOfError(this.#dependencies.agent, error));
    }
  }

  #end(outcome: TurnOutcome): void {
    if (this.#over) return;
    this.#over = true;
    this.#dialogue?.finish();
    this.#resolve(outcome);
  }

  #endAfter(ms: number, outcome: TurnOutcome): Deadline {
    const deadline = new Deadline(ms);
    onAbort(deadline.signal, () => this.#end(outcome));
    return deadline;
  }

  #usage(): Usage {
    const none = { requests: 0, inputTokens: 0, outputTokens: 0 };
    return { ...none, ...this.#dialogue?.reported, ...this.#gateway?.usage };
  }

  async #openGateway(): Promise<GatewayAccess | undefined> {
    const { agent, sandbox, clock = systemClock, silenceMs = SILENCE_MS } = this.#dependencies;
    const upstream = upstreamOf(agent.settings);
    if (!upstream) return undefined;
    const gateway = new Gateway({
      upstream,
      clock,
      silenceMs,
      limits: this.#request.limits,
      onUsage: () => this.#emit({ type: 'usage', usage: this.#usage() }),
      onRateLimit: (retryAfterMs) =>
        this.#emit({ type: 'rate_limited', ...(retryAfterMs !== undefined && { retryAfterMs }) }),
      onEnd: (outcome) => this.#end(outcome),
    });
    this.#gateway = gateway;
    this.#service = await sandbox.openService((socket) => gateway.accept(socket));
    const url = `http://127.0.0.1:${this.#service.port}`;
    return { provider: upstream.provider, url, key: gateway.key };
  }

  async #start(): Promise<Dialogue | undefined> {
    const { agent, sandbox } = this.#dependencies;
    const { confined } = sandbox;
    const gateway = await this.#openGateway();
    const launch = await prepareLaunch(agent, this.#request, { gateway, confined });
    if (this.#over) return undefined;
    const child = await sandbox.start({
      ...launch,
      services: this.#service ? [this.#service] : [],
      onRefusal: (text) => this.#emitWithinBudget({ type: 'notice', text }),
    });
    this.#child = child;
    child.stderr.setEncoding('utf8').on('data', (text: string) => this.#stderr.append(text));
    this.#dialogue = new Dialogue(child, {
      agent,
      confined,
      request: this.#request,
      emit: this.#emitWithinBudget,
      end: (outcome) => this.#end(outcome),
    });
    this.#emit({ type: 'started' });
    return this.#dialogue;
  }

  async #talk(dialogue: Dialogue, start: Deadline): Promise<void> {
    try {
      const { id, prompt } = await dialogue.open();
      start.clear();
      if (!this.#over) this.#emit({ type: 'conversation', id });
      if (this.#over) return;
      const stopReason = await dialogue.prompt(id, prompt);
      // A reply that is still streaming may yet hold an error.
      await this.#gateway?.close();
      if (!this.#over) this.#end(this.#gateway?.failure ?? dialogue.conclude(stopReason));
    } catch (error) {
      const own = dialogue.disconnected ? await this.#outcomeOfExit() : undefined;
      await this.#gateway?.close();
      this.#end(this.#gateway?.failure ?? own ?? outcomeOfError(this.#dependencies.agent, error));
    }
  }

  async #outcomeOfExit(): Promise<TurnOutcome> {
    await withinGrace(this.#child?.exited);
    this.#child?.kill();
    return outcomeOfExit(this.#dependencies.agent, {
      code: (await this.#child?.exited) ?? 0,
      stderr: this.#stderr.toString(),
      answered: this.#dialogue?.answered ?? false,
    });
  }

  async #stop(): Promise<void> {
    const cancelled = withinGrace(this.#dialogue?.cancel());
    await this.#gateway?.close();
    await cancelled;
    const child = this.#child;
    if (child) {
      const saved = await withinGrace(this.#dialogue?.closeConversation());
      child.stdin.end();
      if (!saved && this.#dialogue?.answered) await withinGrace(child.exited);
      child.kill();
      await child.exited;
      this.#dialogue?.close();
      child.stdout.destroy();
    }
    this.#service?.close();
  }
}
