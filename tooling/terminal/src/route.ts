import { nearest, oneLine } from '@jules-kit/core/internal';
import type { App, CommandEntry, CommandGroup } from './definitions.js';
import { globalFlagsOf } from './flags.js';
import { tokenize, usageError } from './parse-arguments.js';

export interface Route {
  /** The binary's name, then each command word. */
  path: string[];
  node: CommandEntry | CommandGroup;
}

/** Follows the command words. `rest` is every other argument, global flags included. */
export function route(app: App, argv: string[]): Route & { rest: string[] } {
  const globals = globalFlagsOf(app);
  const path = [app.name];
  let node: Route['node'] = app;
  let rest = argv;
  while ('commands' in node) {
    const next = tokenize(rest, globals).find((token) => token.kind === 'word' || !token.flag);
    if (next?.kind !== 'word') break;
    rest = rest.toSpliced(next.index, 1);
    const entries: [string, Route['node']][] = Object.entries(node.commands);
    const match = entries.find(
      ([name, { aliases }]) => name === next.value || aliases?.includes(next.value),
    );
    if (match) {
      path.push(match[0]);
      node = match[1];
    } else if (next.value === 'help') {
      rest = ['--help', ...rest];
    } else {
      const similar = nearest(next.value, Object.keys(node.commands));
      throw usageError(
        `Unknown command "${oneLine(next.value, 60)}".`,
        similar
          ? `Did you mean "${path.join(' ')} ${similar}"?`
          : `See "${path.join(' ')} --help".`,
      );
    }
  }
  return { path, node, rest };
}

/** Every group and command under `node`, parents first: for completion and the reference docs. */
export function routesOf(node: Route['node'], path: string[]): Route[] {
  const children = 'commands' in node ? Object.entries(node.commands) : [];
  return [{ path, node }, ...children.flatMap(([name, child]) => routesOf(child, [...path, name]))];
}
