import { DEFAULT_PLAN } from '../directives.js';
import { hexId } from '../ids.js';
import type { ActivitySeed, ChangeSet } from './resources.js';

export function planEvent(id: string, titles = DEFAULT_PLAN): ActivitySeed {
  const steps = titles.map((title, index) => ({
    id: hexId(`${id}/${index}`, 32),
    title,
    ...(index > 0 && { index }),
  }));
  return { planGenerated: { plan: { id, steps } } };
}

export function progressEvent(description?: string, changeSet?: ChangeSet): ActivitySeed {
  const title =
    description && description.length > 80 ? `${description.slice(0, 77)}...` : description;
  return {
    progressUpdated: description ? { title, description } : {},
    ...(changeSet && { artifacts: [{ changeSet }] }),
  };
}

export function completionEvent(changeSet?: ChangeSet): ActivitySeed {
  return { sessionCompleted: {}, ...(changeSet && { artifacts: [{ changeSet }] }) };
}
