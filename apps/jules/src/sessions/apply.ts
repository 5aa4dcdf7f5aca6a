import { BranchSchema, oneLine, printable, repositoryKey } from '@jules-kit/core/internal';
import { applyPatchOnBranch, Workspace } from '@jules-kit/git/internal';
import {
  requirePatch,
  SessionInputSchema,
  sessionRepository,
  sessionUrl,
  summarizePatch,
} from '@jules-kit/jules-client/internal';
import { defineCommand, style } from '@jules-kit/terminal';
import { readOutputs, totalsText } from './patch.js';

export default defineCommand({
  args: SessionInputSchema.extend({
    branch: BranchSchema.optional().describe('Name of the new branch; default: jules/<session-id>'),
  }),
  positionals: ['sessionId'],
  short: { branch: 'b' },
  details:
    "The branch starts at the patch's own base commit, which is fetched if need be.\nWith uncommitted changes in the checkout, nothing is done.",
  examples: [
    'jules sessions apply 7439826373470093109',
    'jules sessions apply 7439826373470093109 --branch fix-cart',
  ],
  async run({ sessionId, branch = `jules/${sessionId}` }, context) {
    const { out } = context;
    const workspace = await Workspace.open(context.projectDir, context.signal);
    const [found, remotes] = await Promise.all([
      readOutputs(sessionId, context),
      workspace.remotes(),
    ]);
    const { session } = found;
    const patch = requirePatch(found);
    const source = sessionRepository(session);
    const remote = remotes.find(
      ({ repository }) => source && repositoryKey(repository) === repositoryKey(source),
    );
    // A repoless session's base is in no repository that a user has.
    const baseCommit = session.sourceContext && patch.baseCommitId;
    if (!baseCommit)
      out.warn('The patch has no base commit here, so the branch starts at the current one.');
    const summary =
      printable(patch.suggestedCommitMessage ?? '').trim() || oneLine(session.title ?? '', 72);
    // Only Google's address means something to others who read the commit.
    const atGoogle = sessionUrl({ id: sessionId });
    const sessionName = sessionUrl(session) === atGoogle ? atGoogle : `sessions/${sessionId}`;
    const applied = await applyPatchOnBranch(workspace, {
      patch: patch.unidiffPatch,
      baseCommit,
      remote: (remote ?? remotes[0])?.name,
      branch,
      message: `${summary || 'Apply the patch of a Jules session'}\n\nJules-Session: ${sessionName}`,
    });
    if (applied.leftBehind) {
      out.warn(
        `The commit that you were on is on no branch. To keep it: git branch <name> ${applied.leftBehind.slice(0, 12)}`,
      );
    }
    const files = summarizePatch(patch.unidiffPatch);
    if (context.json) return out.json({ ok: true, sessionId, ...applied, files });
    out.line(`Switched to the new branch ${style.bold(branch)}`);
    out.line(`Committed ${applied.commit.slice(0, 7)}: ${totalsText(files)}`);
  },
});
