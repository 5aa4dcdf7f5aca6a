import { stripVTControlCharacters } from 'node:util';
import { type ArgDef, renderUsage } from 'citty';
import type { Command } from './definitions.js';
import { explanationOf, type Flag, spellingOf } from './flags.js';
import type { Route } from './route.js';
import { style } from './style.js';

function cittyArgument(flag: Flag): [string, ArgDef] {
  const shared = { description: explanationOf(flag), required: flag.required === true };
  if (flag.positional)
    return [flag.name + (flag.multiple ? '...' : ''), { ...shared, type: 'positional' }];
  const named = { ...shared, alias: flag.short };
  if (flag.type === 'boolean') return [spellingOf(flag), { ...named, type: 'boolean' }];
  const valueHint = flag.valueName ?? (flag.type === 'number' ? 'n' : 'value');
  return [flag.name, { ...named, type: 'string', valueHint }];
}

/** citty right-aligns its columns and pads each line to the longest. */
function tidy(usage: string): string {
  return stripVTControlCharacters(usage)
    .replace(/ +$/gm, '')
    .replace(/^( {2})( *)(\S.*?) {4}(?=\S)/gm, '$1$3$2   ')
    .replace(/^(ARGUMENTS|OPTIONS|COMMANDS)\n\n/gm, '$1\n')
    .replace(/^(?:USAGE|ARGUMENTS|OPTIONS|COMMANDS)\b/gm, (heading) => style.bold(heading))
    .trimEnd();
}

export async function helpFor(
  { path, node }: Route,
  flags: Flag[],
  command?: Command,
): Promise<string> {
  const children = 'commands' in node ? Object.entries(node.commands) : [];
  const usage = await renderUsage({
    meta: { name: path.join(' '), description: node.summary },
    args: Object.fromEntries(flags.map(cittyArgument)),
    ...(children.length > 0 && {
      subCommands: Object.fromEntries(
        children.map(([name, child]) => [
          name,
          { meta: { description: child.summary, alias: child.aliases } },
        ]),
      ),
    }),
  });
  const body = tidy(usage.slice(usage.indexOf('\n\n') + 2)).replace(/\S+\|\S+$/m, '<command>');
  const examples = command?.examples ?? ('examples' in node ? node.examples : undefined) ?? [];
  const exampleBlock =
    examples.length > 0 &&
    [style.bold('EXAMPLES'), ...examples.map((line) => `  $ ${line}`)].join('\n');
  return [node.summary, command?.details, body, exampleBlock].filter(Boolean).join('\n\n');
}
