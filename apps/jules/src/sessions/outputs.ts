import { createReadStream } from 'node:fs';
import { stat, writeFile } from 'node:fs/promises';
import { text as textOf } from 'node:stream/consumers';
import { invalid, KitError, oneLine, writeFileSafely } from '@jules-kit/core/internal';
import {
  pullRequestsOf,
  requirePatch,
  SessionInputSchema,
  summarizePatch,
} from '@jules-kit/jules-client/internal';
import { defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';
import { printPatch, readOutputs, totalsText } from './patch.js';

const STDOUT = '-';
const PATCH_START = 'diff --git ';

/** An earlier patch is replaced. Any other file was probably named by mistake. */
async function savePatch(path: string, patch: string, force: boolean): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw invalid(`--output: ${path} is a folder.`, 'Name a file.');
  // A pipe or a device cannot be replaced by a new file.
  if (existing && !existing.isFile()) return writeFile(path, patch);
  const start = existing && (await textOf(createReadStream(path, { end: PATCH_START.length - 1 })));
  if (start && start !== PATCH_START && !force) {
    throw new KitError('FILE_ALREADY_EXISTS', `${path} exists and is not a patch.`, {
      suggestion: 'Choose another name, or add --force.',
    });
  }
  await writeFileSafely(path, patch);
}

export default defineCommand({
  args: SessionInputSchema.extend({
    output: z
      .string()
      .min(1)
      .optional()
      .describe('Write the patch to this file; - is standard output'),
    force: z.boolean().default(false).describe('Replace the file even if it is not a patch'),
  }),
  positionals: ['sessionId'],
  short: { output: 'o' },
  details: 'When the outputs hold no patch, the latest one in the activities is used.',
  examples: [
    'jules sessions outputs 7439826373470093109 --json',
    'jules sessions outputs 7439826373470093109 --output changes.patch',
  ],
  async run({ sessionId, output, force }, context) {
    const { out, json } = context;
    const found = await readOutputs(sessionId, context);
    const patch = (output ? requirePatch(found) : found.patch)?.unidiffPatch;
    const path = output === STDOUT ? undefined : output;
    if (patch && path) await savePatch(path, patch, force);
    if (json) return out.json(found.outputs);

    const pulls = pullRequestsOf(found.session).map(
      ({ url }) => `Pull Request: ${oneLine(url, 500)}`,
    );
    if (patch && !path) {
      for (const line of pulls) out.note(line);
      return printPatch(out, patch);
    }
    const lines = patch ? [`Wrote ${path}: ${totalsText(summarizePatch(patch))}`, ...pulls] : pulls;
    if (lines.length > 0) out.line(lines.join('\n'));
    else out.note(`Session ${sessionId} has no outputs.`);
  },
});
