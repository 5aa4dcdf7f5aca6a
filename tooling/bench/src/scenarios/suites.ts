import { openAccount, SIZES } from '../world/account.js';
import { type Suite, suite } from './job.js';
import { LOCAL_JOBS } from './local.js';
import { PULL_JOBS } from './pulls.js';
import { SESSION_JOBS } from './sessions.js';
import { TASK_JOBS } from './tasks.js';
import { WORKLOADS } from './workloads.js';

const JOBS = [...SESSION_JOBS, ...TASK_JOBS, ...LOCAL_JOBS, ...PULL_JOBS];

export const SUITES: Suite[] = [
  ...Object.entries(SIZES).map(([name, size]) =>
    suite(name, (stage) => openAccount(stage, size), JOBS),
  ),
  ...WORKLOADS,
];
