import * as z from 'zod';
import {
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

export const SessionReply: z.ZodType<Session> = z.preprocess(idFromName, SessionSchema);
export const ActivityReply: z.ZodType<Activity> = z.preprocess(idFromName, ActivitySchema);
export const EmptyReply: z.ZodType<object> = z.object({});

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
