import type { CallOptions } from '../api/jules-api.js';
import { FIELDS } from '../api/masks.js';
import type { Activity } from '../api/resources.js';
import { isBefore, timestampOf } from '../api/timestamps.js';
import type { JulesClient } from '../client.js';
import { CLOCK_DOUBT_MS, type Sighting } from './deliver-once.js';
import { sameText } from './likeness.js';

const EARLIER_TWIN = { doubt: 'an equal message is there, but its time is before the send.' };

/** Looks in a session's activities for a message that was sent at `sentAt`. */
export async function findSentMessage(
  client: JulesClient,
  { sessionId, text, sentAt }: { sessionId: string; text: string; sentAt: number },
  { signal }: CallOptions,
): Promise<Sighting<true>> {
  const isIt = (activity?: Activity): boolean =>
    sameText(activity?.userMessaged?.userMessage, text);
  const reading = {
    since: timestampOf(Math.min(sentAt, client.serverTime(sentAt)) - CLOCK_DOUBT_MS),
    fields: FIELDS.activityBrief,
    signal,
  };
  let sighting: Sighting<true> | undefined;
  for await (const activity of client.activities(sessionId, reading)) {
    if (!isIt(activity)) sighting ??= 'absent';
    else if (isBefore(activity, client.serverTime(sentAt))) sighting = EARLIER_TWIN;
    else return { found: true };
  }
  if (sighting) return sighting;
  // Nothing at all is that recent, which is also how a wrong clock looks.
  const { recent } = await client.logs.read({ id: sessionId }, { suffices: () => true, signal });
  return isIt(recent.at(-1)) ? EARLIER_TWIN : 'absent';
}
