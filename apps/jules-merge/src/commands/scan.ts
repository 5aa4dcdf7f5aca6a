import { invalid, ok, unwrap } from '@jules-kit/core/internal';
import { gatedScanMarkdown } from '@jules-kit/land/internal';
import { ScanInputSchema } from '@jules-kit/merge-conflict/internal';
import { defineCommand, EXIT } from '@jules-kit/terminal';
import { connectScan } from '@jules-kit/terminal/scan';
import * as z from 'zod';
import { chooseRepository } from '../choose-repository.js';
import { printScan } from '../scan-text.js';

const EXITS = { clean: EXIT.done, conflict: EXIT.conflicts, incomplete: EXIT.partial };

export default defineCommand({
  args: ScanInputSchema.extend({
    markdown: z.boolean().default(false).describe('Print Markdown, for a job summary'),
  }),
  variadic: ['sessions', 'prs', 'branches'],
  details:
    'With nothing named, it scans the open Jules pull requests into the base. It also shows what the gate would hold back. Exits 6 when anything clashes or undoes the base, and 4 when a change cannot be judged.',
  examples: [
    'jules-merge scan --repo acme/shop',
    'jules-merge scan --repo acme/shop --prs 12 14 15 --markdown',
    'jules-merge scan --branches fix-cart new-search',
  ],
  async run({ markdown, ...input }, context) {
    const { out, json, signal } = context;
    if (markdown && json) throw invalid('Give either --markdown or --json.');
    const handler = await connectScan(context);
    const local = input.branches.length > 0;
    const repo = local ? undefined : await chooseRepository(input.repo, context);
    const report = unwrap(await handler.execute({ ...input, repo }, { signal }));
    if (json) out.json(ok(report));
    else if (markdown) out.line(gatedScanMarkdown(report).trimEnd());
    else await printScan(out, report);
    return EXITS[report.status];
  },
});
