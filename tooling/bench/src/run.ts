import { cpus, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { type LongDay, measureLongDay } from './long-day/measure.js';
import { type ActionsFigures, measureActions } from './measure/actions.js';
import { type Entry, subjectsFor, takeInventory, uncovered } from './measure/inventory.js';
import { type Measurement, measure } from './measure/measure.js';
import { HAS_SANDBOX, Person } from './measure/person.js';
import { BINARIES, dependency, ours, peerAt } from './measure/programs.js';
import { measureServer, type ServerFigures } from './measure/server.js';
import { measureStartUp, type StartUp } from './measure/start-up.js';
import type { Suite } from './scenarios/job.js';
import { SUITES } from './scenarios/suites.js';
import { git } from './inputs/checkout.js';
import { openTestbed, type Testbed } from './inputs/testbed.js';

export interface RunOptions {
  seed: string;
  filter: RegExp;
  /** Paths of other MCP servers. */
  peers: string[];
  runs?: number | undefined;
  onRow: (row: Row) => void;
  onNote: (text: string) => void;
}

export type Row = Measurement & {
  suite: string;
  job: string;
  way: string;
  peer?: string | undefined;
};

export interface Results {
  seed: string;
  machine: string;
  seconds: number;
  startUp?: { nodeMs: number; rows: StartUp[] } | undefined;
  server?: ServerFigures | undefined;
  actions?: ActionsFigures | undefined;
  longDay?: LongDay | undefined;
  rows: Row[];
}

export const programOf = ({ peer }: Pick<Row, 'peer'>): string => peer ?? 'jules-kit';

export const rowName = (row: Omit<Row, keyof Measurement>): string =>
  `${row.suite} | ${row.job} | ${row.way} | ${programOf(row)}`;

async function onTestbed<Value>(
  seed: string,
  use: (testbed: Testbed) => Promise<Value>,
): Promise<Value> {
  const testbed = await openTestbed(seed);
  return use(testbed).finally(() => testbed.close());
}

async function runSuite(suite: Suite, inventory: Entry[], options: RunOptions): Promise<Row[]> {
  const wanted = suite.jobs.flatMap(({ name: job, ways, alone }, index) =>
    ways.flatMap((way) =>
      subjectsFor(way, inventory)
        .filter(({ peer }) => !(alone && peer))
        .map((subject) => ({
          index,
          subject,
          label: { suite: suite.name, job, way, peer: subject.peer },
        }))
        .filter(({ label }) => options.filter.test(rowName(label))),
    ),
  );
  if (wanted.length === 0) return [];
  // Goals rest on the workloads, so they get more time.
  const repeats = { runs: options.runs, patienceMs: suite.name === 'workload' ? 3000 : 500 };
  return onTestbed(options.seed, async (testbed) => {
    const given = await suite.open(testbed);
    const rows: Row[] = [];
    for (const { index, subject, label } of wanted) {
      const row = {
        ...label,
        ...(await measure(testbed, (person) => given(index, person), subject, repeats)),
      };
      options.onRow(row);
      rows.push(row);
    }
    return rows;
  });
}

async function describeMachine(): Promise<string> {
  const processor = `${cpus().length} × ${cpus()[0]?.model.trim()}`;
  const tools = [
    `Node ${process.versions.node}`,
    (await git('.', '--version')).replace('version ', ''),
  ];
  const sandbox = HAS_SANDBOX ? 'bubblewrap' : 'no sandbox';
  return [processor, `${Math.round(totalmem() / 2 ** 30)} GiB`, type(), ...tools, sandbox].join(
    ', ',
  );
}

export async function runBenchmark(options: RunOptions): Promise<Results> {
  const start = performance.now();
  const ways = SUITES.flatMap(({ jobs }) => jobs.flatMap((job) => job.ways));
  const julesMerge = peerAt(
    join(dependency('@google/jules-merge').folder, 'dist', 'cli', 'index.mjs'),
  );
  const programs = [...BINARIES.map(ours), julesMerge, ...options.peers.map(peerAt)];
  const servers = programs.filter(
    (program) => program !== julesMerge && program.binary !== 'jules',
  );

  // Start-up comes first, while this process is small and quick to fork.
  const { startUp, inventory } = await onTestbed(options.seed, async (testbed) => {
    const person = new Person(testbed);
    try {
      return {
        startUp: options.filter.test('start-up')
          ? await measureStartUp(programs, servers, person)
          : undefined,
        inventory: await takeInventory(programs, person, ways),
      };
    } finally {
      await person.leave();
    }
  });
  const missing = uncovered(inventory, ways);
  if (missing.length > 0) throw new Error(`These have no scenario: ${missing.join(', ')}.`);

  const server = options.filter.test('server')
    ? await onTestbed(options.seed, measureServer)
    : undefined;
  const rows = [];
  for (const suite of SUITES) rows.push(...(await runSuite(suite, inventory, options)));
  const longDay = await measureLongDay(options);
  const actions =
    HAS_SANDBOX && options.filter.test('on actions')
      ? await measureActions(options.seed)
      : undefined;
  const machine = await describeMachine();
  const seconds = Math.round((performance.now() - start) / 1000);
  return { seed: options.seed, machine, seconds, startUp, server, actions, longDay, rows };
}
