import { invalid } from '@jules-kit/core/internal';
import { AllowedHostSchema } from '@jules-kit/sandbox/internal';
import type { ServiceContext } from './context.js';
import { describeOrigin, listOf } from './settings.js';

const ALLOW_HOSTS = 'JULES_ALLOW_HOSTS';

/** The hosts that the user opened for the sandbox: `flags` and `JULES_ALLOW_HOSTS`, sorted. */
export async function allowedHosts(
  context: Pick<ServiceContext, 'settings'>,
  flags: readonly string[] = [],
): Promise<string[]> {
  const setting = (await context.settings()).trusted(ALLOW_HOSTS);
  const hosts = new Set(flags);
  for (const host of listOf(setting)) {
    const problem = AllowedHostSchema.safeParse(host).error?.issues[0]?.message;
    if (setting && problem)
      throw invalid(`${ALLOW_HOSTS} in ${describeOrigin(setting)}: ${problem}.`);
    hosts.add(host);
  }
  return [...hosts].sort();
}
