import { unwrap } from '@jules-kit/core';
import {
  type Activity,
  ListActivitiesHandler,
  ListActivitiesInputSchema,
} from '@jules-kit/jules-client';
import { connectJules, defineCommand, style } from '@jules-kit/terminal';
import { activityLines, speakerOf, toTheSecond } from './text.js';

function activityLine(activity: Activity): string {
  const time = toTheSecond(activity.createTime) ?? '';
  const speaker = `[${speakerOf(activity)}]`.padEnd('[system]'.length);
  return `  ${style.dim(time)}  ${speaker} ${activityLines(activity, '      ')}`;
}

export default defineCommand({
  args: ListActivitiesInputSchema,
  positionals: ['sessionId'],
  short: { limit: 'L' },
  details: 'They are printed oldest first. A plan is shown with its steps.',
  examples: [
    'jules sessions activities 7439826373470093109 --limit 5',
    'jules sessions activities 7439826373470093109 --create-time 2027-01-31T09:00:00Z --json',
  ],
  async run(args, context) {
    const { out, json, signal } = context;
    const handler = new ListActivitiesHandler(await connectJules(context));
    const { activities } = unwrap(
      await handler.execute({ ...args, full: json && args.full }, { signal }),
    );
    if (json) return out.json(activities);
    out.line(style.bold(`Activities for ${args.sessionId} (${activities.length})`));
    if (activities.length > 0) out.line(`\n${activities.map(activityLine).join('\n')}`);
  },
});
