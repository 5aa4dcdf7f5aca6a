#!/usr/bin/env node
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Connection } from './acp/connection.js';
import { followDirectives } from './acp/follow-directives.js';
import { loadScript } from './acp/load-script.js';
import { agentMethods } from './acp/methods.js';
import { Store } from './acp/store.js';

const HELP = `A scripted coding agent that speaks ACP on standard input and output. No model runs.

Usage: jules-emulator-agent [--no-load] [script.mjs]

  --no-load    offer no session/load, modes or options
  script.mjs   an ES module whose default export handles each turn, in place of the
               [emulator: ...] directives in the prompt
`;

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { 'no-load': { type: 'boolean' }, help: { type: 'boolean', short: 'h' } },
    allowPositionals: true,
  });
  if (values.help) return void process.stdout.write(HELP);
  const [script] = positionals;
  const connection = new Connection(process.stdout);
  const store = new Store(join(homedir(), '.jules-emulator-agent'));
  const handleTurn = script ? await loadScript(script) : followDirectives;
  const methods = agentMethods({ connection, store, handleTurn }, values['no-load'] === true);
  await connection.serve(process.stdin, methods);
  // A turn that stalls would otherwise outlive its client.
  setImmediate(() => process.exit());
}

main().catch((error: unknown) => {
  process.stderr.write(`jules-emulator-agent: ${String(error)}\n`);
  process.exitCode = 3;
});
