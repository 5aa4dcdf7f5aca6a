import { installInJobs } from '@jules-kit/e2e';
import {
  buildSessionWorkflow,
  SESSION_WORKFLOW_FILE,
  SESSION_WORKFLOW_PATH,
} from '@jules-kit/server/internal';
import { newServer } from './server.js';
import { REPO } from './world.js';

const PACKAGE = `github:acme/jules-kit#${'a1'.repeat(20)}`;

/** A server whose turns are jobs of the generated workflow, which the emulator really runs. */
export async function newActionsServer({ settings = {}, github = {} } = {}) {
  const world = await newServer({
    files: { [SESSION_WORKFLOW_PATH]: buildSessionWorkflow({ package: PACKAGE }) },
    settings: { runner: 'actions', pollMs: 1000, ...settings },
    github,
  });
  const { emulator } = world;
  emulator.configure({ runWorkflows: true });
  installInJobs(emulator);
  return { ...world, runs: () => emulator.actions.runs(REPO, SESSION_WORKFLOW_FILE) };
}
