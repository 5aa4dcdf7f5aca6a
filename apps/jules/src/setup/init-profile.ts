import { invalid } from '@jules-kit/core/internal';
import {
  type Context,
  DEFAULT_PROFILE,
  type KeyRequest,
  type Layer,
  profilePath,
  readEnvFile,
  Settings,
  saveVariables,
} from '@jules-kit/terminal';
import { canAsk, requireConsent } from '../ask.js';
import { TEMPLATE } from './profiles.js';

/** The profile that `init` writes. */
export interface TargetProfile {
  name: string;
  path: string;
  existing: Layer | undefined;
  /** As they are before the change. */
  settings: Settings;
}

export async function openProfile({
  env,
  projectDir,
  folders,
  globals,
}: Context): Promise<TargetProfile> {
  const name = String(globals.profile ?? DEFAULT_PROFILE);
  const path = profilePath(folders.config, name);
  const existing = await readEnvFile(path, 'profile');
  // The profile may not exist yet, which the usual settings refuse.
  const profile = existing && globals.profile ? name : undefined;
  const sources = { flags: {}, env, projectDir, configDir: folders.config, profile };
  return { name, path, existing, settings: await Settings.load(sources) };
}

export function keySource(context: Context, fromEnv: boolean): KeyRequest['from'] {
  if (fromEnv) return 'fallback';
  return canAsk(context) ? 'terminal' : 'stdin';
}

/** A value of '' clears a variable that the profile has. Another `secret` goes only with consent. */
export async function saveProfile(
  { name, path, existing }: TargetProfile,
  values: Record<string, string>,
  { force, secret }: { force: boolean; secret: string },
  context: Context,
): Promise<void> {
  const earlier = existing?.values[secret]?.trim();
  if (earlier && secret in values && earlier !== values[secret] && !force) {
    const clash = `The profile "${name}" has another key.`;
    if (!canAsk(context))
      throw invalid(clash, 'Add --force to replace it, or choose a name with --profile.');
    await requireConsent(context, `${clash} Replace it?`);
  }
  const changes = Object.entries(values).filter(([each, value]) => value || existing?.values[each]);
  await saveVariables(path, Object.fromEntries(changes), { template: TEMPLATE });
}

export function savedText({ name, path }: TargetProfile): string {
  const use = name === DEFAULT_PROFILE ? '' : `\nUse it with: jules --profile ${name} <command>`;
  return `Saved the profile "${name}" in ${path}${use}`;
}
