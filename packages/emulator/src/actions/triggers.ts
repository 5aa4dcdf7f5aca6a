import { MAINTAINERS, type Repository } from '../git/repository.js';
import { refuse } from '../github/errors.js';
import type { IssueChange } from '../github/issues.js';
import type { Resource, Resources } from '../github/resources.js';
import { JOB_LOGIN } from '../github/tokens.js';
import type { Context } from '../settings.js';
import type { Actions, Trigger } from './actions.js';
import type { WorkflowRun } from './records.js';
import { type Workflow, WORKFLOWS, workflowsAt } from './workflow.js';

const MAX_INPUTS = 25;
const MAX_INPUT_LENGTH = 65_535;

export interface Dispatch {
  ref?: string;
  inputs?: Record<string, string | number | boolean>;
  actor?: string;
}

function checkedInputs({ on }: Workflow, given: Dispatch['inputs'] = {}): Record<string, string> {
  const declared = on.workflow_dispatch?.inputs ?? {};
  const names = Object.keys(given);
  const unexpected = names.filter((name) => !Object.hasOwn(declared, name));
  if (names.length > MAX_INPUTS) refuse(422, `No more than ${MAX_INPUTS} properties are allowed`);
  if (JSON.stringify(given).length > MAX_INPUT_LENGTH) refuse(422, 'inputs are too large.');
  if (unexpected.length > 0)
    refuse(422, `Unexpected inputs provided: ${JSON.stringify(unexpected)}`);
  const values = Object.entries(declared).map(([name, input]) => {
    const value = String(given[name] ?? input.default ?? (input.type === 'boolean' ? false : ''));
    if (input.required && value === '') refuse(422, `Required input '${name}' not provided`);
    if (input.options && !input.options.includes(value))
      refuse(
        422,
        `Provided value '${value}' for input '${name}' not in the list of allowed values`,
      );
    return [name, value];
  });
  return Object.fromEntries(values);
}

/** Starts the workflows that an event is for. All are read from the default branch. */
export class Triggers {
  private pending: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: Context,
    private readonly actions: Actions,
    private readonly resources: Resources,
  ) {}

  /** Resolves when the events so far have their runs. */
  async settled(): Promise<void> {
    await this.pending;
  }

  async workflows(repository: Repository): Promise<Workflow[]> {
    const sha = await repository.resolve(repository.defaultBranch);
    return sha ? workflowsAt(repository, sha) : [];
  }

  /** The file must be on the default branch, but it is the copy at `ref` that runs. */
  async dispatch(repository: Repository, file: string, request: Dispatch): Promise<WorkflowRun> {
    const { ref = repository.defaultBranch, actor = MAINTAINERS[0] } = request;
    const named = (all: Workflow[]): Workflow | undefined => all.find((one) => one.file === file);
    if (!named(await this.workflows(repository))) refuse(404);
    const branch = ref.replace(/^refs\/heads\//, '');
    const sha =
      (await repository.resolve(`refs/heads/${branch}`)) ?? refuse(422, `No ref found for: ${ref}`);
    const workflow = named(await workflowsAt(repository, sha));
    if (workflow?.problem) refuse(422, `failed to parse workflow: ${workflow.problem}`);
    if (!workflow || workflow.on.workflow_dispatch === undefined)
      return refuse(422, "Workflow does not have 'workflow_dispatch' trigger");
    const texts = checkedInputs(workflow, request.inputs);
    const inputs = Object.entries(texts).map(([name, value]) => {
      const isBoolean = workflow.on.workflow_dispatch?.inputs[name]?.type === 'boolean';
      return [name, isBoolean ? value === 'true' : value];
    });
    const details = { inputs: texts, ref: `refs/heads/${branch}`, workflow: WORKFLOWS + file };
    return this.actions.start(repository, workflow, {
      event: 'workflow_dispatch',
      actor,
      branch,
      sha,
      inputs: Object.fromEntries(inputs),
      payload: this.payload(repository, actor, details),
    });
  }

  async schedule(repository: Repository, cron?: string): Promise<WorkflowRun[]> {
    const trigger = await this.onDefaultBranch(repository, 'schedule', MAINTAINERS[0]);
    return (await workflowsAt(repository, trigger.sha)).flatMap((workflow) => {
      const due = workflow.on.schedule?.find((entry) => entry.cron === (cron ?? entry.cron));
      const payload = this.payload(repository, trigger.actor, { schedule: due?.cron });
      return due ? [this.actions.start(repository, workflow, { ...trigger, payload })] : [];
    });
  }

  /** What a job's own token does starts no workflow. */
  issueChanged({ issue, action, actor, label, comment }: IssueChange): void {
    const { repository, number, title } = issue;
    if (!this.context.settings.runWorkflows || actor === JOB_LOGIN) return;
    const event = comment ? 'issue_comment' : 'issues';
    const by = (login: string): Resource => ({
      user: this.resources.user(login),
      author_association: repository.canWrite(login) ? 'COLLABORATOR' : 'NONE',
    });
    const payload = this.payload(repository, actor, {
      action,
      issue: {
        number,
        title,
        body: issue.body,
        html_url: issue.url,
        ...by(issue.author),
        state: issue.state === 'open' ? 'open' : 'closed',
        labels: issue.labels.map((name) => ({ name })),
        ...(!('blockedBy' in issue) && { pull_request: { html_url: issue.url } }),
      },
      ...(label !== undefined && { label: { name: label } }),
      ...(comment && { comment: { id: comment.id, body: comment.body, ...by(comment.author) } }),
    });
    const start = async (): Promise<void> => {
      const trigger = await this.onDefaultBranch(repository, event, actor);
      for (const workflow of await workflowsAt(repository, trigger.sha)) {
        const filter = workflow.on[event];
        if (filter !== undefined && (filter?.types?.includes(action) ?? true))
          this.actions.start(repository, workflow, { ...trigger, payload, title });
      }
    };
    // It fails only when the emulator has closed, and its repositories are gone.
    this.pending = this.pending.then(start).catch(() => {});
  }

  private async onDefaultBranch(
    repository: Repository,
    event: string,
    actor: string,
  ): Promise<Omit<Trigger, 'payload'>> {
    return { event, actor, branch: repository.defaultBranch, sha: await repository.head() };
  }

  private payload(repository: Repository, actor: string, details: Resource): Resource {
    const { resources } = this;
    const shown = { ...resources.repository(repository), default_branch: repository.defaultBranch };
    return { ...details, repository: shown, sender: resources.user(actor) };
  }
}
