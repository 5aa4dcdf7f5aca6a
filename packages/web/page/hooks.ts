import { useEffect, useState } from 'preact/hooks';
import { useSearchParams } from 'wouter-preact';

/** The current time. While `isTicking`, it renders again every `ms`. */
export function useNow(ms: number, isTicking = true): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (!isTicking) return undefined;
    const timer = setInterval(() => setTick((tick) => tick + 1), ms);
    return () => clearInterval(timer);
  }, [ms, isTicking]);
  return Date.now();
}

/** `search` with one parameter changed. An empty value removes it. */
export function withParam(search: string, name: string, value: string): URLSearchParams {
  const params = new URLSearchParams(search);
  if (value) params.set(name, value);
  else params.delete(name);
  return params;
}

/** A query parameter. With `replace`, a change adds no step for the back button. */
export function useParam(name: string, replace = false): [string, (value: string) => void] {
  const [params, setParams] = useSearchParams();
  const set = (value: string): void =>
    setParams(withParam(location.search, name, value), { replace });
  return [params.get(name) ?? '', set];
}

/** Text that outlives a reload and a change of screen, until it is sent. */
export function useDraft(key: string): [string, (text: string) => void] {
  const name = `draft/${key}`;
  const [draft, setDraft] = useState({ name: '', text: '' });
  const set = (text: string): void => {
    setDraft({ name, text });
    try {
      if (text) sessionStorage.setItem(name, text);
      else sessionStorage.removeItem(name);
    } catch {
      // It is too long to be stored, and stays in the field.
    }
  };
  return [draft.name === name ? draft.text : (sessionStorage.getItem(name) ?? ''), set];
}

/** Runs one piece of work at a time, so that a double click sends nothing twice. */
export function useBusy(): [boolean, (work: () => Promise<unknown>) => void] {
  const [isBusy, setBusy] = useState(false);
  const [lock] = useState({ isHeld: false });
  const run = (work: () => Promise<unknown>): void => {
    if (lock.isHeld) return;
    setBusy((lock.isHeld = true));
    void work().finally(() => setBusy((lock.isHeld = false)));
  };
  return [isBusy, run];
}
