import { GitMerge, Play, Square } from 'lucide-preact';
import type { VNode } from 'preact';
import type { RunView } from '../../../src/views/run.js';
import { runAction } from '../../api.js';
import { count } from '../../format.js';
import { useBusy } from '../../hooks.js';
import { confirm } from '../../parts/dialog.js';
import { showResult } from '../../parts/toasts.js';
import { openCount } from '../runs.js';

export function Controls({ run }: { run: RunView }): VNode {
  const [isBusy, start] = useBusy();
  const { id, running, merges, kind, counts } = run;
  const open = openCount(run);
  const isIdle = kind === 'run' && !running;
  const stop = async (): Promise<void> => {
    const body = (
      <p>
        Its unfinished sessions are cancelled, and nothing more starts or is merged. Pull requests
        stay open.
      </p>
    );
    if (!(await confirm({ title: 'Stop this run?', body, verb: 'Yes, stop', isDestructive: true })))
      return;
    const result = await runAction('stop', { run: id });
    const error = result.success && result.data.sessions.find((session) => session.error)?.error;
    showResult(error ? { success: false, error } : result, 'Stopped the run.');
  };
  const resume = async (): Promise<void> => {
    const body = (
      <p>
        It goes on with the settings that it had, and{' '}
        {merges ? 'merges what passes' : 'merges nothing'}.
        {counts.cancelled &&
          ` That includes ${count(counts.cancelled, 'cancelled task')}. One whose session was cut short gets a new session.`}
      </p>
    );
    if (await confirm({ title: 'Resume this run?', body, verb: 'Yes, resume' }))
      showResult(await runAction('resume', { run: id }), 'Resumed the run.');
  };
  const merge = async (): Promise<void> => {
    const body = (
      <p>
        The run goes on, and from now on it merges what passes and sends the rest back for repair.
      </p>
    );
    if (await confirm({ title: 'Merge what passes?', body, verb: 'Yes, merge' }))
      showResult(await runAction('merge', { run: id }), 'The run merges now.');
  };
  return (
    <>
      {(counts.cancelled || (isIdle && (open > 0 || counts.held))) && (
        <button type="button" class="primary" disabled={isBusy} onClick={() => start(resume)}>
          <Play />
          Resume
        </button>
      )}
      {isIdle && !merges && counts.ready && (
        <button type="button" disabled={isBusy} onClick={() => start(merge)}>
          <GitMerge />
          Merge what passes
        </button>
      )}
      {(running || open > 0) && (
        <button type="button" disabled={isBusy} onClick={() => start(stop)}>
          <Square />
          Stop
        </button>
      )}
    </>
  );
}
