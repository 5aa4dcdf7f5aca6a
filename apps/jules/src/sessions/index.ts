import type { CommandGroup } from '@jules-kit/terminal';

export const sessions: CommandGroup = {
  summary: 'Start, follow and manage sessions',
  aliases: ['session'],
  commands: {
    list: {
      summary: 'List sessions, newest first',
      aliases: ['ls'],
      load: () => import('./list.js'),
    },
    get: {
      summary: 'Show a session and its last 10 activities',
      aliases: ['view'],
      load: () => import('./get.js'),
    },
    create: { summary: 'Start a session', load: () => import('./create.js') },
    run: {
      summary: 'Start a session and follow it until it ends or needs you',
      load: () => import('./run.js'),
    },
    watch: {
      summary: 'Follow a session until it ends or needs you',
      load: () => import('./watch.js'),
    },
    message: { summary: 'Send a message to a session', load: () => import('./message.js') },
    reply: {
      summary: "Answer a session's question; the same as message",
      load: () => import('./reply.js'),
    },
    approve: { summary: "Approve a session's plan", load: () => import('./approve.js') },
    activities: {
      summary: "Show a session's newest activities",
      load: () => import('./activities.js'),
    },
    outputs: {
      summary: "Print a session's outputs, or save its patch",
      load: () => import('./outputs.js'),
    },
    diff: { summary: "Show a session's patch", load: () => import('./diff.js') },
    apply: {
      summary: "Commit a session's patch on a new branch here",
      load: () => import('./apply.js'),
    },
    archive: { summary: 'Archive a session, which pauses it', load: () => import('./archive.js') },
    unarchive: { summary: 'Bring an archived session back', load: () => import('./unarchive.js') },
    prune: {
      summary: 'Archive sessions by state, age or merged pull request',
      load: () => import('./prune.js'),
    },
    delete: { summary: 'Delete a session for good', load: () => import('./delete.js') },
  },
  examples: [
    'jules sessions run --repo . --prompt "Fix the typo in the README"',
    'jules sessions list --state FAILED --since 7d',
  ],
};
