import { unwrap } from '@jules-kit/core';
import { ListSourcesHandler } from '@jules-kit/jules-client';
import { connectJules, defineCommand, style } from '@jules-kit/terminal';
import * as z from 'zod';
import { fieldLines } from '../fields.js';
import { keyOrigin } from './key-origin.js';

export default defineCommand({
  args: z.object({}),
  details: 'Exits 2 when the key is missing or refused.',
  examples: ['jules config validate', 'jules --profile work config validate --json'],
  async run(_args, context) {
    const { out, signal } = context;
    const handler = new ListSourcesHandler(await connectJules(context));
    const { sources } = unwrap(await handler.execute({ branches: false }, { signal }));
    const origin = keyOrigin(await context.settings());
    if (context.json) return out.json({ ok: true, ...origin, sources: sources.length });
    const fields = {
      Profile: origin.profile,
      'Key from': origin.source,
      Sources: String(sources.length),
    };
    out.line(`${style.green('The key is valid.')}\n\n${fieldLines(fields, '  ')}`);
  },
});
