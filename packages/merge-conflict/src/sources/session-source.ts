import {
  fail,
  invalid,
  parsePullRequestUrl,
  repositoryKey,
  repositoryName,
  tryParseRepository,
} from '@jules-kit/core/internal';
import { isObjectId } from '@jules-kit/git/internal';
import { type ChangeSource, pullSource } from './changes.js';
import type { HostedRepository } from './hosted-repository.js';
import type { SessionWork } from './types.js';

function patchContent(id: string, { patch, provisional }: SessionWork): ChangeSource['content'] {
  if (!patch?.unidiffPatch) {
    const why = provisional ? 'has no patch yet' : 'ended without a patch';
    const next = provisional ? 'Check again when it has changed some code.' : undefined;
    const message = `Session ${id} ${why}, so there is nothing to check.`;
    return { error: fail('NO_PATCH', message, provisional, next).error };
  }
  const parent = patch.baseCommitId?.toLowerCase() ?? '';
  if (isObjectId(parent)) return { parent, patch: patch.unidiffPatch };
  const message = `The patch of session ${id} does not name the full commit it was made against.`;
  const next = 'Have the session open a pull request: its branch can be checked instead.';
  return { error: fail('BASE_COMMIT_MISSING', message, false, next).error };
}

/** A session's change: the head of its pull request if it has one, else its latest patch. */
export async function sessionSource(
  host: HostedRepository,
  sessionId: string,
  work: SessionWork,
): Promise<ChangeSource> {
  const pull = parsePullRequestUrl(work.pullRequestUrl ?? '');
  const homes = [pull, tryParseRepository(work.source ?? '')].filter((home) => home !== undefined);
  if (homes[0] && !homes.some((home) => repositoryKey(home) === repositoryKey(host.repository))) {
    const home = repositoryName(homes[0]);
    throw invalid(
      `Session ${sessionId} works on ${home}, not on ${host.name}.`,
      `Give ${home} as the repository.`,
    );
  }
  const marks = { sessionId, ...(work.provisional && { provisional: true as const }) };
  if (pull) {
    const { identity, content } = pullSource(await host.pull(pull.number));
    return { identity: { ...identity, ...marks }, content };
  }
  return {
    identity: { id: `sessions/${sessionId}`, title: work.title ?? '', url: work.url, ...marks },
    content: patchContent(sessionId, work),
  };
}
