import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_PLAN, type Directive, parseDirectives } from '../directives.js';
import type { AgentTurn } from './turn.js';

type Name = Directive['name'];

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Lower ranks go first, and equal ones in the order in which they are written. */
const RANKS: Record<Name, number> = {
  plan: 0,
  ask: 1,
  elicit: 1,
  takes: 2,
  write: 2,
  delete: 2,
  run: 2,
  crash: 2,
  'no-change': 2,
  stall: 3,
  fail: 3,
  history: 4,
  say: 5,
};
const REPLACE_DEFAULT_EDIT: Name[] = ['write', 'delete', 'run', 'no-change', 'history'];
/** These are done again after a kill. Any other counts as done once it has begun. */
const REPEATED: Name[] = ['write', 'delete', 'run'];

function defaultEdit({ conversation, tools, prompt }: AgentTurn): Directive {
  const path = `jules/${conversation.id}.md`;
  return { name: 'write', path, content: `${tools.read(path) ?? ''}${prompt}\n` };
}

/** A prompt that resumes work may quote the earlier one, so known directives are not added again. */
function queueDirectives(turn: AgentTurn): void {
  const { conversation, prompt } = turn;
  const isResuming = conversation.pending.length > 0;
  const known = isResuming ? conversation.given : [];
  const added = parseDirectives(prompt).filter(
    (directive) => !known.some((other) => isDeepStrictEqual(directive, other)),
  );
  const has = (...names: Name[]): boolean => added.some(({ name }) => names.includes(name));
  if (!isResuming && !has(...REPLACE_DEFAULT_EDIT)) added.push(defaultEdit(turn));
  if (!isResuming && !has('say', 'history')) {
    added.push({ name: 'say', text: has('no-change') ? 'No change was needed.' : 'Done.' });
  }
  conversation.given = [...known, ...added];
  conversation.pending = [...conversation.pending, ...added].sort(
    (a, b) => RANKS[a.name] - RANKS[b.name],
  );
}

function proposePlan({ conversation, say, showPlan }: AgentTurn): void {
  const steps = conversation.pending.findLast((directive) => directive.name === 'plan')?.steps;
  if (steps) showPlan(steps);
  say((steps ?? DEFAULT_PLAN).map((step, index) => `${index + 1}. ${step}`).join('\n'));
}

/** Resolves to whether there is an answer, so that the turn can go on. */
async function ask(turn: AgentTurn, question: string, byForm: boolean): Promise<boolean> {
  const { store, cwd, history, say, elicit } = turn;
  // A client that cannot load a conversation starts a new one, with the task and the answer.
  const isNew = store.isFirstTime(`ask ${cwd} ${question}`);
  if (!isNew && history.length === 0) return true;
  if (!byForm || !elicit) {
    say(question);
    return false;
  }
  const answer = await elicit(question);
  if (answer !== undefined) say(`You answered: ${answer}`);
  return answer !== undefined;
}

/** Resolves to whether the turn goes on. */
async function perform(directive: Directive, turn: AgentTurn): Promise<boolean> {
  const { conversation, store, tools, signal, say } = turn;
  switch (directive.name) {
    case 'ask':
    case 'elicit':
      return ask(turn, directive.text, directive.name === 'elicit');
    case 'plan':
      turn.showPlan(directive.steps);
      break;
    case 'write':
      tools.write(directive.path, directive.content);
      break;
    case 'delete':
      tools.write(directive.path, null);
      break;
    case 'run':
      await tools.run(directive.text);
      break;
    case 'takes':
      await setTimeout(Math.min(directive.ms, LONGEST_TIMER_MS), undefined, { signal });
      break;
    case 'stall':
      await setTimeout(LONGEST_TIMER_MS, undefined, { signal });
      break;
    case 'crash':
      if (store.isFirstTime(`crash ${turn.cwd}`)) process.exit(1);
      break;
    case 'fail':
      conversation.pending = [];
      throw new Error(directive.text);
    case 'history':
      say(`Earlier prompts:\n${turn.history.join('\n')}`);
      break;
    case 'say':
      say(directive.text);
      break;
    case 'no-change':
      break;
  }
  return true;
}

/** Does what the directives in the prompt say, after any work that is left from the last. */
export async function followDirectives(turn: AgentTurn): Promise<void> {
  const { conversation, store } = turn;
  queueDirectives(turn);
  if (turn.readOnly) return proposePlan(turn);
  for (let next = conversation.pending[0]; next; next = conversation.pending[0]) {
    const rest = conversation.pending.slice(1);
    if (!REPEATED.includes(next.name)) conversation.pending = rest;
    store.save(conversation);
    if (!(await perform(next, turn))) return;
    conversation.pending = rest;
  }
}
