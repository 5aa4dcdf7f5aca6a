import { plural } from '@jules-kit/core/internal';
import { type Activity, ActivitySchema, ACTIVITY_KINDS } from '../api/resources.js';

/** The key that says what an activity is, including kinds that this client does not know. */
export function kindOf(activity: Activity): string | undefined {
  return (
    ACTIVITY_KINDS.find((kind) => activity[kind]) ??
    Object.keys(activity).find((key) => !(key in ActivitySchema.shape))
  );
}

/** What an activity says. Undefined for the many progress updates that say nothing. */
export function activityText(activity: Activity): string | undefined {
  const { planGenerated, progressUpdated, sessionFailed } = activity;
  if (planGenerated)
    return `Made a plan of ${plural(planGenerated.plan?.steps?.length ?? 0, 'step')}`;
  if (activity.planApproved) return 'Plan approved';
  if (activity.sessionCompleted) return 'Completed';
  if (sessionFailed) return sessionFailed.reason ? `Failed: ${sessionFailed.reason}` : 'Failed';
  // A progress title is cut at 80 characters; the description then has the whole text.
  const title = progressUpdated?.title?.endsWith('...') ? undefined : progressUpdated?.title;
  return (
    activity.agentMessaged?.agentMessage ||
    activity.userMessaged?.userMessage ||
    title ||
    progressUpdated?.description ||
    progressUpdated?.title ||
    activity.description ||
    undefined
  );
}

/** Words for any activity. They are remote text: make them printable before showing them. */
export function describeActivity(activity: Activity): string {
  const kind = kindOf(activity);
  return (
    activityText(activity) ?? (kind === 'progressUpdated' ? 'Working' : `(${kind ?? 'activity'})`)
  );
}

/** An activity in a few flat fields, without artifacts. */
export interface ActivityBrief {
  id: string;
  time?: string;
  originator?: string;
  kind?: string;
  description?: string;
  title?: string;
  agentMessaged?: string;
  userMessaged?: string;
  message?: string;
  planGenerated?: { steps: number };
  completed?: true;
  failed?: string;
  sessionFailed?: Activity['sessionFailed'];
}

export function briefOf(activity: Activity): ActivityBrief {
  const { planGenerated, sessionFailed } = activity;
  const agentMessaged = activity.agentMessaged?.agentMessage;
  const userMessaged = activity.userMessaged?.userMessage;
  return {
    id: activity.id,
    time: activity.createTime,
    originator: activity.originator,
    kind: kindOf(activity),
    description: activity.description ?? activity.progressUpdated?.description,
    title: activity.progressUpdated?.title,
    agentMessaged,
    userMessaged,
    message: agentMessaged ?? userMessaged,
    planGenerated: planGenerated && { steps: planGenerated.plan?.steps?.length ?? 0 },
    completed: activity.sessionCompleted && true,
    failed: sessionFailed && (sessionFailed.reason ?? 'Failed'),
    sessionFailed,
  };
}
