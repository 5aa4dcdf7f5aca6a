import type { Figures } from '../measure/measure.js';
import type { Results } from '../run.js';
import { count, duration, multiple, size } from './format.js';

export interface Verdict {
  goal: string;
  measured: string;
  limit: string;
  met: boolean;
}

type Format = (value: number) => string;
/** What is measured, its value, and the most (or with `least`, the least) that it may be. */
type Goal = [
  text: string,
  value: number | undefined,
  format: Format,
  limit: number,
  least?: 'least',
];

function workloadGoals({ rows }: Results): Goal[] {
  const find = (job: string, way = '', peer = false): Partial<Figures> => {
    const row = rows.find(
      (row) => row.job === job && row.way.includes(way) && Boolean(row.peer) === peer,
    );
    return row && 'figures' in row ? row.figures : {};
  };
  const ratio = (a = Number.NaN, b = Number.NaN): number => a / b;
  const ofPeer = (job: string, way = ''): number =>
    ratio(find(job, way).ms, find(job, way, true).ms);
  const [monitor, wait] = [find('First monitor'), find('Then wait 30 s')];
  const listing = find('2,500 sessions with patches');
  const mixed = find('16 with a clash and a bad pair').counts;
  const good = find('50 good pull requests').counts;
  return [
    ['First monitor of 50 sessions: requests', monitor.requests, count, 66],
    ['First monitor: bytes', monitor.bytes, size, 2.3e6],
    ["First monitor: share of the other server's time", ofPeer('First monitor'), multiple, 0.5],
    ['Then a wait of 30 s: requests', wait.requests, count, 125],
    ['Then a wait of 30 s: bytes', wait.bytes, size, 9e6],
    ['`jules_interact` on 1,000 activities: bytes', find('1,000 activities').bytes, size, 0.76e6],
    ['The same again: requests', find('1,000 activities again').requests, count, 2],
    [
      "Session check, command: share of @google/jules-merge's time",
      ofPeer('30 overlapping files', 'check-conflicts'),
      multiple,
      0.5,
    ],
    [
      "Session check, handler: share of @google/jules-merge's time",
      ofPeer('30 overlapping files', 'Handler'),
      multiple,
      0.5,
    ],
    [
      'Scan of 50 changes, once fetched: time',
      find('50 changes in 5,000 files').ms,
      duration,
      3000,
    ],
    [
      'List of 2,500 sessions: saving on unmasked bytes',
      ratio(find('2,500 sessions with patches', '--full').bytes, listing.bytes),
      multiple,
      20,
      'least',
    ],
    ['List of 2,500 sessions: memory', listing.peakBytes, size, 150e6],
    ['List of 45 pull requests: requests', find('45 pull requests').requests, count, 4],
    [
      '100 tasks, 10 at once, without start-up: time',
      find('100 tasks at 100 ms', 'Handler').ms,
      duration,
      1150,
    ],
    [
      'Time for each of 5,000 tasks, against each of 500',
      ratio(find('5,000 tasks').ms, find('500 tasks').ms) / 10,
      multiple,
      1,
    ],
    [
      'Warm run: speed against `git clone`',
      ratio(find('Clone 20,000 commits').ms, find('Warm run on 20,000 commits').ms),
      multiple,
      3,
      'least',
    ],
    ["A command that prints 1 GB: the server's memory", find('Print 1 GB').peakBytes, size, 150e6],
    ['16 pull requests with a clash and a bad pair: landed', mixed?.landed, count, 14, 'least'],
    ['The same: test runs', mixed?.testRuns, count, 8],
    ['50 good pull requests: landed', good?.landed, count, 50, 'least'],
    ['The same: test runs', good?.testRuns, count, 1],
  ];
}

function startUpGoals({ startUp }: Results): Goal[] {
  return (startUp?.rows ?? [])
    .filter(({ peer }) => !peer)
    .flatMap(({ program, help, toolList, installedBytes, packages }): Goal[] => [
      [`\`${program} --help\`, against \`node -e 0\``, help, multiple, 1.9],
      [`\`${program} mcp\` to its tool list, likewise`, toolList, multiple, 4.6],
      [`\`${program}\`: installed size`, installedBytes, size, 4e6],
      [`\`${program}\`: installed packages`, packages, count, 1],
    ]);
}

/** The goals whose rows were run. */
export function verdictsOf(results: Results): Verdict[] {
  return verdictsFor([...workloadGoals(results), ...startUpGoals(results)]);
}

export function serverVerdictsOf({ server }: Results): Verdict[] {
  if (!server) return [];
  const { toAgentMs, cloneMs, toPullMs, coldStartMs, peakBytes, backlog } = server;
  return verdictsFor([
    ["From a create to the agent's start, on 20,000 commits", toAgentMs, duration, 300],
    ['The same: speed against `git clone`', cloneMs / toAgentMs, multiple, 3, 'least'],
    ['From the end of a turn to its pull request', toPullMs, duration, 500],
    ['`jules sessions list` when it has to start the server', coldStartMs, duration, 500],
    ["50 sessions at once: the server's peak memory", peakBytes, size, 150e6],
    ['Time for each of 500 queued sessions, against each of 50', backlog.growth, multiple, 1.2],
    ["The same: the server's peak memory", backlog.peakBytes, size, 150e6],
    ['The cold start again, with 610 stored sessions', backlog.coldStartMs, duration, 500],
  ]);
}

export function actionsVerdictsOf({ actions }: Results): Verdict[] {
  if (!actions) return [];
  const { counted, notModified, pulls, jobs } = actions;
  const load = `${jobs.toFixed(1)} jobs at once, ${count(pulls)} pull requests, ${count(notModified)} free reads`;
  return verdictsFor([
    [`Counted GitHub requests in the busiest hour (${load})`, counted, count, 999],
  ]);
}

function verdictsFor(goals: Goal[]): Verdict[] {
  return goals.flatMap(([goal, value, format, limit, least]) => {
    if (value === undefined || Number.isNaN(value)) return [];
    const met = least ? value >= limit : value <= limit;
    return { goal, measured: format(value), limit: `${least ? '≥' : '≤'} ${format(limit)}`, met };
  });
}
