import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { PEER_CALLS } from '../child/peer-calls.js';
import { connect } from './mcp.js';
import type { Person } from './person.js';
import { BINARIES, dependency, labelOf, nodeArguments, type Program, ROOT } from './programs.js';
import { timeProcess } from './spawn.js';
import {
  commandOf,
  commandSubject,
  gitSubject,
  handlerSubject,
  RUNNER_SUBJECT,
  type Subject,
  toolSubject,
} from './subjects.js';

/** One command, tool or handler that exists. */
export interface Entry {
  name: string;
  peer?: string | undefined;
  subject(way: string): Subject;
}

/** The commands that a program's help lists. Those in `leaves` are not asked for subcommands. */
async function commandsOf(
  program: Program,
  person: Person,
  leaves: Set<string>,
  path: string[] = [],
): Promise<string[]> {
  const name = [program.binary, ...path].join(' ');
  if (leaves.has(name) || (program.peer && path.length > 0)) return [name];
  const { output } = await timeProcess(
    [process.execPath, ...nodeArguments(program), ...path, '--help'],
    person,
  );
  const listing = stripVTControlCharacters(output)
    .split(/^commands:?$/im)[1]
    ?.trim()
    .split('\n\n')[0];
  if (!listing) return [name];
  const below = [...`  ${listing}`.matchAll(/^ {2,20}`?([a-z][\w-]*)/gm)].map(
    ([, word = '']) => word,
  );
  const found = await Promise.all(
    below.map((word) => commandsOf(program, person, leaves, [...path, word])),
  );
  return found.flat();
}

async function entriesOf(program: Program, person: Person, leaves: Set<string>): Promise<Entry[]> {
  const { binary, peer } = program;
  const isServerOnly = !BINARIES.includes(binary);
  const commands = isServerOnly ? [] : await commandsOf(program, person, leaves);
  const entries = commands.map(
    (name): Entry => ({
      name,
      peer,
      subject: (way) =>
        name === 'jules endpoint serve' ? RUNNER_SUBJECT : commandSubject(program, way),
    }),
  );
  if (!isServerOnly && !commands.includes(`${binary} mcp`)) return entries;
  const host = await connect(program, person);
  await host.close();
  // A server is measured by its start-up and its tools.
  return [
    ...entries.filter(({ name }) => name !== `${binary} mcp`),
    ...host.tools.map((name) => ({ name, peer, subject: () => toolSubject(program, name) })),
  ];
}

async function handlersOf(library: string): Promise<Entry[]> {
  const exported = await import(
    pathToFileURL(join(ROOT, 'packages', library, 'dist', 'index.js')).href
  );
  return Object.keys(exported)
    .filter((name) => /.Handler$/.test(name))
    .map((name) => ({ name, subject: () => handlerSubject(library, name) }));
}

/** Asks the built binaries and libraries what they have. Ours come first. */
export async function takeInventory(
  programs: Program[],
  person: Person,
  ways: string[],
): Promise<Entry[]> {
  const leaves = new Set(ways.map(commandOf));
  const found = await Promise.all([
    ...readdirSync(join(ROOT, 'packages')).map(handlersOf),
    ...programs.map((program) => entriesOf(program, person, leaves)),
  ]);
  const peerCalls = Object.entries(PEER_CALLS).flatMap(([library, calls]) => {
    const peer = labelOf(dependency(library));
    return Object.keys(calls).map((name) => ({
      name,
      peer,
      subject: () => handlerSubject(library, name, peer),
    }));
  });
  return [...found.flat(), ...peerCalls];
}

export function subjectsFor(way: string, inventory: Entry[]): Subject[] {
  if (way.startsWith('git ')) return [gitSubject(way)];

  const entries = inventory.filter(({ name }) => name === commandOf(way));
  if (entries.every(({ peer }) => peer))
    throw new Error(`A scenario names "${way}", which does not exist.`);
  return entries.map((entry) => entry.subject(way));
}

/** Our commands, tools and handlers that none of the ways uses. */
export function uncovered(inventory: Entry[], ways: string[]): string[] {
  const covered = new Set(ways.map(commandOf));
  return inventory.filter(({ name, peer }) => !peer && !covered.has(name)).map(({ name }) => name);
}
