import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { invalid, readOptionalTextFile } from '@jules-kit/core/internal';
import {
  type Context,
  DEFAULT_PROFILE,
  type Layer,
  profilePath,
  readEnvFile,
  readProfile,
} from '@jules-kit/terminal';
import * as z from 'zod';

export const KEY = 'JULES_API_KEY';

export const ProfileArgsSchema = z.object({ name: z.string().describe("The profile's name") });

export const TEMPLATE = `# A jules-kit profile. "jules init" fills it in.

# The coding agent that sessions run with: claude, codex, gemini or opencode.
JULES_AGENT=

# Or the key of a Jules service elsewhere.
${KEY}=

# For pull requests. Without it, GITHUB_TOKEN in the environment or the login of gh is used.
# GITHUB_TOKEN=
`;

export interface ProfileEntry {
  name: string;
  type: 'default' | 'custom';
  path: string;
  hasKey: boolean;
  agent?: string;
}

/** The file that `--profile` would use; for the default profile also the project's `.env`. */
export async function findProfile(
  name: string,
  { folders, projectDir }: Context,
): Promise<Layer | undefined> {
  const found = await readProfile(name, { configDir: folders.config, projectDir });
  return (
    found ??
    (name === DEFAULT_PROFILE ? readEnvFile(join(projectDir, '.env'), 'project') : undefined)
  );
}

export async function requireProfile(
  name: string,
  context: Context,
): Promise<Layer & { path: string }> {
  const found = await findProfile(name, context);
  if (found?.path) return { ...found, path: found.path };
  throw invalid(`There is no profile "${name}".`, 'See "jules profile list".');
}

async function filesIn(folder: string, pattern: RegExp): Promise<{ name: string; path: string }[]> {
  const files = await readdir(folder).catch((): string[] => []);
  return files.sort().flatMap((file) => {
    const match = pattern.exec(file);
    return match ? [{ name: match[1] ?? DEFAULT_PROFILE, path: join(folder, file) }] : [];
  });
}

/** The user's profiles, then the project's `.env` files that mention a Jules key. */
export async function listProfiles({ folders, projectDir }: Context): Promise<ProfileEntry[]> {
  const own = await filesIn(
    dirname(profilePath(folders.config, DEFAULT_PROFILE)),
    /^(\w[\w.-]*)\.env$/,
  );
  const inProject = await filesIn(
    projectDir,
    /^\.env(?:\.(?!example$|sample$|template$|backup)(\w[\w.-]*))?$/,
  );
  const entries: ProfileEntry[] = [];
  for (const file of [...own, ...inProject]) {
    // Another tool's .env file may be unreadable or not text at all.
    const isOurs =
      own.includes(file) || (await readOptionalTextFile(file.path).catch(() => ''))?.includes(KEY);
    const layer = isOurs && (await readEnvFile(file.path, 'profile'));
    if (!layer) continue;
    const type = file.name === DEFAULT_PROFILE ? 'default' : 'custom';
    const { JULES_AGENT_COMMAND: command, JULES_AGENT: named } = own.includes(file)
      ? layer.values
      : {};
    const agent = command?.trim() ? 'a command' : named?.trim() || undefined;
    entries.push({ ...file, type, hasKey: Boolean(layer.values[KEY]?.trim()), agent });
  }
  return entries;
}
