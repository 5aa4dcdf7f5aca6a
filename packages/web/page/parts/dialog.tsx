import { X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { store, useStore } from '../store.js';
import type { Children } from './basics.js';

export function Dialog({
  title,
  onClose,
  isPanel,
  children,
}: Children & { title: string; onClose: () => void; isPanel?: boolean }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const shown = dialog.current;
    shown?.showModal();
    // Closing gives the focus back.
    return () => shown?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={isPanel ? 'panel' : 'modal'}
      aria-labelledby={id}
      onCancel={onClose}
      onMouseDown={(event) => event.target === dialog.current && onClose()}
    >
      <div>
        <header>
          <h2 id={id}>{title}</h2>
          <button type="button" class="icon" aria-label="Close" onClick={onClose}>
            <X />
          </button>
        </header>
        {children}
      </div>
    </dialog>
  );
}

interface Question {
  title: string;
  body: ComponentChildren;
  verb: string;
  isDestructive?: boolean;
}

const asked = store<(Question & { answer: (yes: boolean) => void }) | undefined>(undefined);

export const confirm = (question: Question): Promise<boolean> =>
  new Promise((answer) => asked.set({ ...question, answer }));

export function Confirmation(): VNode | null {
  const question = useStore(asked);
  if (!question) return null;
  const answer = (yes: boolean): void => {
    asked.set(undefined);
    question.answer(yes);
  };
  return (
    <Dialog title={question.title} onClose={() => answer(false)}>
      <div class="stack">{question.body}</div>
      <div class="buttons end">
        <button type="button" onClick={() => answer(false)}>
          Go back
        </button>
        <button
          type="button"
          class={question.isDestructive ? 'destructive' : 'primary'}
          autofocus
          onClick={() => answer(true)}
        >
          {question.verb}
        </button>
      </div>
    </Dialog>
  );
}
