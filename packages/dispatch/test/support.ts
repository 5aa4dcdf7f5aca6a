import { unwrap } from '@jules-kit/core';
import { DispatchHandler, Ledger } from '@jules-kit/dispatch';
import { clientFor, simulation, tempFolder } from '@jules-kit/e2e';
import type { EmulatorOptions } from '@jules-kit/emulator';

export const CREATE = { method: 'POST', path: '/sessions' };
export const DEFAULTS = { source: 'acme/shop', branch: 'main' };
export const HOUR = 3_600_000;

export const task = (name: string | number, fields = {}) => ({
  title: `Task ${name}`,
  prompt: `Do ${name}`,
  ...fields,
});

export const tasksUpTo = (count: number) =>
  Array.from({ length: count }, (_, index) => task(index));

type Input = Parameters<DispatchHandler['execute']>[0];
type Options = Parameters<DispatchHandler['execute']>[1];

/** An account whose sessions run until `endAll`. Each `execute` is like a new process. */
export async function account(options: EmulatorOptions = {}) {
  const { emulator, clock } = await simulation({
    workMs: Infinity,
    agent: () => ({ edits: {} }),
    ...options,
  });
  emulator.addSource('acme/shop', { branches: ['main', 'develop'] });
  const stateDir = tempFolder();
  const connect = (clientOptions = {}) => {
    const client = clientFor(emulator, { clock, ...clientOptions });
    return { client, ledger: new Ledger(stateDir, client) };
  };
  const execute = (input: Input, executeOptions?: Options) => {
    const { client, ledger } = connect();
    return new DispatchHandler(client, ledger, DEFAULTS).execute(input, executeOptions);
  };
  return {
    emulator,
    clock,
    stateDir,
    connect,
    execute,
    send: async (tasks: Input['tasks'], input: Partial<Input> = {}, executeOptions?: Options) =>
      unwrap(await execute({ tasks, ...input }, executeOptions)),
    prompts: () =>
      emulator.jules
        .sessions()
        .map(({ prompt }) => prompt)
        .sort(),
    creates: () => emulator.log.list(CREATE),
    endAll: () => {
      for (const session of emulator.jules.sessions()) emulator.jules.setState(session, 'FAILED');
    },
  };
}
