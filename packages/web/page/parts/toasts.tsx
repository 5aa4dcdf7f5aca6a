import type { Result } from '@jules-kit/core';
import { Check, CircleAlert, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { failureText } from '../format.js';
import { store, useStore } from '../store.js';

interface Toast {
  text: string;
  isError: boolean;
}

const SHOWN_MS = 3000;
const toasts = store<Toast[]>([]);
const remove = (toast: Toast): void => toasts.set(toasts.get().filter((one) => one !== toast));

/** An error stays until it is closed. */
export function showToast(text: string, isError = false): void {
  const toast = { text, isError };
  const errors = toasts.get().filter((one) => one.isError && one.text !== text);
  toasts.set([...errors.slice(-2), toast]);
  if (!isError) setTimeout(() => remove(toast), SHOWN_MS);
}

/** Shows how an action went, and returns whether it worked. */
export function showResult(result: Result<object>, done: string): boolean {
  if (!result.success) showToast(failureText(result.error), true);
  else {
    const { warnings = [] } = result.data as { warnings?: string[] };
    for (const warning of warnings) showToast(warning, true);
    showToast(done);
  }
  return result.success;
}

export const Toasts = (): VNode => (
  <div class="toasts" role="status">
    {useStore(toasts).map((toast) => (
      <div key={toast.text} class={`toast ${toast.isError ? 'bad' : 'good'}`}>
        {toast.isError ? <CircleAlert /> : <Check />}
        <p>{toast.text}</p>
        {toast.isError && (
          <button type="button" class="icon" aria-label="Close" onClick={() => remove(toast)}>
            <X />
          </button>
        )}
      </div>
    ))}
  </div>
);
