import { openAccount, SIZES } from '../inputs/account.js';
import { API_WORKLOADS } from './api-workloads.js';
import { GIT_WORKLOADS } from './git-workloads.js';
import { type Suite, suite } from './job.js';
import { LOCAL_JOBS } from './local.js';
import { PULL_JOBS } from './pulls.js';
import { SESSION_JOBS } from './sessions.js';
import { TASK_JOBS } from './tasks.js';

const JOBS = [...SESSION_JOBS, ...TASK_JOBS, ...LOCAL_JOBS, ...PULL_JOBS];

const accountOf = (name: keyof typeof SIZES): Suite =>
  suite(name, (testbed) => openAccount(testbed, SIZES[name]), JOBS);

// The emulator starts git more slowly once large replies have grown this process.
export const SUITES: Suite[] = [
  accountOf('small'),
  ...GIT_WORKLOADS,
  accountOf('large'),
  ...API_WORKLOADS,
];
