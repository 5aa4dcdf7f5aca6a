import { oneLine } from '@jules-kit/core/internal';
import {
  countsText,
  describeLandEvent,
  effortText,
  type RunEvent,
  type TaskReport,
  type TaskState,
} from '@jules-kit/land/internal';
import {
  type LiveArea,
  type Output,
  pullLabels,
  style,
  type TableOptions,
  TITLE_WIDTH,
  wrap,
} from '@jules-kit/terminal';
import { landEventLine } from '@jules-kit/terminal/landing';

/** The most urgent first. A table that is too long for the terminal leaves out the last ones. */
const COLOURS: Record<TaskState, (text: string) => string> = {
  waiting: style.yellow,
  failed: style.red,
  held: style.yellow,
  repairing: style.magenta,
  landing: style.cyan,
  running: style.cyan,
  ready: style.green,
  queued: style.dim,
  blocked: style.dim,
  completed: style.green,
  merged: style.green,
};
const URGENCY = Object.keys(COLOURS);
// Landing events tell of the other states.
const ANNOUNCED: TaskState[] = ['running', 'waiting', 'failed', 'queued'];

const TABLE: TableOptions = {
  header: ['TASK', 'STATE', 'PR', 'NOTE'],
  flexible: [0, 3],
  narrowing: [{ column: 3, below: TITLE_WIDTH.least }],
};

function rowsOf(tasks: TaskReport[]): string[][] {
  const pulls = pullLabels(tasks.map(({ prUrl = '' }) => prUrl));
  return tasks.map((task, index) => [
    oneLine(task.title),
    COLOURS[task.state](task.state),
    pulls[index] ?? '',
    oneLine(task.detail || effortText(task)),
  ]);
}

function newsOf(
  task: TaskReport,
  before: TaskReport | undefined,
  width: number,
): string | undefined {
  const { state, title, detail, sessionId } = task;
  const name = oneLine(title, 60);
  const line = (text: string): string => wrap(`${name}: ${text}`, width);
  if (!ANNOUNCED.includes(state)) return undefined;
  if (state === 'running') {
    return sessionId === before?.sessionId ? undefined : line(`has session ${sessionId}`);
  }
  if (state === before?.state || (state === 'queued' && task.sessions.length === 0))
    return undefined;
  return (state === 'failed' ? style.red : style.yellow)(line(oneLine(detail, 300)));
}

/** A line for each thing that happens, and on a terminal a table of the tasks under them. */
export class Screen {
  #tasks: TaskReport[] = [];
  #activity = '';
  #waitingFor = '';
  #prompts: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly out: Output,
    private readonly live: LiveArea,
  ) {}

  show(event: RunEvent): void {
    const lines: (string | undefined)[] = [];
    if (event.type === 'tasks') {
      const width = this.out.widthOf(this.out.stderr);
      lines.push(...event.tasks.map((task, index) => newsOf(task, this.#tasks[index], width)));
      this.#tasks = event.tasks;
      const waitingFor = oneLine(event.waitingFor ?? '', 300);
      if (waitingFor !== this.#waitingFor) {
        lines.push(waitingFor ? style.yellow(wrap(waitingFor, width)) : 'The wait is over.');
      }
      this.#waitingFor = waitingFor;
    } else if (event.type === 'landing') {
      lines.push(landEventLine(event.event));
      const lasts = event.event.type === 'testing' || event.event.type === 'waiting';
      this.#activity = lasts ? `${describeLandEvent(event.event)}…` : '';
    } else lines.push(`${style.yellow('Warning:')} ${event.message}`);
    const news = lines.filter((line) => line !== undefined);
    // The table goes first, so that it is never drawn under a line that it disagrees with.
    this.#drawTable();
    if (news.length > 0) this.out.note(news.join('\n'));
  }

  /** One prompt at a time reads the keys. */
  inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const turn = this.#prompts.then(work);
    this.#prompts = turn.catch(() => {});
    return turn;
  }

  #drawTable(): void {
    if (!this.out.isTerminal(this.out.stderr)) return;
    const counts = [countsText(this.#tasks), this.#activity].filter(Boolean).join('. ');
    const footer = [style.dim(counts), this.#waitingFor && style.yellow(this.#waitingFor)];
    this.live.table(rowsOf(this.#tasks), {
      ...TABLE,
      ranks: this.#tasks.map(({ state }) => URGENCY.indexOf(state)),
      footer: footer.filter(Boolean).join('\n'),
    });
  }
}
