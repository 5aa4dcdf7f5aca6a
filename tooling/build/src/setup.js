// Installs and builds the workspace on a machine that has only Node and git.
// Arguments go to turbo, for example --filter=jules-merge.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const root = new URL('../../../', import.meta.url);
const { packageManager } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));

// An outer npm or npx passes on what it installs and how. Our npx would install that again,
// or leave its own cache without a manifest.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_config_(package|call|global|save)$/i.test(name),
);

function pnpm(...args) {
  const { status } = spawnSync('npx', ['--yes', '--prefer-offline', packageManager, ...args], {
    cwd: root,
    stdio: ['ignore', process.stderr, process.stderr],
    shell: process.platform === 'win32',
    env: { ...Object.fromEntries(inherited), CI: 'true', TURBO_TELEMETRY_DISABLED: '1' },
  });
  if (status !== 0) process.exit(status ?? 1);
}

pnpm('install', '--frozen-lockfile', '--reporter=append-only', '--loglevel=error');
pnpm('exec', 'turbo', 'run', 'build', '--concurrency=100%', ...process.argv.slice(2));
