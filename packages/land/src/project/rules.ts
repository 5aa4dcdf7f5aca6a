import { parseRepository, repositoryName } from '@jules-kit/core/internal';
import type { RulesReader } from '@jules-kit/dispatch';
import { type GitHub, ReadFileHandler } from '@jules-kit/pr';
import { parseProjectConfig } from '@jules-kit/project';
import { CONFIG_FILE } from '@jules-kit/project/internal';

/** Long enough for one batch, and short enough for a server that runs for days. */
const KEPT_MS = 60_000;

interface KnownRules {
  at: number;
  rules: Promise<string | undefined>;
  /** Only the call that found no such branch may reuse that: it may be pushed before the next. */
  missingFor?: { signal?: AbortSignal };
}

/**
 * Reads the `rules` of each repository's `jules-kit.yaml`. A file with a mistake stops its tasks.
 * Where GitHub cannot be read, `warn` is told, and the tasks go with the rules last seen, or none.
 */
export function projectRules(
  github: GitHub,
  warn: (message: string) => void = () => {},
): RulesReader {
  const known = new Map<string, KnownRules>();
  return ({ repo: source, branch }, signal) => {
    const repo = repositoryName(parseRepository(source));
    const key = `${repo} ${branch ?? ''}`;
    const earlier = known.get(key);
    const isFresh = earlier && github.clock.now() - earlier.at < KEPT_MS;
    const isSameCall = signal && signal === earlier?.missingFor?.signal;
    if (isFresh && (!earlier.missingFor || isSameCall)) return earlier.rules;
    const read = async (): Promise<string | undefined> => {
      const handler = new ReadFileHandler(github);
      const file = await handler.execute({ repo, branch, path: CONFIG_FILE }, { signal });
      signal?.throwIfAborted();
      if (file.success)
        return file.data.text ? (await parseProjectConfig(file.data.text)).rules : undefined;
      // The session service reports a missing branch.
      if (file.error.code === 'BASE_NOT_FOUND') {
        entry.missingFor = { signal };
        return undefined;
      }
      warn(`Cannot read the rules in ${CONFIG_FILE} of ${repo}: ${file.error.message}`);
      return earlier?.rules;
    };
    const entry: KnownRules = { at: github.clock.now(), rules: read() };
    known.set(key, entry);
    // The next task must find a corrected file, and must not share this one's abort.
    entry.rules.catch(() => known.delete(key));
    return entry.rules;
  };
}
