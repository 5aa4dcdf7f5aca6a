import { ok } from '@jules-kit/core';
import { defineTool, Toolbox } from '@jules-kit/mcp';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as z from 'zod';

function toolboxGiving(data, secrets = []) {
  const runs = [];
  const input = z.object({
    ids: z.array(z.string()).optional(),
    numbers: z.array(z.number()).optional(),
    count: z.number().optional(),
    wait: z.boolean().optional(),
    text: z.string().optional(),
  });
  const run = async (args) => {
    runs.push(args);
    return ok(data);
  };
  const tools = [
    defineTool({ name: 'echo', description: '', effect: 'reads', paged: true, input, run }),
  ];
  const toolbox = new Toolbox({ name: 'test', version: '0', instructions: '', tools, secrets });
  const call = async (args) =>
    (await toolbox.call('echo', args, { signal: new AbortController().signal, progress: () => {} }))
      .text;
  return { runs, call };
}

/** Follows the cursors as a model would, and puts each piece where its path says. */
async function readWhole(call) {
  let text = await call({});
  const whole = JSON.parse(text);
  for (let reply = whole; ; ) {
    expect(text.length).toBeLessThan(47_000);
    if (!reply.truncated) return whole.data;
    text = await call({ cursor: reply.truncated.cursor });
    reply = JSON.parse(text);
    for (const { path, from, items, text: more } of reply.data.rest) {
      const keys = path.split('.');
      const last = keys.pop();
      const parent = keys.reduce((node, key) => node[key], whole);
      parent[last] = parent[last].slice(0, from).concat(items ?? more);
    }
  }
}

describe('a large reply', () => {
  it('comes in bounded pages that add up to the whole, from one run', async () => {
    const text = fc
      .tuple(fc.constantFrom('a', '😀', '\u0001', '"'), fc.constantFrom(0, 3, 300, 9000, 70_000))
      .map(([unit, count]) => unit.repeat(count));
    const hunks = fc
      .constantFrom(0, 2, 4000)
      .map((length) => Array.from({ length }, (_, line) => ({ line })));
    const data = fc.record(
      { message: text, rows: fc.array(fc.record({ text, hunks }), { maxLength: 6 }) },
      { noNullPrototype: true },
    );
    await fc.assert(
      fc.asyncProperty(data, async (value) => {
        const { call, runs } = toolboxGiving(value);
        expect(await readWhole(call)).toEqual(value);
        expect(runs).toHaveLength(1);
      }),
      { seed: 6, numRuns: 25 },
    );
  });

  it('refuses an unknown cursor without running the tool', async () => {
    const { call, runs } = toolboxGiving({});
    expect(JSON.parse(await call({ cursor: 'stale' })).error.message).toContain('expired');
    expect(runs).toEqual([]);
  });
});

describe('arguments', () => {
  it.each([
    [
      { ids: '[8123456789012345679, "sessions/2"]' },
      { ids: ['8123456789012345679', 'sessions/2'] },
    ],
    [{ ids: '8123456789012345679' }, { ids: ['8123456789012345679'] }],
    [
      { ids: '1, 2', numbers: '[3, 4]' },
      { ids: ['1', '2'], numbers: [3, 4] },
    ],
    [
      { count: '5', wait: 'true', text: '[7]', numbers: 8 },
      { count: 5, wait: true, text: '[7]', numbers: [8] },
    ],
    [{ count: null, text: '' }, {}],
  ])('%j mean %j', async (given, meant) => {
    const { call, runs } = toolboxGiving({});
    await call(given);
    expect(runs).toEqual([meant]);
  });

  it('are refused when unknown or malformed, with a hint', async () => {
    const { call, runs } = toolboxGiving({});
    expect(JSON.parse(await call({ wiat: true })).error.recovery_hint).toBe('Did you mean "wait"?');
    expect(JSON.parse(await call({ count: 'many' }))).toMatchObject({
      success: false,
      error: { code: 'VALIDATION' },
    });
    expect(runs).toEqual([]);
  });
});

it('keeps known secrets out of replies', async () => {
  expect(
    await toolboxGiving({ said: 'the key is marker-secret' }, ['marker-secret']).call({}),
  ).not.toContain('marker-secret');
});
