import { gitText } from '../plumbing/run-git.js';

export interface GitVersion {
  /** Such as `2.39.5`. */
  version: string;
  /** Whether it can merge without a checkout, which takes 2.39. */
  supported: boolean;
}

/** Rejects with `GIT_MISSING` when git is not installed. */
export async function gitVersion(signal?: AbortSignal): Promise<GitVersion> {
  const said = await gitText(['--version'], { signal });
  const [version = 'unknown', major, minor] = /(\d+)\.(\d+)(?:\.\d+)?/.exec(said) ?? [];
  return { version, supported: Number(major) > 2 || (Number(major) === 2 && Number(minor) >= 39) };
}
