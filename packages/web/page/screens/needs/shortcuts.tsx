import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Dialog } from '../../parts/dialog.js';
import { ACTIONS } from './kinds.js';

const KEYS = [
  ['j', 'Next'],
  ['k', 'Previous'],
  ['x', 'Select'],
  ['*', 'Select all, or none'],
  ...Object.values(ACTIONS).map(({ key, label }) => [key, label]),
  ['o', 'Open the session'],
];

/** Calls the handler of a pressed key, unless the user is typing or a dialog is open. */
export function useShortcuts(handlers: Record<string, () => unknown>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const { key, ctrlKey, metaKey, altKey, repeat, target } = event;
      const handler = handlers[key];
      if (!handler || ctrlKey || metaKey || altKey) return;
      if (target instanceof HTMLTextAreaElement || document.querySelector('dialog[open]')) return;
      // A key that is held down may move through the list, but must not repeat an action.
      if (repeat && !'jk'.includes(key)) return;
      event.preventDefault();
      handler();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
}

export const ShortcutsDialog = ({ onClose }: { onClose: () => void }): VNode => (
  <Dialog title="Keyboard shortcuts" onClose={onClose}>
    <dl class="keys">
      {KEYS.map(([key, label]) => (
        <div key={key}>
          <dt>
            <kbd>{key}</kbd>
          </dt>
          <dd>{label}</dd>
        </div>
      ))}
    </dl>
  </Dialog>
);
