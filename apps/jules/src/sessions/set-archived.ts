import { unwrap } from '@jules-kit/core';
import { SessionInputSchema, SetArchivedHandler } from '@jules-kit/jules-client/internal';
import { type Command, connectJules, defineCommand } from '@jules-kit/terminal';

export function setArchivedCommand(verb: 'archive' | 'unarchive'): Command {
  return defineCommand({
    args: SessionInputSchema,
    positionals: ['sessionId'],
    examples: [`jules sessions ${verb} 7439826373470093109`],
    async run({ sessionId }, context) {
      const handler = new SetArchivedHandler(await connectJules(context));
      const input = { sessionId, archived: verb === 'archive' };
      const session = unwrap(await handler.execute(input, { signal: context.signal }));
      if (context.json) context.out.json(session);
      else context.out.line(`Session ${sessionId} ${verb}d.`);
    },
  });
}
