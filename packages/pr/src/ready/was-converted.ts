import { readEvents } from '../feedback/read-feedback.js';
import type { RepositoryApi } from '../pulls/repository-api.js';

/** Whether someone turned it into a draft after it was opened, or the token cannot tell. */
export async function wasConvertedToDraft(api: RepositoryApi, number: number): Promise<boolean> {
  const events = await readEvents(api, number);
  return events?.some(({ event }) => event === 'convert_to_draft') ?? true;
}
