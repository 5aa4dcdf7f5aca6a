import { binary } from '@jules-kit/build';

export default [
  binary({ entry: ['src/main.ts', 'src/approve-plan.ts'], clean: ['!agent.mjs'] }),
  // In the sandbox, this file is all that the agent has.
  binary({
    entry: ['src/agent.ts'],
    splitting: false,
    clean: false,
    esbuildPlugins: [],
    outExtension: () => ({ js: '.mjs' }),
  }),
];
