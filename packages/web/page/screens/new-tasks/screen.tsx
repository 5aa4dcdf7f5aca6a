import type { Result } from '@jules-kit/core';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useLocation } from 'wouter-preact';
import type { NewRunPreview } from '../../../src/actions/new-run.js';
import type { Actions } from '../../../src/http/methods.js';
import { runAction, connection } from '../../api.js';
import { count, paths } from '../../format.js';
import { useBusy, useDraft } from '../../hooks.js';
import { FailureNotice, Heading } from '../../parts/basics.js';
import { showResult } from '../../parts/toasts.js';
import { useStore } from '../../store.js';
import { useRead } from '../../use-read.js';
import { Preview } from './preview.js';

type Input = Actions['start']['input'];

const DEBOUNCE_MS = 400;
const FORMATS = { auto: 'Detect', prompt: 'One prompt', markdown: 'Checklist', yaml: 'YAML' };
const EXAMPLE =
  'Describe one task, or paste a checklist:\n\n- [ ] Add discounts\n- [ ] Refuse items that are out of stock';

export function NewTasksScreen(): VNode {
  const [, navigate] = useLocation();
  const { data: repositories } = useRead('repositories', {});
  const [typedSource, setSource] = useDraft('source');
  const [branch, setBranch] = useDraft('branch');
  const [text, setText] = useDraft('tasks');
  const [test, setTest] = useDraft('test');
  const [format, setFormat] = useState<Input['format']>('auto');
  // Never remembered, so that each run that merges is a choice.
  const [merge, setMerge] = useState(false);
  const [approvePlans, setApprovePlans] = useState(false);
  const [previewed, setPreviewed] = useState<{ of: string; result: Result<NewRunPreview> }>();
  const [isBusy, run] = useBusy();
  const isUp = useStore(connection) === 'up';
  const [isSourceEdited, setSourceEdited] = useState(false);
  const { preferred, names = [] } = repositories ?? {};
  const defaultSource = preferred ?? (names.length === 1 ? names[0] : undefined);
  const source = isSourceEdited ? typedSource : typedSource || (defaultSource ?? '');

  const input = { source, branch, text, test, format, merge, approvePlans };
  const inputKey = JSON.stringify(input);
  useEffect(() => {
    if (!text.trim()) return setPreviewed(undefined);
    const stop = new AbortController();
    const timer = setTimeout(() => {
      void runAction('preview', input, stop.signal).then(
        (result) => stop.signal.aborted || setPreviewed({ of: inputKey, result }),
      );
    }, DEBOUNCE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [inputKey, isUp]);

  const result = previewed?.result;
  const preview = result?.success ? result.data : undefined;
  const canStart = previewed?.of === inputKey && preview?.plan !== undefined && !isBusy;
  const start = (event: Event): void => {
    event.preventDefault();
    if (!canStart) return;
    run(async () => {
      const started = await runAction('start', input);
      showResult(
        started,
        started.success && !started.data.started
          ? 'These tasks are running already, with the settings that they had.'
          : 'Started the run.',
      );
      if (!started.success) return;
      setText('');
      navigate(paths.run(started.data.runId));
    });
  };
  return (
    <>
      <Heading title="New tasks" />
      <form class="new-tasks" onSubmit={start}>
        <div class="stack">
          <div class="pair">
            <label class="field">
              Repository
              <input
                list="repositories"
                placeholder="owner/repo"
                spellcheck={false}
                value={source}
                onInput={({ currentTarget }) => {
                  setSourceEdited(true);
                  setSource(currentTarget.value);
                }}
              />
            </label>
            <datalist id="repositories">
              {names.map((name) => (
                <option key={name} value={name} />
              ))}
            </datalist>
            <label class="field">
              Branch
              <input
                placeholder="Default"
                spellcheck={false}
                value={branch}
                onInput={({ currentTarget }) => setBranch(currentTarget.value)}
              />
            </label>
          </div>
          <label class="field">
            Prompt or checklist
            <textarea
              rows={11}
              placeholder={EXAMPLE}
              value={text}
              onInput={({ currentTarget }) => setText(currentTarget.value)}
            />
          </label>
          <div class="pair">
            <label class="field">
              Test command
              <input
                placeholder="That of jules-kit.yaml"
                spellcheck={false}
                value={test}
                onInput={({ currentTarget }) => setTest(currentTarget.value)}
              />
            </label>
            <label class="field">
              Read the text as
              <select
                value={format}
                onChange={({ currentTarget }) => setFormat(currentTarget.value as Input['format'])}
              >
                {Object.entries(FORMATS).map(([value, label]) => (
                  <option key={value} value={value}>
                    {label}
                  </option>
                ))}
              </select>
            </label>
          </div>
          <label class="choice">
            <input
              type="checkbox"
              checked={approvePlans}
              onChange={() => setApprovePlans(!approvePlans)}
            />
            <span>
              Show me each plan first
              <span class="muted">An agent changes nothing until you approve.</span>
            </span>
          </label>
          <label class="choice">
            <input type="checkbox" checked={merge} onChange={() => setMerge(!merge)} />
            <span>
              Merge what passes
              <span class="muted">
                Without this, pull requests are opened and tested, and stay open.
              </span>
            </span>
          </label>
        </div>
        <div class="stack">
          <section class="card" aria-label="Preview">
            <h2 class="group">
              Preview {preview && <span class="muted">{count(preview.tasks.length, 'task')}</span>}
            </h2>
            {!result && (
              <p class="item muted">
                {text.trim()
                  ? 'Reading…'
                  : 'The tasks show up here as you type. Nothing starts until you say so.'}
              </p>
            )}
            {result?.success === false && (
              <div class="padded">
                <FailureNotice error={result.error} />
              </div>
            )}
            {preview && <Preview preview={preview} />}
          </section>
          <div class="buttons end">
            <button type="submit" class="primary" disabled={!canStart}>
              {isBusy
                ? 'Starting…'
                : `Start ${preview ? count(preview.tasks.length, 'task') : 'the run'}${merge ? ' and merge' : ''}`}
            </button>
          </div>
        </div>
      </form>
    </>
  );
}
