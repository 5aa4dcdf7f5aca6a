import { oneLine } from '@jules-kit/core/internal';
import { listAt, textAt, valueAt } from '../fields.js';
import type { PlanStep, TurnEvent, TurnOutcome } from '../types.js';
import { BoundedText, bounded, MAX_MESSAGE } from './bounded-text.js';
import { stepsOfEntries, stepsOfText } from './plan.js';
import { isQuestion } from './is-question.js';
import { ToolCall } from './tool-call.js';

const MAX_OPEN_CALLS = 64;
const NO_PLAN = 'Do the task as it is written. The agent gave no plan of its own.';
const MAX_NOTICE = 500;
const MAX_ID_LENGTH = 500;

/** Turns an agent's updates into events. Agents differ, so no field is taken for granted. */
export class Transcript {
  readonly #checkout: string;
  readonly #emit: (event: TurnEvent) => void;
  readonly #calls = new Map<string, ToolCall>();
  #message = new BoundedText(MAX_MESSAGE);
  #messageId: string | undefined;
  #lastMessage = '';
  #lastNotice = '';
  #failed = false;
  #planText = '';
  #steps: PlanStep[] = [];

  constructor(checkout: string, emit: (event: TurnEvent) => void) {
    this.#checkout = checkout;
    this.#emit = emit;
  }

  add(update: unknown): void {
    switch (textAt(update, 'sessionUpdate')) {
      case 'agent_message_chunk':
        return this.#addChunk(update);
      case 'tool_call':
        this.flushMessage();
        return this.#addCall(update, true);
      case 'tool_call_update':
        return this.#addCall(update, false);
      case 'plan':
        return this.#addPlan(update);
      case 'plan_update':
        return this.#addPlan(valueAt(update, 'plan'));
      case 'notice':
        return this.#addNotice(update);
      case 'session_info_update':
        this.#failed ||= textAt(update, '_meta', 'codex', 'threadStatus', 'type') === 'systemError';
        return;
      default:
    }
  }

  /** The kind of a call, for a permission request that does not repeat it. */
  kindOf(id: string): string | undefined {
    return this.#calls.get(id.slice(0, MAX_ID_LENGTH))?.kind;
  }

  /** Leaves a call out of the events, because the turn's outcome reports it. */
  forget(id: string | undefined): void {
    if (id) this.#calls.delete(id.slice(0, MAX_ID_LENGTH));
  }

  /** The message that is being written, which then is not an event. */
  takeMessage(): string {
    const text = this.#message.toString().trim();
    this.#message = new BoundedText(MAX_MESSAGE);
    this.#lastMessage = text || this.#lastMessage;
    return text;
  }

  /** Codex reports an error as the end of a turn, and says so only in an update. */
  takeError(): string | undefined {
    return this.#failed ? this.takeMessage() || this.#lastNotice : undefined;
  }

  flushMessage(): void {
    const text = this.takeMessage();
    if (text) this.#emit({ type: 'message', text });
  }

  /** Reports the calls that never finished. */
  flushCalls(): void {
    for (const call of this.#calls.values()) this.#emit(call.toEvent());
    this.#calls.clear();
  }

  /** `proposed` is the text of a request to leave plan mode. */
  takePlan(proposed?: string): TurnOutcome {
    const written = bounded(proposed ?? '', MAX_MESSAGE).trim() || this.#planText;
    if (written) this.flushMessage();
    else this.takeMessage();
    const listed = this.#steps.map(({ title }, index) => `${index + 1}. ${title}`).join('\n');
    const text = written || this.#lastMessage || listed || NO_PLAN;
    // What follows a list is a plan's "Shall I go on?", and a list after a question is its choices.
    const [opening = ''] = text.split(/^\s*(?:\d+[.)]|[-*])\s/m);
    if (!written && !listed && isQuestion(opening)) return { type: 'question', text };
    return { type: 'plan', text, steps: listed && !written ? this.#steps : stepsOfText(text) };
  }

  #addChunk(update: unknown): void {
    const id = textAt(update, 'messageId');
    if (id && this.#messageId && id !== this.#messageId) this.flushMessage();
    this.#messageId = id;
    this.#message.append(textAt(update, 'content', 'text') ?? '');
  }

  #addCall(update: unknown, isNew: boolean): void {
    const id = textAt(update, 'toolCallId')?.slice(0, MAX_ID_LENGTH);
    // An agent may skip the first update of a call.
    const describesItself = isNew || textAt(update, 'kind') !== undefined;
    const call = this.#calls.get(id ?? '') ?? (describesItself && new ToolCall(this.#checkout));
    if (id === undefined || !call) return;
    call.update(update);
    if (call.finished) {
      this.#calls.delete(id);
      this.#emit(call.toEvent());
      return;
    }
    if (!this.#calls.has(id) && this.#calls.size >= MAX_OPEN_CALLS) this.flushCalls();
    this.#calls.set(id, call);
  }

  #addNotice(notice: unknown): void {
    if (textAt(notice, 'severity') === 'info') return;
    const words = [textAt(notice, 'title'), textAt(notice, 'description')].filter(Boolean);
    this.#lastNotice = oneLine(bounded(words.join(': '), MAX_NOTICE), MAX_NOTICE);
    this.#emit({ type: 'notice', text: `The agent warns: ${this.#lastNotice}` });
  }

  #addPlan(plan: unknown): void {
    const markdown = textAt(plan, 'content');
    if (markdown) this.#planText = bounded(markdown, MAX_MESSAGE).trim();
    const steps = stepsOfEntries(listAt(plan, 'entries'));
    // Agents send the whole list again for each step that they tick off.
    if (steps.length === 0 || JSON.stringify(steps) === JSON.stringify(this.#steps)) return;
    this.#steps = steps;
    this.#emit({ type: 'plan', steps });
  }
}
