import {
  type FileChange,
  requirePatch,
  SessionInputSchema,
  summarizePatch,
} from '@jules-kit/jules-client/internal';
import { defineCommand, style } from '@jules-kit/terminal';
import * as z from 'zod';
import { printPatch, readOutputs, totalsText } from './patch.js';

function cellsOf({
  path,
  oldPath,
  changeType,
  additions,
  deletions,
  binary,
}: FileChange): string[] {
  const lines = binary ? 'binary' : `${style.green(`+${additions}`)} ${style.red(`-${deletions}`)}`;
  return [changeType, lines, oldPath ? `${oldPath} => ${path}` : path];
}

export default defineCommand({
  args: SessionInputSchema.extend({
    stat: z.boolean().default(false).describe('Show only the files and their line counts'),
  }),
  positionals: ['sessionId'],
  examples: [
    'jules sessions diff 7439826373470093109 --stat',
    'jules sessions diff 7439826373470093109 | git apply',
  ],
  async run({ sessionId, stat }, context) {
    const { out, json } = context;
    const { unidiffPatch, ...about } = requirePatch(await readOutputs(sessionId, context));
    if (!json && !stat) return printPatch(out, unidiffPatch);
    const files = summarizePatch(unidiffPatch);
    if (json) return out.json({ sessionId, ...about, files, ...(!stat && { unidiffPatch }) });
    await out.table(files.map(cellsOf), { indent: '  ' });
    out.line(totalsText(files));
  },
});
