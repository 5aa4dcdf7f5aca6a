import type { WorkflowJob } from './records.js';

/** A job's log, which hides its secrets as the runner does. */
export class JobLog {
  private readonly masks = new Set<string>();
  /** After `::stop-commands::`, the only command that is obeyed, and it resumes the others. */
  private resumeToken?: string;

  constructor(private readonly job: WorkflowJob) {}

  hide(secret: string): void {
    const forms = [...secret.split('\n'), Buffer.from(secret).toString('base64')];
    for (const form of forms) if (form.trim()) this.masks.add(form.trim());
  }

  masked(text: string): string {
    const longestFirst = [...this.masks].sort((a, b) => b.length - a.length);
    return longestFirst.reduce((rest, mask) => rest.replaceAll(mask, '***'), text);
  }

  write(...lines: string[]): void {
    for (const line of lines) this.job.log += `${this.masked(line)}\n`;
  }

  error(message: string): void {
    this.job.annotations.push(this.masked(message));
    this.write(`##[error]${message}`);
  }

  /** A line that a step printed, which may be a workflow command. */
  printed(line: string): void {
    const [, name, value = ''] = /^\s*::([\w-]+)(?: .*?)?::(.*)$/.exec(line) ?? [];
    const command = this.resumeToken === undefined ? name : undefined;
    if (name === this.resumeToken) this.resumeToken = undefined;
    if (command === 'stop-commands') this.resumeToken = value;
    if (command === 'add-mask') return this.hide(value);
    this.job.output += `${line}\n`;
    if (command === 'error') return this.error(value);
    this.write(command ? `##[${command}]${value}` : line);
  }
}
