import { Workspace } from '@jules-kit/git';
import type { Context } from '@jules-kit/terminal';

/** The checkout that holds the project. A module of its own, so that git loads only when needed. */
export function findWorkspace({ projectDir, signal }: Context): Promise<Workspace | undefined> {
  return Workspace.find(projectDir, signal);
}
