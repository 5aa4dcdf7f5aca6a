import type { Need, NeedAction } from '../../../src/views/needs.js';
import { runAction } from '../../api.js';
import { count, failureText } from '../../format.js';
import { confirm } from '../../parts/dialog.js';
import { showToast } from '../../parts/toasts.js';
import { store } from '../../store.js';
import { ACTIONS } from './kinds.js';

/** The commit whose diff is on the screen, by need. An approval is of that one. */
export const shownHeads = new Map<string, string>();

/** Counts the approvals that were refused because a pull request had moved, so that its diff is read again. */
export const headMoves = store(0);

const MAX_NAMED = 8;

const nameOf = (needs: Need[]): string =>
  needs.length === 1 ? `“${needs[0]?.title}”` : count(needs.length, 'task');

/** The warning to confirm before the action, if it needs one. */
function warningOf(action: NeedAction, needs: Need[]): string | undefined {
  const mergeNote = needs.some(({ run }) => run?.isIdle && run.merges)
    ? ' The run then goes on, and merges.'
    : '';
  if (action === 'cancel')
    return 'Sessions stop and keep their work. Pull requests stay open, and the run does not merge them.';
  if (action === 'retry' && (mergeNote || needs.some(({ kind }) => kind !== 'failure')))
    return `A new session starts from the beginning, and its work replaces what is there.${mergeNote}`;
  if (action === 'resume') return mergeNote || undefined;
  if (action === 'approve' && needs.some(({ id, kind }) => kind === 'hold' && !shownHeads.has(id)))
    return 'That lets pull requests through the gate whose diff you have not seen here.';
  return undefined;
}

/** Resolves to the ids of the needs that it was done to. */
export async function perform(action: NeedAction, among: Need[], text?: string): Promise<string[]> {
  const needs = among.filter(({ actions }) => actions.includes(action));
  if (needs.length === 0) return [];
  const { label, done } = ACTIONS[action];
  const warning = warningOf(action, needs);
  const body = (
    <>
      <p>{warning}</p>
      {needs.length > 1 && (
        <ul class="named">
          {needs.slice(0, MAX_NAMED).map(({ id, title }) => (
            <li key={id}>{title}</li>
          ))}
          {needs.length > MAX_NAMED && <li>and {needs.length - MAX_NAMED} more</li>}
        </ul>
      )}
    </>
  );
  const question = {
    title: `${label} ${nameOf(needs)}?`,
    body,
    verb: `Yes, ${label.toLowerCase()}`,
    isDestructive: action === 'cancel',
  };
  if (warning && !(await confirm(question))) return [];

  const result = await runAction('needs', {
    action,
    text,
    needs: needs.map(({ id }) => ({ id, head: shownHeads.get(id) })),
  });
  const errorOf = ({ id }: Need) =>
    result.success ? result.data.find((one) => one.id === id)?.error : result.error;
  const failed = needs.filter(errorOf);
  const worked = needs.filter((need) => !errorOf(need));
  const error = failed[0] && errorOf(failed[0]);
  if (error?.code === 'HEAD_MOVED') headMoves.set(headMoves.get() + 1);
  if (error) showToast(`Not done for ${nameOf(failed)}. ${failureText(error)}`, true);
  if (worked.length > 0) showToast(`${done} ${nameOf(worked)}.`);
  return worked.map(({ id }) => id);
}
