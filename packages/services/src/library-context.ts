import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type Environment,
  formsOfSecret,
  isolated,
  type UserFolders,
  userFolders,
} from '@jules-kit/core/internal';
import { version } from '../package.json';
import { type ServiceContext, serviceContext } from './context.js';

export interface ContextOptions extends Pick<ServiceContext, 'onRequest'> {
  /** The folder whose `.env` is read. Default: the current one. */
  projectDir?: string;
  profile?: string;
  /** Gets what a command would print as a warning. */
  onWarning?: (message: string) => void;
}

const script = (name: string): string =>
  fileURLToPath(new URL(`../dist/${name}.js`, import.meta.url));

/** The context that a command would have with this environment. */
export function contextFor(
  env: Environment,
  options: ContextOptions & { folders?: UserFolders } = {},
): ServiceContext {
  const { profile, onWarning = () => {}, onRequest, folders = userFolders(env) } = options;
  const projectDir = resolve(options.projectDir ?? '.');
  const secrets = new Set<string>();
  const hide = (secret: string): void => {
    for (const form of formsOfSecret(secret)) secrets.add(form);
  };
  return serviceContext({
    env,
    profile,
    onRequest,
    projectDir,
    folders,
    out: { secrets, hide, warn: isolated(onWarning) },
    program: {
      version,
      serve: [script('serve')],
      // With another HOME in `env`, the worker would choose other folders.
      work: [script('work'), JSON.stringify({ projectDir, profile, folders })],
    },
  });
}
