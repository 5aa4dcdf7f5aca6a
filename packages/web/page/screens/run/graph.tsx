import { Workflow } from 'lucide-preact';
import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import type { RunTask } from '../../../src/views/run.js';
import { count } from '../../format.js';
import { Empty } from '../../parts/basics.js';
import { STAGES } from '../../stages.js';
import type { ShownTasks } from './tasks.js';

const NODE = { width: 220, height: 52 };
const STEP = { x: NODE.width + 64, y: NODE.height + 14 };
/** Two task matrices that depend on each other can have a million edges. */
const MAX_EDGES = 3000;

interface Placed {
  task: RunTask;
  x: number;
  y: number;
}

/** Each task goes in the column after its last dependency, and as near to its first as there is room. */
function layOut(tasks: RunTask[]): Map<string, Placed> {
  const keys = new Set(tasks.map(({ key }) => key));
  const placed = new Map<string, Placed>();
  const parentsOf = ({ dependsOn = [] }: RunTask): string[] =>
    dependsOn.filter((key) => keys.has(key));
  const wantedY = (task: RunTask): number => placed.get(parentsOf(task)[0] ?? '')?.y ?? 0;
  for (let x = 0, left = tasks; left.length > 0; x += STEP.x) {
    const ready = left.filter((task) => parentsOf(task).every((key) => placed.has(key)));
    let y = -STEP.y;
    // Issues can depend on each other in a cycle, and then none is ready.
    for (const task of (ready.length > 0 ? ready : left).toSorted(
      (a, b) => wantedY(a) - wantedY(b),
    )) {
      y = Math.max(y + STEP.y, wantedY(task));
      placed.set(task.key, { task, x, y });
    }
    left = left.filter(({ key }) => !placed.has(key));
  }
  return placed;
}

function curve(from: Placed, to: Placed): string {
  const [x1, y1, y2] = [from.x + NODE.width, from.y + NODE.height / 2, to.y + NODE.height / 2];
  return `M${x1} ${y1}C${x1 + 32} ${y1} ${to.x - 32} ${y2} ${to.x - 2} ${y2}m-5 -4l5 4l-5 4`;
}

export function Graph({ run, tasks, linkTo }: ShownTasks): VNode {
  const needed = new Set(run.tasks.flatMap(({ dependsOn = [] }) => dependsOn));
  const linked = run.tasks.filter(({ key, dependsOn }) => needed.has(key) || dependsOn?.length);
  if (linked.length === 0)
    return (
      <Empty icon={Workflow} title="No task waits for another">
        <p>
          A task with <code>dependsOn</code> starts once those tasks are merged.
        </p>
      </Empty>
    );
  const placed = layOut(linked);
  const nodes = [...placed.values()];
  const matching = new Set(tasks);
  const edges = nodes.flatMap((to) =>
    (to.task.dependsOn ?? []).flatMap((key) => {
      const from = placed.get(key);
      return from ? [[from, to] as const] : [];
    }),
  );
  const size = {
    width: Math.max(...nodes.map(({ x }) => x)) + NODE.width,
    height: Math.max(...nodes.map(({ y }) => y)) + NODE.height,
  };
  const others = run.tasks.length - linked.length;
  return (
    <>
      <div class="card graph">
        <div style={size}>
          <svg {...size} aria-hidden>
            <path
              d={edges
                .slice(0, MAX_EDGES)
                .map((edge) => curve(...edge))
                .join('')}
            />
          </svg>
          {nodes.map(({ task, x, y }) => (
            <Link
              key={task.key}
              href={linkTo(task)}
              class={`node ${STAGES[task.stage].tone} ${matching.has(task) ? '' : 'filtered'}`}
              style={{ ...NODE, left: x, top: y }}
            >
              <strong class="truncate">{task.title}</strong>
              <span class="muted">
                <span class="dot" />
                {STAGES[task.stage].label}
              </span>
              {task.dependsOn && (
                <span class="sr-only">
                  after{' '}
                  {task.dependsOn
                    .slice(0, 5)
                    .map((key) => placed.get(key)?.task.title)
                    .join(', ')}
                </span>
              )}
            </Link>
          ))}
        </div>
      </div>
      <p class="muted footnote">
        A task starts once those on its left are merged.
        {others > 0 && ` Not shown: ${count(others, 'task')} with no dependency.`}
        {edges.length > MAX_EDGES && ` Only the first ${count(MAX_EDGES, 'arrow')} are drawn.`}
      </p>
    </>
  );
}
