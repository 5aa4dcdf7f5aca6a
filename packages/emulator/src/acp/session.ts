import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { accessSync, constants } from 'node:fs';
import type { Connection } from './connection.js';
import type { Conversation, Store } from './store.js';
import { Tools } from './tools.js';
import type { TurnHandler } from './turn.js';

export interface AgentParts {
  connection: Connection;
  store: Store;
  handleTurn: TurnHandler;
}

const ANSWER_FORM = {
  type: 'object',
  properties: { answer: { type: 'string', title: 'Answer' } },
  required: ['answer'],
};

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** A conversation that a client has open. */
export class AgentSession {
  mode = 'default';
  private cancelling = new AbortController();

  constructor(
    private readonly parts: AgentParts,
    private readonly conversation: Conversation,
    private readonly cwd: string,
  ) {}

  replay(): void {
    for (const message of this.conversation.messages) this.show(message);
  }

  cancel(): void {
    this.cancelling.abort();
  }

  async prompt(prompt: string, takesForms: boolean): Promise<'end_turn' | 'cancelled'> {
    const { conversation, cwd } = this;
    const { store, handleTurn } = this.parts;
    const { signal } = (this.cancelling = new AbortController());
    const history = conversation.messages.flatMap(({ from, text }) =>
      from === 'user' ? text : [],
    );
    conversation.messages.push({ from: 'user', text: prompt });
    try {
      const handling = handleTurn({
        prompt,
        history,
        cwd,
        readOnly: this.mode === 'plan' || !isWritable(cwd),
        conversation,
        store,
        signal,
        tools: new Tools(cwd, (update) => this.report(update), signal),
        say: (text) => this.say(text),
        showPlan: (steps) => this.showPlan(steps),
        elicit: takesForms ? (question) => this.elicit(question, signal) : undefined,
      });
      store.save(conversation);
      await Promise.race([handling, once(signal, 'abort')]);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      store.save(conversation);
    }
    return signal.aborted ? 'cancelled' : 'end_turn';
  }

  private say(text: string): void {
    this.conversation.messages.push({ from: 'agent', text });
    this.show({ from: 'agent', text });
  }

  /** In several chunks, as a model's words arrive. */
  private show({ from, text }: Conversation['messages'][number]): void {
    const messageId = randomUUID();
    for (const chunk of text.match(/.{1,40}/gsu) ?? []) {
      const content = { type: 'text', text: chunk };
      this.report({ sessionUpdate: `${from}_message_chunk`, messageId, content });
    }
  }

  private showPlan(steps: string[]): void {
    const entries = steps.map((content) => ({ content, priority: 'medium', status: 'pending' }));
    this.report({ sessionUpdate: 'plan', entries });
  }

  private async elicit(message: string, signal: AbortSignal): Promise<string | undefined> {
    const reply = (await this.parts.connection.request('elicitation/create', {
      sessionId: this.conversation.id,
      mode: 'form',
      message,
      requestedSchema: ANSWER_FORM,
    })) as { action: string; content?: { answer?: string } };
    signal.throwIfAborted();
    return reply.action === 'accept' ? (reply.content?.answer ?? '') : undefined;
  }

  private report(update: object): void {
    this.parts.connection.notify('session/update', { sessionId: this.conversation.id, update });
  }
}
