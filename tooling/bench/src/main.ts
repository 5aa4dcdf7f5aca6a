import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { invalid, messageOf } from '@jules-kit/core/internal';
import { ROOT } from './measure/programs.js';
import { csvOf } from './report/csv.js';
import { duration, figureCells } from './report/format.js';
import { verdictsOf } from './report/goals.js';
import { fillPage, markdownOf } from './report/markdown.js';
import { type Row, rowName, runBenchmark } from './run.js';

const USAGE = `npm run bench -- [options]

  --filter <regexp>  Only the rows whose "account | job | way | program" matches,
                     or "start-up", "server", "long day", "on actions" or "interfaces" (all but those two)
  --seed <text>      Chooses the inputs; default 1
  --runs <n>         Runs of each row; default up to three
  --peer <path>      Another MCP server, started as "node <path> mcp"; repeatable
  --json <file>      Also write the results as JSON
  --write            Rewrite docs/performance.md and docs/performance.csv`;

const PAGE = join(ROOT, 'docs', 'performance.md');
const DATA = join(ROOT, 'docs', 'performance.csv');

/** The parts that can be run and rewritten alone, with their tables. */
const PARTS = new Map([
  ['server', { sections: ['Server'], filter: '^server$' }],
  ['long day', { sections: ['Long day'], filter: '^long day' }],
  ['on actions', { sections: ['On Actions'], filter: '^on actions' }],
  [
    'interfaces',
    {
      sections: ['Machine', 'Goals', 'Server', 'Start-up', 'Peers'],
      filter: '^(?!long day|on actions)',
    },
  ],
]);

/** npm runs a script in the package's folder, wherever the user typed it. */
const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

function printRow(row: Row): void {
  const figures = 'figures' in row && [
    ...figureCells(row.figures),
    `CPU ${duration(row.figures.cpuMs ?? 0)}`,
  ];
  console.error(
    `${rowName(row)}: ${'failure' in row ? `FAILED: ${row.failure}` : (figures || []).join(', ')}`,
  );
}

async function main(): Promise<number> {
  const { values } = parseArgs({
    options: {
      filter: { type: 'string', default: '' },
      seed: { type: 'string', default: '1' },
      runs: { type: 'string' },
      peer: { type: 'string', multiple: true, default: [] },
      json: { type: 'string' },
      write: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  const part = PARTS.get(values.filter);
  if (values.write && values.filter && !part)
    throw invalid(`--write takes no --filter but one of: ${[...PARTS.keys()].join(', ')}.`);
  if (values.runs && !/^[1-9]\d*$/.test(values.runs))
    throw invalid('--runs takes a whole number from 1.');

  const results = await runBenchmark({
    seed: values.seed,
    filter: new RegExp(part?.filter ?? values.filter, 'i'),
    peers: values.peer.map(fromUser),
    runs: values.runs ? Number(values.runs) : undefined,
    onRow: printRow,
    onNote: console.error,
  });
  const { startUp, server, longDay, actions } = results;
  if (results.rows.length === 0 && !(startUp ?? server ?? longDay ?? actions))
    throw invalid('No row matches the filter.');
  console.log(markdownOf(results));
  if (values.json)
    writeFileSync(
      fromUser(values.json),
      JSON.stringify({ ...results, goals: verdictsOf(results) }, null, 2),
    );
  if (results.rows.some((row) => !row.peer && 'failure' in row)) return 1;
  if (!values.write) return 0;
  writeFileSync(PAGE, fillPage(readFileSync(PAGE, 'utf8'), results, part?.sections));
  if (results.rows.length > 0) writeFileSync(DATA, csvOf(results.rows));
  return 0;
}

process.exitCode = await main().catch((error: unknown) => {
  console.error(messageOf(error));
  return 1;
});
