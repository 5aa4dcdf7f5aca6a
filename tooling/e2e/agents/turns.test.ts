import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_NAMES } from '@jules-kit/agents/internal';
import {
  MADE_UP_MODEL_KEY,
  newTestSession,
  prepareRealAgent,
  REPLY_TOKENS,
  startRefusingProxy,
  startScriptedModel,
  tempFolder,
} from '@jules-kit/e2e';
import { openSandbox } from '@jules-kit/sandbox';
import { describe, expect, it, onTestFinished } from 'vitest';

async function setUp(name, settings = {}) {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const proxy = await startRefusingProxy();
  const sandbox = await openSandbox({ PATH: process.env.PATH, HOME: tempFolder(), ...proxy.env });
  const processes: { kill(): void }[] = [];
  const start = async (request) => {
    const child = await sandbox.start(request);
    processes.push(child);
    return child;
  };
  const agent = await prepareRealAgent(name, model.url, settings);
  const { folders, turn } = newTestSession({ agent, sandbox: { ...sandbox, start } });
  execFileSync('git', ['init', '--quiet'], { cwd: folders.checkout });
  const inCheckout = (path) => join(folders.checkout, path);
  return { model, proxy, folders, turn, inCheckout, kill: () => processes.at(-1)?.kill() };
}

const ofType = ({ events }, type) => events.filter((event) => event.type === type);
const lastConversation = (model) =>
  model.calls.findLast(({ body }) => body.includes('"tools"') && !body.includes('json_schema"'))
    .body;

describe.each(AGENT_NAMES)('%s', (name) => {
  it('edits and runs commands, then goes on in the same conversation', async () => {
    const { model, proxy, folders, turn, inCheckout } = await setUp(name);
    model.script({
      when: 'Add a greeting',
      steps: [
        { write: inCheckout('hello.txt'), content: 'Hello\n' },
        { run: 'cat hello.txt; exit 3' },
      ],
      say: 'I added the greeting.',
    });
    const first = await turn('Add a greeting');

    expect(first.outcome).toEqual({ type: 'done', text: 'I added the greeting.' });
    expect(ofType(first, 'message')).toEqual([]);
    expect(ofType(first, 'edit')).toEqual([{ type: 'edit', paths: ['hello.txt'] }]);
    expect(ofType(first, 'command')).toEqual([
      {
        type: 'command',
        command: 'cat hello.txt; exit 3',
        output: expect.stringContaining('Hello'),
        // Gemini tells the exit code only to its model.
        ...(name !== 'gemini' && { exitCode: 3 }),
      },
    ]);
    expect(first.usage.requests).toBeGreaterThanOrEqual(3);
    expect(first.usage).toMatchObject({
      inputTokens: first.usage.requests * REPLY_TOKENS.input,
      outputTokens: first.usage.requests * REPLY_TOKENS.output,
    });

    model.script({ when: 'Now shout', steps: [{ run: 'echo HEY >> hello.txt' }], say: 'Shouted.' });
    const second = await turn('Now shout', {
      conversationId: first.conversationId,
      recap: 'A recap',
      earlierCostUsd: first.usage.costUsd,
    });

    expect(second.outcome).toEqual({ type: 'done', text: 'Shouted.' });
    expect(second.conversationId).toBe(first.conversationId);
    expect([...ofType(second, 'edit'), ...ofType(second, 'message')]).toEqual([]);
    expect(ofType(second, 'command')).toHaveLength(1);
    expect(lastConversation(model)).toContain('I added the greeting.');
    expect(lastConversation(model)).not.toContain('A recap');
    // Only Claude Code knows a price for its model here.
    const costOfRequest = ({ usage }) => (usage.costUsd ?? 0) / usage.requests;
    expect(costOfRequest(second) > 0).toBe(name === 'claude');
    expect(costOfRequest(second)).toBeCloseTo(costOfRequest(first), 8);
    expect(readFileSync(inCheckout('hello.txt'), 'utf8')).toBe('Hello\nHEY\n');
    expect(readdirSync(folders.checkout).sort()).toEqual(['.git', 'hello.txt']);
    // OpenCode asks npm for its plug-in package, and does without it.
    expect(proxy.asked.filter((host) => name !== 'opencode' || !host.includes('npm'))).toEqual([]);
  });

  it('cannot write while it plans, and works after the approval', async () => {
    const { model, folders, turn, inCheckout } = await setUp(name);
    model.script({
      when: 'Add a file',
      steps: [{ run: 'echo early > a.txt' }, { write: inCheckout('b.txt'), content: 'early\n' }],
      say: '1. Write the file\n2. Check it',
    });
    const plan = await turn('Add a file', { mode: 'plan' });

    expect(plan.outcome).toMatchObject({
      type: 'plan',
      steps: [{ title: 'Write the file' }, { title: 'Check it' }],
    });
    expect(ofType(plan, 'edit')).toEqual([]);
    expect(readdirSync(folders.checkout)).toEqual(['.git']);

    const steps = [{ write: inCheckout('c.txt'), content: 'approved\n' }];
    model.script({ when: 'Go ahead now', steps, say: 'Done.' });
    const work = await turn('Go ahead now', { conversationId: plan.conversationId });

    expect(work.outcome).toEqual({ type: 'done', text: 'Done.' });
    expect(readFileSync(inCheckout('c.txt'), 'utf8')).toBe('approved\n');
  });

  it('goes on after it is killed in the middle of a turn', async () => {
    const { model, turn, inCheckout, kill } = await setUp(name);
    // Agents save a conversation a moment after each step.
    const steps = [{ run: 'touch one; sleep 1' }, { hang: kill }, { run: 'touch two' }];
    model.script({ when: 'Make two files', steps, say: 'Both are there.' });
    const killed = await turn('Make two files');

    expect(killed.outcome.type).toBe('crashed');
    expect(existsSync(inCheckout('two'))).toBe(false);

    const resumed = await turn('Carry on', { conversationId: killed.conversationId });

    expect(resumed.outcome).toEqual({ type: 'done', text: 'Both are there.' });
    expect(resumed.conversationId).toBe(killed.conversationId);
    expect(existsSync(inCheckout('two'))).toBe(true);
  });

  it('fails on a refused key, with the cause and no retries', async () => {
    const { model, turn } = await setUp(name);
    model.fail({ status: 401, body: { error: { message: `Wrong key ${MADE_UP_MODEL_KEY}` } } });
    const { outcome } = await turn('Anything');

    expect(outcome).toEqual({
      type: 'failed',
      blame: 'key',
      reason: expect.stringMatching(/refused the key \(401 Wrong key \[REDACTED\]\).*_API_KEY/),
    });
    // The conversation, and perhaps a title.
    expect(model.calls.length).toBeLessThanOrEqual(2);
  });

  it('is unavailable under a lasting rate limit, and waits out a short one', async () => {
    const { model, turn } = await setUp(name);
    let lasting = true;
    model.fail({ status: 429, headers: { 'retry-after': '1' }, only: () => lasting });
    model.script({ when: 'Be patient', say: 'Through.' });
    const limited = await turn('Be patient');

    expect(limited.outcome).toMatchObject({ type: 'unavailable', rateLimited: true });

    lasting = false;
    model.fail({ status: 429, headers: { 'retry-after': '1' }, times: 2 });
    const again = await turn('Be patient', { conversationId: limited.conversationId });

    expect(again.outcome).toEqual({ type: 'done', text: 'Through.' });
    expect(again.events).toContainEqual({ type: 'rate_limited', retryAfterMs: 1000 });
  });

  it('has the real key nowhere in its sandbox, and survives failed side requests', async () => {
    const { model, folders, turn } = await setUp(name);
    const dump = 'env > dump; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline >> dump; true';
    model.script({ when: 'Look around', steps: [{ run: dump }], say: 'Looked.' });
    model.fail({
      status: 404,
      body: { error: { message: `No such model for ${MADE_UP_MODEL_KEY}` } },
      only: ({ body }) => !body.includes('"tools"') || body.includes('"type":"json_schema"'),
    });
    const { outcome } = await turn('Look around');

    expect(outcome).toEqual({ type: 'done', text: 'Looked.' });
    const everything = Object.values(folders)
      .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
    expect(everything.some((text) => text.includes('jules-placeholder-'))).toBe(true);
    expect(everything.some((text) => text.includes(MADE_UP_MODEL_KEY))).toBe(false);
    for (const { headers } of model.calls) {
      expect(JSON.stringify(headers)).toContain(MADE_UP_MODEL_KEY);
      expect(JSON.stringify(headers)).not.toContain('jules-placeholder-');
    }
  });
});

describe('what only some agents do', () => {
  const PLAN = '# Plan\n\n1. Read it\n2. Change it';
  // Claude Code tells its model which file the plan belongs in.
  const writePlanFile = (body) => ({
    write: /\/[\w/.-]+\/plans\/[\w-]+\.md/.exec(body)?.[0] ?? '',
    content: PLAN,
  });
  const OPTIONS = [
    { label: 'Red', description: 'Warm' },
    { label: 'Blue', description: 'Cool' },
  ];
  const QUESTION = { question: 'Which colour?', header: 'Colour', options: OPTIONS };

  it.each([
    ['claude', { steps: [writePlanFile, { tool: 'ExitPlanMode', input: {} }], say: 'Too far.' }],
    ['codex', { say: `<proposed_plan>\n${PLAN}\n</proposed_plan>` }],
  ])('%s proposes a plan in its own way', async (name, script) => {
    const { model, turn, inCheckout } = await setUp(name);
    model.script({ when: 'Plan this', ...script });
    const { outcome, conversationId } = await turn('Plan this', { mode: 'plan' });

    const steps = [{ title: 'Read it' }, { title: 'Change it' }];
    expect(outcome).toEqual({ type: 'plan', text: PLAN, steps });

    model.script({ when: 'Go ahead now', steps: [{ run: 'touch done' }], say: 'Done.' });
    expect((await turn('Go ahead now', { conversationId })).outcome.type).toBe('done');
    expect(lastConversation(model)).toContain('Change it');
    expect(existsSync(inCheckout('done'))).toBe(true);
  });

  it.each([
    ['claude', 'work', 'AskUserQuestion', { ...QUESTION, multiSelect: false }],
    ['codex', 'plan', 'request_user_input', { ...QUESTION, id: 'colour' }],
  ] as const)('%s asks a question with choices', async (name, mode, tool, question) => {
    const { model, turn } = await setUp(name);
    const steps = [{ tool, input: { questions: [question] } }];
    model.script({ when: 'Paint it', steps, say: 'Too far.' });
    const { outcome, conversationId } = await turn('Paint it', { mode });

    expect(outcome).toEqual({
      type: 'question',
      text: expect.stringMatching(/Which colour\?[^]*- Red: Warm\n- Blue: Cool/),
    });

    model.script({ when: 'Blue, please', say: 'Blue it is.' });
    const answered = await turn('Blue, please', { conversationId });
    expect(answered.outcome).toEqual({ type: 'done', text: 'Blue it is.' });
    expect(lastConversation(model)).toContain('Which colour?');
  });

  it.each([
    ['anthropic', '/v1/messages'],
    ['gemini', ':streamGenerateContent'],
  ])('opencode speaks the %s API too', async (provider, path) => {
    const { model, turn } = await setUp('opencode', { provider });
    model.script({ when: 'Say hello', say: 'Hello.' });

    expect((await turn('Say hello')).outcome).toEqual({ type: 'done', text: 'Hello.' });
    expect(model.calls.at(-1)?.path).toContain(path);
  });

  it.each(['claude', 'codex', 'gemini'])('%s works with its default model', async (name) => {
    const { model, turn } = await setUp(name, { model: undefined });
    model.script({ when: 'Say hello', say: 'Hello.' });

    expect((await turn('Say hello')).outcome).toEqual({ type: 'done', text: 'Hello.' });
  });
});
