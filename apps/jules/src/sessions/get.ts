import { oneLine, unwrap } from '@jules-kit/core/internal';
import {
  type Activity,
  activityText,
  pullRequestsOf,
  type ShownSession,
  ShowSessionHandler,
  ShowSessionInputSchema,
  usageText,
} from '@jules-kit/jules-client/internal';
import { commandText, type Context, connectJules, defineCommand, style } from '@jules-kit/terminal';
import { fieldLines, titleText } from '../fields.js';
import { adviceFor, briefLines, correctionOf, stateText, toTheSecond } from './text.js';

function activityLine(activity: Activity, width: number): string {
  const who = activity.agentMessaged ? 'Jules' : activity.userMessaged && 'You';
  return briefLines(activity, width, (words) =>
    who && activityText(activity) ? `${who} messaged: "${words}"` : words,
  );
}

function section(title: string, lines: string[]): string | undefined {
  return lines.length > 0 ? [style.bold(`--- ${title} ---`), ...lines].join('\n') : undefined;
}

function sessionText({ session, row, activities }: ShownSession, context: Context): string {
  const outputs = pullRequestsOf(session).map(({ url }) => `Pull Request: ${oneLine(url, 500)}`);
  if (row.outcome === 'patch')
    outputs.push(`Patch: ${commandText(context, `sessions diff ${session.id}`)}`);
  const fields = fieldLines({
    ID: session.id,
    Title: titleText(session.title),
    State: `${stateText(session.state)}${session.archived ? ' (archived)' : ''}`,
    Status: correctionOf(row),
    Repo: session.sourceContext?.source ?? '(repoless)',
    Branch: session.sourceContext?.githubRepoContext?.startingBranch,
    Created: toTheSecond(session.createTime),
    Updated: toTheSecond(session.updateTime),
    Usage: row.usage && usageText(row.usage),
    URL: row.url,
  });
  const recent = section(
    'Recent Activities',
    activities.map((activity) => activityLine(activity, context.out.width)),
  );
  return [fields, section('Outputs', outputs), recent, adviceFor(row, context)]
    .filter(Boolean)
    .join('\n\n');
}

export default defineCommand({
  args: ShowSessionInputSchema.omit({ whole: true }),
  positionals: ['sessionId'],
  examples: [
    'jules sessions get 7439826373470093109',
    'jules sessions get 7439826373470093109 --json | jq .status',
  ],
  async run({ sessionId, full }, context) {
    const { out, json, signal } = context;
    const handler = new ShowSessionHandler(await connectJules(context));
    const shown = unwrap(
      await handler.execute({ sessionId, whole: json, full: json && full }, { signal }),
    );
    if (!json) return out.line(sessionText(shown, context));
    const { status, outcome, stalled, queued, attention } = shown.row;
    out.json({
      session: shown.session,
      activities: shown.activities,
      status,
      outcome,
      stalled,
      queued,
      attention,
    });
  },
});
