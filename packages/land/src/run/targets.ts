import { parseRepository, repositoryKey, unwrap } from '@jules-kit/core/internal';
import type { NamedCommit } from '@jules-kit/git';
import { HostedRepository, type HostOptions } from '@jules-kit/merge-conflict';
import { ChecksHandler, type GitHub } from '@jules-kit/pr';
import { readProjectConfig } from '@jules-kit/project';
import type { ProjectConfig } from '@jules-kit/project';
import { UNCHECKED_ADVICE, UNTESTED_ADVICE } from '../land/text.js';
import { fetchPulls } from '../plan/fetch-pulls.js';
import { type TestCommands, testCommandsOf } from '../project/settings.js';
import { hasWorkflows } from '../project/workflows.js';
import type { HostedTask } from './prepare.js';
import type { RunInput } from './schema.js';

export interface Target {
  repo: string;
  base: string;
  /** These are as the run found them at its start. */
  config: ProjectConfig;
  commands?: TestCommands;
  /** Why its pull requests will probably be held as untested. */
  warning?: string;
}

async function survey(
  github: GitHub,
  host: HostedRepository,
  base: NamedCommit,
  input: RunInput,
): Promise<Target> {
  const { config, workflows } = await host.withClone(async (git) => {
    await fetchPulls(git, base, []);
    return {
      config: await readProjectConfig(git, base.commit),
      workflows: await hasWorkflows(git, base.commit),
    };
  });
  const target = {
    repo: host.name,
    base: base.name,
    config,
    commands: testCommandsOf(input, config),
  };
  const withCi = target.commands?.withCi;
  const needsChecks = withCi ?? !(target.commands ?? input.untested);
  if (!needsChecks || workflows || !input.merge) return target;
  const request = {
    repo: host.name,
    base: base.name,
    heads: [base.commit],
    ignore: config.gate.ignoreChecks,
  };
  const checks = unwrap(await new ChecksHandler(github).execute(request, { signal: host.signal }));
  if (checks[base.commit]?.checks.some(({ notTest }) => !notTest)) return target;
  // Not an error: a service may check pull requests alone, which shows only once there is one.
  const warning = `${host.name} has no test command, and ${base.name} has no check or workflow, so pull requests that get no check will be held as untested. ${withCi ? UNCHECKED_ADVICE : UNTESTED_ADVICE}`;
  return { ...target, warning };
}

/** One object for each branch. A wrong name, token or setting fails here, before a session is spent. */
export async function targetsOf(
  { github, settings, signal }: { github: GitHub; settings: HostOptions; signal?: AbortSignal },
  tasks: Pick<HostedTask, 'source' | 'branch'>[],
  input: RunInput,
): Promise<Target[]> {
  const known = new Map<string, Target>();
  const targets: Target[] = [];
  for (const { source, branch } of tasks) {
    const keyOf = (name = ''): string => `${repositoryKey(parseRepository(source))} ${name}`;
    let target = known.get(keyOf(branch));
    if (!target) {
      const host = new HostedRepository(github, source, settings, signal);
      const base = await host.branch(branch);
      target = known.get(keyOf(base.name)) ?? (await survey(github, host, base, input));
      known.set(keyOf(branch), target).set(keyOf(base.name), target);
    }
    targets.push(target);
  }
  return targets;
}
