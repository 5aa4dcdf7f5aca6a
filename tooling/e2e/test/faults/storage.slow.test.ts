import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@jules-kit/e2e';
import { expect, it } from 'vitest';
import { jobOf } from './jobs.js';
import { expectRightResult } from './outcome.js';
import { newWorld, start } from './world.js';

const HOUR_MS = 3_600_000;

/** Runs a job over a folder with files of these ages in hours, and gives the names that are left. */
async function leftAfter(job, folderOf, ages) {
  const world = await newWorld(job);
  const folder = folderOf(world.user);
  for (const [name, hours] of Object.entries(ages)) {
    const time = new Date(Date.now() - Number(hours) * HOUR_MS);
    writeFiles(folder, { [name]: '[]' });
    utimesSync(join(folder, name), time, time);
  }
  expectRightResult(job, world, await start(world, `${job.line} --json`));
  return readdirSync(folder);
}

const numbered = (count, nameOf, hoursOf) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [nameOf(at), hoursOf(at)]));

it("a batch keeps its newest 1,000 logs, and the user's own files", async () => {
  const logs = numbered(
    1000,
    (at) => `dispatch-${at}Z.json`,
    (at) => at + 1,
  );
  const left = await leftAfter(
    jobOf('jules-dispatch batch'),
    ({ cwd }) => join(cwd, '.dispatch-logs'),
    { ...logs, 'notes.json': 9000 },
  );
  expect(left).toHaveLength(1001);
  expect(Object.keys(logs).filter((name) => !left.includes(name))).toEqual(['dispatch-999Z.json']);
  expect(left).toContain('notes.json');
});

const resultFile = (number) => `${String(number).padStart(32, '0')}.json`;

it.each([
  [
    'older than a day',
    { [resultFile(1)]: 23, [resultFile(2)]: 25, 'report.json': 25 },
    resultFile(2),
  ],
  ['past 200 files', numbered(201, resultFile, (at) => at / 100), resultFile(200)],
])('a landing removes test results %s', async (_name, ages, removed) => {
  const folderOf = ({ home }) => join(home, 'cache/jules-kit/test-results');
  const left = await leftAfter(jobOf('jules-merge land'), folderOf, ages);
  expect(Object.keys(ages).filter((name) => !left.includes(name))).toEqual([removed]);
});
