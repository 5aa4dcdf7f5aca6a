import { unwrap } from '@jules-kit/core';
import { RunNameSchema, WhyHandler, WhyInputSchema } from '@jules-kit/dispatch/internal';
import { SessionInputSchema } from '@jules-kit/jules-client/internal';
import { ApproveInputSchema } from '@jules-kit/land/internal';
import * as z from 'zod';
import { NeedsActionSchema, applyToNeeds } from '../actions/needs.js';
import { NewRunSchema, previewRun, repositories, startRun } from '../actions/new-run.js';
import { continueRun, resumeRun, stopRun } from '../actions/runs.js';
import { applyToSession, SessionActionSchema } from '../actions/sessions.js';
import { conflicts, ScanSchema, scan } from '../views/conflicts.js';
import { LogInputSchema, logPage } from '../views/log.js';
import { overview } from '../views/overview.js';
import { pullPreview } from '../views/pull.js';
import { runView } from '../views/run.js';
import { ActivitiesInputSchema, activities, patch, prompt, sessionView } from '../views/session.js';
import { trainView } from '../views/train.js';
import { method } from './method.js';

const Nothing = z.strictObject({});
const RunSchema = z.strictObject({ run: RunNameSchema });

/** These change nothing. */
export const READS = {
  overview: method(Nothing, overview),
  run: method(RunSchema, (state, { run }) => runView(state, run)),
  why: method(WhyInputSchema, async ({ ledger }, input) =>
    unwrap(await new WhyHandler(ledger).execute(input)),
  ),
  train: method(RunSchema, (state, { run }) => trainView(state, run)),
  conflicts: method(RunSchema, (state, { run }) => conflicts(state, run)),
  scan: method(ScanSchema, scan),
  log: method(LogInputSchema, logPage),
  pull: method(ApproveInputSchema.omit({ head: true }), pullPreview),
  sessions: method(Nothing, ({ sessions }) => ({
    sessions: sessions.newest(),
    isLoaded: sessions.isLoaded,
  })),
  session: method(SessionInputSchema, sessionView),
  activities: method(ActivitiesInputSchema, activities),
  prompt: method(SessionInputSchema, prompt),
  patch: method(SessionInputSchema, patch),
  repositories: method(Nothing, repositories),
};

export const ACTIONS = {
  needs: method(NeedsActionSchema, applyToNeeds),
  session: method(SessionActionSchema, applyToSession),
  stop: method(RunSchema, (state, { run }) => stopRun(state, run)),
  resume: method(RunSchema, (state, { run }) => resumeRun(state, run)),
  merge: method(RunSchema, (state, { run }) => continueRun(state, run, { merge: true })),
  // It changes nothing, but its input is too long for an address.
  preview: method(NewRunSchema, previewRun),
  start: method(NewRunSchema, startRun),
};

type Calls<Methods extends typeof READS | typeof ACTIONS> = {
  [Name in keyof Methods]: Methods[Name] extends {
    input: infer Schema;
    run(...args: never): infer Data;
  }
    ? { input: z.input<Schema>; data: Awaited<Data> }
    : never;
};

/** For the page, which imports only types from here. */
export type Reads = Calls<typeof READS>;
export type Actions = Calls<typeof ACTIONS>;
