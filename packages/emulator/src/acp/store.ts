import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Directive } from '../directives.js';
import { hexId } from '../ids.js';

export interface Conversation {
  id: string;
  messages: { from: 'user' | 'agent'; text: string }[];
  /** All directives of the current work, done or not. */
  given: Directive[];
  /** Those that are not done yet. */
  pending: Directive[];
}

/** What the agent keeps in its home folder, so that it survives a kill. */
export class Store {
  constructor(private readonly folder: string) {}

  load(id: string): Conversation | undefined {
    const path = this.pathOf(id);
    return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as Conversation) : undefined;
  }

  save(conversation: Conversation): void {
    this.write(conversation.id, conversation);
  }

  /** True once for each event, across conversations and processes. */
  isFirstTime(event: string): boolean {
    if (existsSync(this.pathOf(event))) return false;
    this.write(event, event);
    return true;
  }

  private write(key: string, value: unknown): void {
    const path = this.pathOf(key);
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(`${path}.new`, JSON.stringify(value));
    renameSync(`${path}.new`, path);
  }

  private pathOf(key: string): string {
    return join(this.folder, `${hexId(key)}.json`);
  }
}
