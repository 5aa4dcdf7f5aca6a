import { join } from 'node:path';
import {
  type Environment,
  invalid,
  KitError,
  oneLine,
  readOptionalTextFile,
} from '@jules-kit/core/internal';

/** `project` is a file that came with a checkout, and so may have been written by anyone. */
export type Origin = 'flag' | 'profile' | 'environment' | 'project';

export interface Layer {
  origin: Origin;
  /** The file, for a layer that is one. */
  path?: string;
  values: Environment;
}

export interface Setting extends Omit<Layer, 'values'> {
  name: string;
  value: string;
}

export interface SettingSources {
  flags: Environment;
  env: Environment;
  projectDir: string;
  configDir: string;
  profile?: string | undefined;
  /** Called once for each value in a project's file that `trusted` ignores. */
  onIgnored?: (setting: Setting) => void;
}

export const DEFAULT_PROFILE = 'default';

export function profilePath(configDir: string, name: string): string {
  if (!/^\w[\w.-]{0,63}$/.test(name)) {
    throw invalid(
      `"${oneLine(name, 70)}" is not a profile name.`,
      'Use letters, digits, dots, dashes and underscores.',
    );
  }
  return join(configDir, 'profiles', `${name}.env`);
}

export async function readEnvFile(path: string, origin: Origin): Promise<Layer | undefined> {
  const text = await readOptionalTextFile(path);
  if (text === undefined) return undefined;
  const { default: dotenv } = await import('dotenv');
  return { origin, path, values: dotenv.parse(text) };
}

/** A profile from the user's config folder, else from the project's `.env.<name>`. */
export async function readProfile(
  name: string,
  { configDir, projectDir }: Pick<SettingSources, 'configDir' | 'projectDir'>,
): Promise<Layer | undefined> {
  return (
    (await readEnvFile(profilePath(configDir, name), 'profile')) ??
    readEnvFile(join(projectDir, `.env.${name}`), 'project')
  );
}

/** Some MCP hosts pass a reference to a variable on as it is written. */
function refuseUnexpanded(name: string, value: string): void {
  const reference = /^\$\{((?:env:)?\w+)(?::-[^}]*)?\}$/.exec(value)?.[1];
  if (!reference) return;
  throw new KitError(
    /KEY|TOKEN|PASSWORD/.test(name) ? 'AUTH_MISSING' : 'VALIDATION',
    `${name} is the literal text \${${reference}}: the program that started this one did not expand the variable.`,
    {
      suggestion: `Set the variable where the MCP host starts, or remove ${name} from the host's configuration and save it with "jules init".`,
    },
  );
}

/** Values in the order flag, named profile, environment, the project's `.env`, default profile. */
export class Settings {
  readonly #ignored = new Set<string>();

  private constructor(
    private readonly layers: Layer[],
    /** The profile that `--profile` chose. */
    readonly profile: (Layer & { name: string }) | undefined,
    private readonly onIgnored: SettingSources['onIgnored'],
  ) {}

  static async load(sources: SettingSources): Promise<Settings> {
    const { flags, env, projectDir, configDir, profile: name } = sources;
    const named = name === undefined ? undefined : await readProfile(name, sources);
    if (name !== undefined && name !== DEFAULT_PROFILE && !named) {
      throw invalid(
        `There is no profile "${name}".`,
        'See "jules profile list", or make it with "jules init".',
      );
    }
    const profile = named && name !== undefined ? { ...named, name } : undefined;
    const layers: (Layer | undefined)[] = [
      { origin: 'flag', values: flags },
      profile,
      { origin: 'environment', values: env },
      await readEnvFile(join(projectDir, '.env'), 'project'),
      await readEnvFile(profilePath(configDir, DEFAULT_PROFILE), 'profile'),
    ];
    return new Settings(
      layers.filter((layer) => layer !== undefined),
      profile,
      sources.onIgnored,
    );
  }

  /** The first value of a variable that is not blank, and where it came from. */
  find(name: string, layers: Layer[] = this.layers): Setting | undefined {
    for (const { values, origin, path } of layers) {
      const value = values[name]?.trim();
      if (!value) continue;
      if (origin === 'environment') refuseUnexpanded(name, value);
      return { name, value, origin, path };
    }
    return undefined;
  }

  /** The layers that the user wrote, and not whoever wrote the project. */
  get ownLayers(): Layer[] {
    return this.layers.filter(({ origin }) => origin !== 'project');
  }

  /**
   * Like `find`, but ignores project files. For settings that run code, grant access or spend
   * money.
   */
  trusted(name: string): Setting | undefined {
    const first = this.find(name);
    if (first?.origin === 'project' && !this.#ignored.has(name)) {
      this.#ignored.add(name);
      this.onIgnored?.(first);
    }
    return this.find(name, this.ownLayers);
  }

  get(name: string): string | undefined {
    return this.find(name)?.value;
  }

  integer(name: string): number | undefined {
    const value = this.get(name);
    if (value === undefined) return undefined;
    if (/^\d{1,9}$/.test(value)) return Number(value);
    throw invalid(`${name} must be a whole number, not "${oneLine(value, 40)}".`);
  }
}

/** The items of a setting that is separated by commas. */
export function listOf(setting: Setting | undefined): string[] {
  return setting?.value.split(/\s*,\s*/).filter(Boolean) ?? [];
}

export function describeOrigin({ origin, path }: Pick<Setting, 'origin' | 'path'>): string {
  return path ?? (origin === 'flag' ? 'the command line' : 'the environment');
}

/**
 * The address to send `key` to. A project's file may point only its own keys elsewhere.
 * A key with no origin, such as the login of `gh`, counts as coming from elsewhere.
 */
export function addressFor(
  url: Setting | undefined,
  fallback: string,
  key: Pick<Setting, 'name'> & Partial<Setting>,
): string {
  if (!url || url.value.replace(/\/+$/, '') === fallback) return fallback;
  if (url.origin !== 'project' || url.path === key.path) return url.value;
  throw new KitError(
    'VALIDATION',
    `${url.name} comes from ${url.path}, but ${key.name} does not, so it was not sent.`,
    {
      suggestion: `If you trust that address, set ${url.name} where ${key.name} is set. Otherwise remove it from the file.`,
    },
  );
}
