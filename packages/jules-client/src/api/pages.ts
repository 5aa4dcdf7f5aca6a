import { digest } from '@jules-kit/core/internal';
import * as z from 'zod';
import {
  ACTIVITY_KINDS,
  type Activity,
  ActivitySchema,
  type Session,
  SessionSchema,
  type Source,
  SourceSchema,
} from './resources.js';

/** `id` is output only and may be left out; the last part of `name` is the same value. */
function idFromName(resource: unknown): unknown {
  if (typeof resource !== 'object' || resource === null || 'id' in resource) return resource;
  if (!('name' in resource) || typeof resource.name !== 'string') return resource;
  return { ...resource, id: resource.name.split('/').at(-1) };
}

/** An activity with neither is known by its time and its words, which every mask keeps. */
function activityWithId(activity: unknown): unknown {
  if (typeof activity !== 'object' || activity === null) return activity;
  if ('id' in activity || 'name' in activity) return idFromName(activity);
  const fields = new Map(Object.entries(activity));
  const content = ['createTime', ...ACTIVITY_KINDS].map((key): unknown => fields.get(key));
  return content.some(Boolean) ? { ...activity, id: digest(content) } : activity;
}

export const SessionReply: z.ZodType<Session> = z.preprocess(idFromName, SessionSchema);
export const ActivityReply: z.ZodType<Activity> = z.preprocess(activityWithId, ActivitySchema);
export const EmptyReply: z.ZodType<object> = z.object({});
export const SessionOrEmptyReply: z.ZodType<Session | undefined> = z.union([
  SessionReply,
  z.strictObject({}).transform(() => undefined),
]);

export interface SessionPage {
  sessions: Session[];
  nextPageToken?: string;
}

export interface ActivityPage {
  activities: Activity[];
  nextPageToken?: string;
}

export interface SourcePage {
  sources: Source[];
  nextPageToken?: string;
}

const nextPageToken = z.string().optional();

export const SessionPageReply: z.ZodType<SessionPage> = z.object({
  sessions: z.array(SessionReply).default([]),
  nextPageToken,
});

export const ActivityPageReply: z.ZodType<ActivityPage> = z.object({
  activities: z.array(ActivityReply).default([]),
  nextPageToken,
});

export const SourcePageReply: z.ZodType<SourcePage> = z.object({
  sources: z.array(SourceSchema).default([]),
  nextPageToken,
});
