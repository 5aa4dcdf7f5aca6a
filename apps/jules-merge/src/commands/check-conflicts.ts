import { invalid, ok, unwrap } from '@jules-kit/core/internal';
import {
  CheckConflictsHandler,
  CheckConflictsInputSchema,
} from '@jules-kit/merge-conflict/internal';
import { defineCommand, EXIT } from '@jules-kit/terminal';
import { connectionsOf, optionsOf } from '@jules-kit/services/internal';
import * as z from 'zod';

const { repo, sessionId, pullRequestNumber, failingCommitSha, base, attributes } =
  CheckConflictsInputSchema.shape;

const MODES = 'Give either --session, or --pr with --sha.';

export default defineCommand({
  args: z.object({
    repo,
    session: sessionId,
    pr: pullRequestNumber,
    sha: failingCommitSha,
    base,
    attributes,
  }),
  json: 'always',
  details: `${MODES} Prints JSON. Exits 0 when the change merges, and 6 when it conflicts.`,
  examples: [
    'jules-merge check-conflicts --repo acme/shop --session 7439826373470093109',
    'jules-merge check-conflicts --repo acme/shop --pr 42 --sha 3f2a9c1',
  ],
  async run({ session, pr, sha, ...shared }, context) {
    if (session ? pr || sha : !pr || !sha) throw invalid(MODES);
    const handler = new CheckConflictsHandler(connectionsOf(context), await optionsOf(context));
    const input = { ...shared, sessionId: session, pullRequestNumber: pr, failingCommitSha: sha };
    const data = unwrap(await handler.execute(input, { signal: context.signal }));
    context.out.json(ok(data));
    return data.status === 'conflict' ? EXIT.conflicts : EXIT.done;
  },
});
