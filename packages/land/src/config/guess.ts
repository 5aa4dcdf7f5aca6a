import { isRecord, parseJson } from '@jules-kit/core/internal';

/** The top folder of a repository. */
export interface TopFolder {
  has: (name: string) => boolean;
  /** Empty for a file that is not there. */
  read: (name: string) => Promise<string>;
}

export interface Commands {
  setup?: string;
  test?: string;
}

type Guess = (top: TopFolder) => Promise<Commands | undefined> | Commands | undefined;

const node: Guess = async ({ has, read }) => {
  const manifest = parseJson(await read('package.json'));
  if (!isRecord(manifest)) return undefined;
  const script = isRecord(manifest.scripts) ? manifest.scripts.test : undefined;
  const isTested = typeof script === 'string' && !script.includes('no test specified');
  const [tool, setup] = has('pnpm-lock.yaml')
    ? ['pnpm', 'pnpm install --frozen-lockfile']
    : has('yarn.lock')
      ? ['yarn', `yarn install ${has('.yarnrc.yml') ? '--immutable' : '--frozen-lockfile'}`]
      : ['npm', has('package-lock.json') ? 'npm ci' : 'npm install'];
  return isTested ? { setup, test: `${tool} test` } : undefined;
};

const python: Guess = async ({ has, read }) => {
  if (has('uv.lock')) return { setup: 'uv sync --locked', test: 'uv run pytest' };
  if (has('poetry.lock')) return { setup: 'poetry install', test: 'poetry run pytest' };
  const lists = ['requirements.txt', 'requirements-dev.txt', 'requirements-test.txt'].filter(has);
  const isPackage =
    has('setup.py') || /^\[(?:project|build-system)\]/m.test(await read('pyproject.toml'));
  if (!isPackage && lists.length === 0) return undefined;
  const packages = [...lists.map((name) => `-r ${name}`), ...(isPackage ? ['-e .'] : []), 'pytest'];
  return {
    setup: `python3 -m venv .venv && .venv/bin/pip install ${packages.join(' ')}`,
    test: '.venv/bin/python -m pytest',
  };
};

const GUESSES: Guess[] = [
  node,
  python,
  ({ has }) => (has('go.mod') ? { setup: 'go mod download', test: 'go test ./...' } : undefined),
  ({ has }) =>
    has('Cargo.toml') ? { setup: 'cargo fetch', test: 'cargo test --workspace' } : undefined,
  ({ has }) =>
    has('pom.xml') ? { test: `${has('mvnw') ? './mvnw' : 'mvn'} -B verify` } : undefined,
  ({ has }) =>
    ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'].some(has)
      ? { test: `${has('gradlew') ? './gradlew' : 'gradle'} test` }
      : undefined,
];

/** The usual commands of every kind of project that the folder holds, or else its make target. */
export async function guessCommands(top: TopFolder): Promise<Commands> {
  const found = await Promise.all(GUESSES.map(async (guess) => guess(top)));
  const joined = (field: keyof Commands): string | undefined =>
    found.flatMap((commands) => commands?.[field] ?? []).join(' && ') || undefined;
  if (joined('test')) return { setup: joined('setup'), test: joined('test') };
  const makefile = await top.read('Makefile');
  const target = ['test', 'check'].find((name) =>
    new RegExp(`^${name} ?:(?!=)`, 'm').test(makefile),
  );
  return target ? { test: `make ${target}` } : {};
}
