import { getEventListeners, once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { abortable, Deadline, systemClock } from '@jules-kit/core';
import { expect, it, onTestFinished } from 'vitest';

it('a deadline tells running out of time from an outer abort', async () => {
  const outer = new AbortController();
  const [short, long] = [new Deadline(1, outer.signal), new Deadline(2 ** 40, outer.signal)];
  await once(short.signal, 'abort');
  expect([short.passed, long.signal.aborted]).toEqual([true, false]);
  outer.abort('stop');
  expect([long.passed, long.signal.reason]).toEqual([false, 'stop']);
  long.clear();
  expect(new Deadline(undefined, outer.signal).signal.aborted).toBe(true);
});

it('many waits on one signal give no warning and leave nothing on it', async () => {
  const warnings = [];
  const note = (warning) => warnings.push(warning);
  process.on('warning', note);
  onTestFinished(() => void process.off('warning', note));
  const uses = [
    (signal) => systemClock.sleep(1, signal),
    (signal) => abortable(setImmediate(), signal),
    async (signal) => {
      const deadline = new Deadline(60_000, signal);
      await setImmediate();
      deadline.clear();
    },
  ];
  for (const use of uses) {
    const { signal } = new AbortController();
    await Promise.all(Array.from({ length: 50 }, () => use(signal)));
    await setImmediate();
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  }
  expect(warnings).toEqual([]);
});
