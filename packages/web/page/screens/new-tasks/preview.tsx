import type { VNode } from 'preact';
import type { NewRunPreview } from '../../../src/actions/new-run.js';
import { Badge, FailureNotice, Notice } from '../../parts/basics.js';
import { Rows } from '../../parts/lazy.js';

export function Preview({ preview }: { preview: NewRunPreview }): VNode {
  const { tasks, plan, error, warnings } = preview;
  const prompts = new Map(tasks.map(({ title, prompt }) => [title, prompt]));
  const rows: Partial<NonNullable<typeof plan>['tasks'][number]>[] = plan?.tasks ?? tasks;
  return (
    <>
      {error && (
        <div class="padded">
          <FailureNotice error={error} />
        </div>
      )}
      {warnings.map((warning) => (
        <div key={warning} class="padded">
          <Notice>{warning}</Notice>
        </div>
      ))}
      <Rows items={rows} rowHeight={58}>
        {({ title = '', action, after = [], repo, base, state, blocker }) => (
          <div class="item previewed">
            <span class="what">
              <strong class="truncate">{title}</strong>
              {prompts.get(title) && <span class="truncate muted">{prompts.get(title)}</span>}
              {repo && (
                <span class="truncate muted" title={blocker}>
                  {blocker ?? `${repo} · ${base}`}
                  {after.length > 0 && ` · after ${after.join(', ')}`}
                </span>
              )}
            </span>
            {action && (
              <Badge tone={action === 'start' && !blocker ? 'active' : 'quiet'}>
                {
                  {
                    start: blocker ? 'Waits' : 'New',
                    resume: 'Has a session',
                    skip: state === 'merged' ? 'Merged already' : 'Was cancelled',
                  }[action]
                }
              </Badge>
            )}
          </div>
        )}
      </Rows>
    </>
  );
}
