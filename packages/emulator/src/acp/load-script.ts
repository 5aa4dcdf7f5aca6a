import { pathToFileURL } from 'node:url';
import type { TurnHandler, ScriptedTurn } from './turn.js';

/** Leaves each turn to the default export of an ES module. */
export async function loadScript(path: string): Promise<TurnHandler> {
  const script = (await import(pathToFileURL(path).href)) as {
    default?: (turn: ScriptedTurn) => unknown;
  };
  const handleTurn = script.default;
  if (typeof handleTurn !== 'function')
    throw new Error(`${path} must export a function as its default.`);
  return async ({ prompt, history, cwd, readOnly, say, tools }) => {
    const [run, write] = [tools.run.bind(tools), tools.write.bind(tools)];
    await handleTurn({ prompt, history, cwd, readOnly, say, run, write });
  };
}
