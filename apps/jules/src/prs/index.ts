import type { CommandGroup } from '@jules-kit/terminal';

export const prs: CommandGroup = {
  summary: 'Review and merge the pull requests that sessions made',
  aliases: ['pr'],
  commands: {
    list: {
      summary: "List sessions' pull requests with their state",
      aliases: ['ls'],
      load: () => import('./list.js'),
    },
    view: {
      summary: 'Show a pull request, its checks and its session',
      load: () => import('./view.js'),
    },
    merge: {
      summary: 'Merge a pull request whose session has finished',
      load: () => import('./merge.js'),
    },
    comment: { summary: 'Comment on a pull request', load: () => import('./comment.js') },
  },
  examples: ['jules prs list --repo acme/shop', 'jules prs merge 42 --repo acme/shop --squash'],
};
