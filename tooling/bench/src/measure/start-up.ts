import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connect } from './mcp.js';
import { medianBy, verify } from './measure.js';
import type { Person } from './person.js';
import {
  BINARIES,
  dependency,
  nodeArguments,
  type Package,
  type Program,
  packageAbove,
} from './programs.js';
import { timeProcess } from './spawn.js';

const ROUNDS = 11;

export interface StartUp {
  program: string;
  peer: boolean;
  /** Times, as multiples of `node -e 0`. */
  help?: number;
  toolList?: number;
  installedBytes: number;
  packages: number;
}

function bytesUnder(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  const names = readdirSync(path).filter((name) => name !== 'node_modules');
  return names.reduce((sum, name) => sum + bytesUnder(join(path, name)), 0);
}

/** The files that the program's package ships, and every package that it depends on. */
function installed({ path }: Program): Pick<StartUp, 'installedBytes' | 'packages'> {
  const root = packageAbove(dirname(path));
  const packages = new Map<string, Package>([[root.folder, root]]);
  for (const { dependencies, folder } of packages.values()) {
    for (const found of Object.keys(dependencies).map((name) => dependency(name, folder))) {
      packages.set(found.folder, found);
    }
  }
  const shipped = (root.files ?? ['.']).map((name) => join(root.folder, name));
  const folders = [...shipped, ...[...packages.keys()].slice(1)];
  return {
    installedBytes: folders.reduce((sum, folder) => sum + bytesUnder(folder), 0),
    packages: packages.size,
  };
}

async function timeHelp(program: Program, person: Person): Promise<number> {
  const outcome = await timeProcess(
    [process.execPath, ...nodeArguments(program), '--help'],
    person,
  );
  await verify({ shows: [program.binary] }, outcome);
  return outcome.ms;
}

async function timeToolList(program: Program, person: Person): Promise<number> {
  const host = await connect(program, person, false);
  await host.close();
  if (host.tools.length === 0) throw new Error(`${program.path} lists no tools.`);
  return host.readyMs;
}

/** Each start is paired with one of bare Node, so that a busy moment affects both. */
export async function measureStartUp(
  programs: Program[],
  servers: Program[],
  person: Person,
): Promise<{ nodeMs: number; rows: StartUp[] }> {
  const bare: number[] = [];
  const multiple = async (time: () => Promise<number>): Promise<number> => {
    const ratios = [];
    for (let round = 0; round < ROUNDS; round++) {
      const { ms } = await timeProcess([process.execPath, '-e', '0'], person);
      bare.push(ms);
      ratios.push((await time()) / ms);
    }
    return medianBy(ratios, Number);
  };
  const rows = [];
  for (const program of programs) {
    rows.push({
      program: program.peer ?? program.binary,
      peer: program.peer !== undefined,
      help: BINARIES.includes(program.binary)
        ? await multiple(() => timeHelp(program, person))
        : undefined,
      toolList: servers.includes(program)
        ? await multiple(() => timeToolList(program, person))
        : undefined,
      ...installed(program),
    });
  }
  return { nodeMs: medianBy(bare, Number), rows };
}
