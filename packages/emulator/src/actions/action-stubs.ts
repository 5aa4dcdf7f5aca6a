import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { execa } from 'execa';
import type { JobLog } from './job-log.js';
import type { Artifact, WorkflowRun } from './records.js';

const DAY_MS = 86_400_000;

export interface ActionCall {
  inputs: Record<string, string | undefined>;
  env: Record<string, string>;
  workspace: string;
  token: string;
  run: WorkflowRun;
  log: JobLog;
  now: number;
}

/** Gives the step's outputs, and throws to fail it. */
type ActionStub = (call: ActionCall) => Promise<Record<string, string>>;

const checkout: ActionStub = async ({ inputs, env, workspace, token, run }) => {
  const cwd = resolve(workspace, inputs.path ?? '.');
  await mkdir(cwd, { recursive: true });
  const git = async (...args: string[]): Promise<string> =>
    (await execa('git', args, { cwd, env, extendEnv: false })).stdout;
  const { repository = run.repository.fullName, 'fetch-depth': depth = '1' } = inputs;
  const isOwn = repository === run.repository.fullName;
  const ref = inputs.ref || (isOwn ? run.sha : 'HEAD');
  const login = Buffer.from(`x-access-token:${inputs.token ?? token}`).toString('base64');
  const header = `http.${env.GITHUB_SERVER_URL}/.extraheader`;
  await git('init', '--quiet');
  await git('remote', 'add', 'origin', `${env.GITHUB_SERVER_URL}/${repository}`);
  await git('config', header, `AUTHORIZATION: basic ${login}`);
  if (depth === '0') await git('fetch', '--quiet', 'origin');
  await git('fetch', '--quiet', ...(depth === '0' ? [] : [`--depth=${depth}`]), 'origin', ref);
  const place = isOwn && !inputs.ref ? ['-B', run.branch] : ['--detach'];
  await git('checkout', '--quiet', ...place, 'FETCH_HEAD');
  if (inputs['persist-credentials'] === 'false') await git('config', '--unset', header);
  return { commit: await git('rev-parse', 'HEAD') };
};

/** Files by their path from `path`, or by name if that is one file. */
async function filesAt(path: string): Promise<[string, string][]> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isDirectory()) return found ? [[basename(path), path]] : [];
  const entries = await readdir(path, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  return files
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((file) => [relative(path, file), file]);
}

const named = (run: WorkflowRun, name: string): Artifact | undefined =>
  run.artifacts.find((artifact) => artifact.name === name && !artifact.deleted);

const uploadArtifact: ActionStub = async ({
  inputs,
  workspace,
  run,
  log,
  now,
}): ReturnType<ActionStub> => {
  const { name = 'artifact', path = '', 'if-no-files-found': ifNone = 'warn' } = inputs;
  if (!/^[^\n*?]+$/.test(path.trim()))
    throw new Error('The emulator takes one file or folder as "path", with no wildcard.');
  const found = (await filesAt(resolve(workspace, path.trim()))).filter(
    ([inside]) => inputs['include-hidden-files'] === 'true' || !/(^|\/)\./.test(inside),
  );
  if (found.length === 0) {
    const message = `No files were found with the provided path: ${path}.`;
    if (ifNone === 'error') throw new Error(message);
    log.write(message);
    return {};
  }
  const earlier = named(run, name);
  if (earlier && inputs.overwrite !== 'true')
    throw new Error('An artifact with this name already exists on the workflow run.');
  if (earlier) earlier.deleted = true;
  const files: Artifact['files'] = {};
  for (const [inside, file] of found) files[inside] = await readFile(file);
  const id = run.id * 1000 + run.artifacts.length;
  const expiresAt = now + (Number(inputs['retention-days']) || 90) * DAY_MS;
  run.artifacts.push({ id, name, run, files, createdAt: now, expiresAt, deleted: false });
  return { 'artifact-id': String(id) };
};

const downloadArtifact: ActionStub = async ({ inputs, workspace, run }) => {
  if (!inputs.name || inputs['run-id'])
    throw new Error('The emulator downloads one artifact of the same run, by its "name".');
  const artifact = named(run, inputs.name);
  if (!artifact) throw new Error(`Artifact not found for name: ${inputs.name}`);
  const folder = resolve(workspace, inputs.path ?? '.');
  for (const [inside, content] of Object.entries(artifact.files)) {
    await mkdir(dirname(join(folder, inside)), { recursive: true });
    await writeFile(join(folder, inside), content);
  }
  return { 'download-path': folder };
};

const nothing: ActionStub = async () => ({});

const STUBS: Record<string, ActionStub> = {
  'actions/checkout': checkout,
  'actions/upload-artifact': uploadArtifact,
  'actions/download-artifact': downloadArtifact,
  // The Node that runs the emulator is on the PATH, whichever version is asked for.
  'actions/setup-node': async () => ({ 'node-version': process.version }),
  // A cache may always miss.
  'actions/cache': nothing,
  'actions/cache/restore': nothing,
  'actions/cache/save': nothing,
};

export function stubFor(uses: string): ActionStub {
  const stub = STUBS[/^(.+)@.+$/.exec(uses)?.[1] ?? ''];
  if (!stub) throw new Error(`The emulator has no stub for the action ${uses}.`);
  return stub;
}
