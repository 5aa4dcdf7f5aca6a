import { unwrap } from '@jules-kit/core';
import {
  type Activity,
  ListActivitiesHandler,
  ListActivitiesInputSchema,
} from '@jules-kit/jules-client/internal';
import { connectJules, defineCommand, style, wrapFrom } from '@jules-kit/terminal';
import { activityWords, speakerOf, toTheSecond } from './text.js';

const INDENT = 6;

function activityLine(activity: Activity, width: number): string {
  const time = toTheSecond(activity.createTime) ?? '';
  const speaker = `[${speakerOf(activity)}]`.padEnd('[system]'.length);
  const text = wrapFrom(INDENT, activityWords(activity), width);
  // What does not fit beside the time starts on a line of its own.
  const fits = `  ${time}  ${speaker} ${text.split('\n')[0]}`.length <= width;
  const lead = fits ? `${speaker} ` : `${speaker.trimEnd()}\n${' '.repeat(INDENT)}`;
  return `  ${style.dim(time)}  ${lead}${text}`;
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
    const lines = activities.map((activity) => activityLine(activity, out.width));
    if (lines.length > 0) out.line(`\n${lines.join('\n')}`);
  },
});
