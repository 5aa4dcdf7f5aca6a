import { isKitError } from '@jules-kit/core';
import type { JulesApi } from '../api/jules-api.js';
import { FIELDS, withoutPatches } from '../api/masks.js';
import type { Session } from '../api/resources.js';

// Up to this many reads by id cost about the bytes and time of one list page.
const FEW = 3;
// Pages come one after another and reads by id in parallel, so a wasted page counts for several.
const IDS_PER_WASTED_PAGE = 8;

/** Reads the states of many sessions from list pages, or by id where that is cheaper. */
export class StateReader {
  readonly #beyondList = new Set<string>();

  constructor(private readonly api: JulesApi) {}

  /** The sessions that list pages give cheaply. The caller reads the others by id. */
  async fromList(ids: string[], signal?: AbortSignal): Promise<Map<string, Session>> {
    const found = new Map<string, Session>();
    const wanted = new Set(ids.filter((id) => !this.#beyondList.has(id)));
    // An unmasked page holds every prompt and patch of 100 sessions.
    if (wanted.size <= FEW || !this.api.accepts.masks) return found;
    let wastedPages = 0;
    try {
      const listing = { archived: 'all', fields: FIELDS.sessionState, signal } as const;
      for await (const { sessions, nextPageToken } of this.api.sessionPages(listing)) {
        const hits = sessions.filter(({ id }) => wanted.delete(id));
        for (const session of hits) found.set(session.id, withoutPatches(session));
        if (hits.length <= 1) wastedPages++;
        // Past the end of the list, what is missing is only too new for it, or unknown.
        if (!nextPageToken) return found;
        const worthPaging = wanted.size > Math.max(FEW, wastedPages * IDS_PER_WASTED_PAGE);
        if (!worthPaging || !this.api.accepts.masks) break;
      }
      for (const id of wanted) this.#beyondList.add(id);
    } catch (error) {
      // Reads by id may still work, and give each session its own error if not.
      if (!isKitError(error) || error.code === 'AUTH_FAILED') throw error;
    }
    return found;
  }

  async byId(id: string, signal?: AbortSignal): Promise<Session> {
    return withoutPatches(await this.api.getSession(id, { fields: FIELDS.sessionState, signal }));
  }
}
