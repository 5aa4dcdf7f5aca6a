import { eventually, installInJobs } from '@jules-kit/e2e';
import {
  buildSessionWorkflow,
  SESSION_WORKFLOW_FILE,
  SESSION_WORKFLOW_PATH,
} from '@jules-kit/server/internal';
import { expect } from 'vitest';
import { FILES, repo, setUp } from './support.js';

export const PACKAGE = `github:acme/jules-kit#${'a1'.repeat(20)}`;
const TURN_STEP = 'Run the turn';
export const DISPATCHES = { method: 'POST', path: /dispatches$/ };

/** A server with JULES_RUNNER=actions, whose jobs the emulator really runs. */
export async function onActions({ files = {}, settings = {} } = {}) {
  const workflow = { [SESSION_WORKFLOW_PATH]: buildSessionWorkflow({ package: PACKAGE }) };
  const world = await setUp({
    files: { ...FILES, ...workflow, ...files },
    settings: { runner: 'actions', ...settings },
  });
  const { emulator } = world;
  const { actions } = emulator;
  emulator.configure({ runWorkflows: true });
  installInJobs(emulator);
  const runs = () => actions.runs(repo, SESSION_WORKFLOW_FILE);
  /** Keeps jobs from starting their turn until the result is called. */
  const hold = () => {
    let release!: () => void;
    const held = new Promise<void>((resolve) => (release = resolve));
    actions.onStep((_job, step) => step.name === TURN_STEP && held);
    return release;
  };
  const started = (count = 1) => eventually(() => expect(runs()).toHaveLength(count));
  const told = async (id) => (await world.texts(id)).join('\n');
  return { ...world, actions, runs, hold, started, told };
}
