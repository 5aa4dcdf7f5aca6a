import { plural } from '@jules-kit/core/internal';
import type { Session } from '../api/resources.js';

/** What sessions have taken from their model's provider. */
export interface Usage {
  requests: number;
  inputTokens: number;
  outputTokens: number;
  /** Absent where the agent reports no cost. */
  costUsd?: number;
}

/** Undefined where the server reports none. */
export function usageOf({ usage }: Session): Usage | undefined {
  const { requests = 0, inputTokens = 0, outputTokens = 0, costUsd } = usage ?? {};
  if (!(requests || inputTokens || outputTokens || costUsd)) return undefined;
  return { requests, inputTokens, outputTokens, ...(costUsd !== undefined && { costUsd }) };
}

/** It has a cost only if every part has one, since a partial sum would look like the whole. */
export function totalUsage(parts: Usage[]): Usage | undefined {
  if (parts.length === 0) return undefined;
  const sum = (key: keyof Usage): number => parts.reduce((all, part) => all + (part[key] ?? 0), 0);
  return {
    requests: sum('requests'),
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    ...(parts.every(({ costUsd }) => costUsd !== undefined) && { costUsd: sum('costUsd') }),
  };
}

const grouped = (count: number): string => String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');

/** Such as "3 model requests, 12,400 tokens in, 310 out, $0.04". */
export function usageText({ requests, inputTokens, outputTokens, costUsd }: Usage): string {
  return [
    requests > 0 && plural(requests, 'model request'),
    inputTokens + outputTokens > 0 &&
      `${grouped(inputTokens)} tokens in, ${grouped(outputTokens)} out`,
    costUsd !== undefined &&
      (costUsd > 0 && costUsd < 0.01 ? 'under $0.01' : `$${costUsd.toFixed(2)}`),
  ]
    .filter(Boolean)
    .join(', ');
}
