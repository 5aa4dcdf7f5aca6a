import { defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';
import { SCRIPTS } from './scripts.js';
import { placesOf } from './tree.js';

export default defineCommand({
  args: z.object({ shell: z.enum(['bash', 'zsh', 'fish']).describe('The shell to complete in') }),
  positionals: ['shell'],
  details: 'The script completes commands, flags and their choices without running jules.',
  examples: [
    'jules completion bash > ~/.local/share/bash-completion/completions/jules',
    'jules completion zsh > "${fpath[1]}/_jules"',
    'jules completion fish > ~/.config/fish/completions/jules.fish',
  ],
  async run({ shell }, { app, out, json }) {
    const script = SCRIPTS[shell](await placesOf(app));
    if (json) out.json({ shell, script });
    else await out.raw(script);
  },
});
