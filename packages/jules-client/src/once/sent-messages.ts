import type { CallOptions, JulesApi } from '../api/jules-api.js';
import { FIELDS } from '../api/masks.js';
import { millisOf, timestampOf } from '../api/timestamps.js';
import { sameText } from './created-sessions.js';
import { CLOCK_DOUBT_MS, type Sighting } from './deliver-once.js';

/** Looks in a session's activities for a message that was sent at `sentAt`. */
export async function findSentMessage(
  api: JulesApi,
  message: { sessionId: string; text: string; sentAt: number },
  { signal }: CallOptions,
): Promise<Sighting<true>> {
  const sentAt = api.serverTime(message.sentAt);
  const reading = {
    since: timestampOf(Math.min(sentAt, message.sentAt) - CLOCK_DOUBT_MS),
    fields: FIELDS.activityBrief,
    signal,
  };
  let sighting: Sighting<true> = 'absent';
  for await (const activity of api.activities(message.sessionId, reading)) {
    if (!sameText(activity.userMessaged?.userMessage, message.text)) continue;
    if (millisOf(activity.createTime) >= sentAt) return { found: true };
    sighting = 'doubtful';
  }
  return sighting;
}
