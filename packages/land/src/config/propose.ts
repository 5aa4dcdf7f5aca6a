import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Handler, KitError, readOptionalTextFile, writeFileSafely } from '@jules-kit/core/internal';
import { InitInputSchema } from '@jules-kit/merge-conflict';
import * as z from 'zod';
import { type Commands, guessCommands } from './guess.js';
import { CONFIG_FILE } from '@jules-kit/project/internal';

const { outputDir, force } = InitInputSchema.shape;
const ProposeConfigSchema = z.strictObject({ outputDir, force });

export interface ProposedConfig extends Commands {
  /** Absolute. */
  filePath: string;
  content: string;
}

function render({ setup, test }: Commands): string {
  return `# Read from the base branch, never from a pull request.
${setup ? `setup: ${setup}\n` : ''}${test ? `test: ${test}` : '# test: the command that runs the tests'}

# rules: |
#   Text for every prompt.
# ignoreForTests: ["*.md"]
# gate:
#   protect: [migrations/]
`;
}

/** Writes a `jules-kit.yaml` with the commands that the repository's files suggest. It runs none. */
export class ProposeConfigHandler extends Handler<typeof ProposeConfigSchema, ProposedConfig> {
  protected readonly schema = ProposeConfigSchema;

  constructor(private readonly options: { cwd?: string } = {}) {
    super();
  }

  protected async run(input: z.output<typeof ProposeConfigSchema>): Promise<ProposedConfig> {
    const root = resolve(this.options.cwd ?? '.', input.outputDir);
    const names = await readdir(root).catch((cause: unknown) => {
      const suggestion = 'Give the top folder of the repository.';
      throw new KitError('DIRECTORY_NOT_FOUND', `There is no folder ${root}.`, {
        suggestion,
        cause,
      });
    });
    const filePath = join(root, CONFIG_FILE);
    if (names.includes(CONFIG_FILE) && !input.force) {
      throw new KitError('FILE_ALREADY_EXISTS', `${filePath} exists already.`, {
        suggestion: 'Use --force to replace it.',
      });
    }
    const commands = await guessCommands({
      has: (name) => names.includes(name),
      read: async (name) => (await readOptionalTextFile(join(root, name))) ?? '',
    });
    const content = render(commands);
    await writeFileSafely(filePath, content);
    return { filePath, content, ...commands };
  }
}
