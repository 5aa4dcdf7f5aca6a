// These install the last commit, not the working tree.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { REPOSITORY_ROOT, tempFolder } from '@jules-kit/e2e';
import { execa } from 'execa';
import { it } from 'vitest';
import { expectMainJobToRun } from './main-job.js';

const GIT_URL = `git+${pathToFileURL(REPOSITORY_ROOT).href.replace(/\/$/, '')}`;

it('a global install from a git URL runs the main job', async () => {
  const prefix = tempFolder();
  await execa('npm', ['install', '--global', '--install-links', '--prefix', prefix, GIT_URL], {
    cwd: tempFolder(),
  });
  await expectMainJobToRun((binary) => [join(prefix, 'bin', binary)]);
});

it('npx with a git URL runs the main job', async () => {
  const npx = ['npx', '--yes', `--package=${GIT_URL}`];
  // npm keeps its own settings and cache; the binaries still get a new user's folders.
  const npmSettings = Object.entries(process.env).filter(([name]) =>
    /^(HOME|npm_config_(registry|cache|userconfig)|NODE_EXTRA_CA_CERTS|https?_proxy)$/i.test(name),
  );
  await expectMainJobToRun((binary) => [...npx, binary], Object.fromEntries(npmSettings));
});
