import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { unwrap } from '@jules-kit/core';
import {
  fingerprintsOf,
  Ledger,
  ListBatchesHandler,
  PlannedSchema,
  PreviewHandler,
  sessionTaskOf,
  TaskRecordSchema,
} from '@jules-kit/dispatch/internal';
import { clientFor, tempFolder, testClock, testEmulator } from '@jules-kit/e2e';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { BatchRecordSchema } from '../../../packages/dispatch/src/ledger/batches.js';
import { EffectRecordSchema } from '../../../packages/dispatch/src/ledger/once.js';

// The built binary wrote it against the emulator: a run, a batch, an auto, a killed batch and one
// cut short by the quota. Users have such files, so change the code to fit it, never the reverse.
const FIXTURE = fileURLToPath(new URL('fixtures/ledger-format-1', import.meta.url));
const WRITTEN_AT = Date.parse('2027-01-02T09:01:00Z');
const DEFAULTS = { source: 'acme/shop' };
const SCHEMAS = {
  batches: BatchRecordSchema,
  effects: EffectRecordSchema,
  'failed-checks': z.literal(true),
  plans: PlannedSchema,
  runs: TaskRecordSchema,
};

function open() {
  const ledger = new Ledger(tempFolder(), { account: 'a', clock: testClock(WRITTEN_AT) });
  cpSync(FIXTURE, ledger.folder, { recursive: true });
  return ledger;
}

test.each(readdirSync(FIXTURE))('every record of %s is read with all of its fields', (file) => {
  const lines = readFileSync(join(FIXTURE, file), 'utf8').split('\n').filter(Boolean);
  const written = lines.flatMap((line) =>
    JSON.parse(line).set.map(([key, , value]) => [key, value]),
  );
  const name = file.replace('.jsonl', '');
  expect(open().journal(name, SCHEMAS[name]).entries()).toEqual([...new Map(written)]);
});

test('its batches are listed with their sessions', async () => {
  const { runs } = unwrap(await new ListBatchesHandler(open()).execute({}));
  expect(runs.map(({ label, dispatched, total }) => `${label}: ${dispatched}/${total}`)).toEqual([
    'Task 0 and 2 others: 1/3',
    'Killed: 0/1',
    'Cart: 1/1',
    'Twin and 3 others: 4/4',
  ]);
});

test('the same tasks still find their records', async () => {
  const emulator = await testEmulator();
  emulator.addSource('acme/shop');
  const ledger = open();
  const [twin, secondTwin, gated] = ledger.batches.all()[0].tasks;
  for (const [, key] of [twin, secondTwin, gated]) {
    emulator.jules.addSession({ id: ledger.once.receiptOf(key).id, state: 'PAUSED' });
  }
  const options = {
    autoMode: 'NONE',
    requirePlanApproval: true,
    environmentVariablesEnabled: true,
  };
  const tasks = [
    { title: 'Twin', prompt: 'Same' },
    { title: 'Twin', prompt: 'Same' },
    { title: 'Gated é', prompt: 'Ask first', ...options },
    { title: 'Task 0', prompt: 'Do 0' },
    { title: 'Task 1', prompt: 'Do 1' },
    { title: 'Killed', prompt: 'In flight' },
    // Its batch finished, and Jules no longer has its session.
    { title: 'Cart', prompt: 'Test the cart' },
  ];
  const preview = new PreviewHandler(clientFor(emulator), ledger, DEFAULTS);
  const { results } = unwrap(await preview.execute({ tasks }));
  expect(results.map(({ action }) => action).join(' ')).toBe(
    'reuse reuse reuse reuse create recover create',
  );

  const [good] = fingerprintsOf([sessionTaskOf({ title: 'good', prompt: 'Do it' }, DEFAULTS)]);
  expect(ledger.journal('runs', TaskRecordSchema).get(good)).toMatchObject({ merged: true });
});
