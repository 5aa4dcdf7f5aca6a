import type { CommandGroup } from '@jules-kit/terminal';

export const endpoint: CommandGroup = {
  summary: 'Let an agent test a branch on this machine',
  commands: {
    serve: {
      summary: 'Run commands in fresh, sandboxed checkouts, on request over HTTP',
      load: () => import('./serve.js'),
    },
    run: {
      summary: 'Run a command on a runner, and exit with its code',
      load: () => import('./run.js'),
    },
  },
};
