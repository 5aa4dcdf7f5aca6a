import { once } from 'node:events';
import { connectHost, newUser, testEmulator, writeFiles } from '@jules-kit/e2e';
import { TOOLSETS } from '@jules-kit/mcp/internal';
import { describe, expect, it, vi } from 'vitest';

const CORE = [
  'jules_dispatch',
  'jules_monitor',
  'jules_interact',
  'jules_list_sources',
  'jules_list_sessions',
  'jules_approve_plan',
  'jules_send_message',
  'jules_cancel_session',
];
const LEGACY = [
  'jules_dispatch_task',
  'jules_dispatch_batch',
  'jules_get_session',
  'jules_list_activities',
  'jules_get_plan',
  'jules_status',
  'jules_wait_for_completion',
];
const LAND = ['jules_scan_conflicts', 'jules_get_diff', 'jules_land'];
const request = (id, method, params) =>
  `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`;

async function listTools(user, ...flags) {
  const { stdout, exitCode } = await user.run('jules-dispatch', ['mcp', ...flags], {
    input: request(1, 'tools/list'),
  });
  expect(exitCode).toBe(0);
  return JSON.parse(stdout).result.tools;
}
const namesOf = (tools) => tools.map(({ name }) => name);

describe('the tool list', () => {
  it('has the 15 tools from a bare pipe, with no key and a .env nearby', async () => {
    const user = newUser();
    writeFiles(user.cwd, { '.env': 'JULES_DEFAULT_BRANCH=main\n' });
    expect(namesOf(await listTools(user))).toEqual([...CORE, ...LEGACY]);
  });

  it('follows the toolsets and the planner key', async () => {
    expect(namesOf(await listTools(newUser(), '--toolsets', 'core'))).toEqual(CORE);
    expect(namesOf(await listTools(newUser(), '--toolsets', 'core,land'))).toEqual([
      ...CORE,
      ...LAND,
    ]);
    const withPlanner = [...CORE, 'jules_plan_tasks', 'jules_auto', ...LEGACY];
    expect(namesOf(await listTools(newUser({ OPENROUTER_API_KEY: 'planner-key' })))).toEqual(
      withPlanner,
    );
    expect(namesOf(await listTools(newUser(), '--llm-key', 'planner-key'))).toEqual(withPlanner);
    expect(await newUser().run('jules-dispatch', ['mcp', '--toolsets', 'cor'])).toMatchObject({
      exitCode: 3,
      stdout: '',
    });
  });

  it('has portable schemas and true annotations', async () => {
    const tools = await listTools(
      newUser({ LLM_API_KEY: 'planner-key' }),
      '--toolsets',
      'core,legacy,land,run',
    );
    expect(namesOf(tools)).toEqual(Object.values(TOOLSETS).flat());
    for (const { outputSchema } of tools)
      expect(Object.keys(outputSchema.properties.data.properties)).not.toEqual([]);
    for (const { inputSchema, description } of tools) {
      expect(Object.keys(inputSchema).sort().join()).toMatch(/^properties,(required,)?type$/);
      expect(JSON.stringify(inputSchema)).not.toMatch(
        /"(\$ref|\$defs|\$schema|additionalProperties|null)"|"type":\[/,
      );
      expect(
        Object.values(inputSchema.properties).filter(({ type, anyOf }) => !type && !anyOf),
      ).toEqual([]);
      expect(description.length).toBeLessThan(500);
    }
    const having = (test) => namesOf(tools.filter(({ annotations }) => test(annotations)));
    expect(having((hints) => hints.destructiveHint)).toEqual([
      'jules_cancel_session',
      'jules_land',
      'jules_run',
      'jules_retry',
      'jules_cancel_run',
    ]);
    expect(having((hints) => !hints.readOnlyHint && !hints.destructiveHint)).toEqual([
      'jules_dispatch',
      'jules_approve_plan',
      'jules_send_message',
      'jules_auto',
      'jules_dispatch_task',
      'jules_dispatch_batch',
    ]);
    expect(tools[1].inputSchema.properties.timeoutMs.default).toBe(45_000);
  });
});

describe('a failure', () => {
  it.each([
    [
      'no key',
      {},
      'jules_list_sources',
      {},
      { code: 'AUTH_MISSING', recovery_hint: expect.stringContaining('JULES_API_KEY') },
    ],
    [
      'a wrong key',
      { JULES_API_KEY: 'wrong-key' },
      'jules_list_sessions',
      {},
      { status: 401, recovery_hint: expect.stringContaining('API key') },
    ],
    [
      'an id as a number',
      null,
      'jules_cancel_session',
      { sessionId: 2 ** 63 },
      { message: expect.stringContaining('put it in quotes') },
    ],
    ['an unknown id', null, 'jules_interact', { sessionId: '404' }, { status: 404 }],
    [
      'a value out of range',
      null,
      'jules_dispatch',
      { tasks: 'title: a\nprompt: b', parallel: 51 },
      { message: expect.stringContaining('parallel') },
    ],
    ['no tasks', null, 'jules_dispatch', {}, { message: expect.stringContaining('tasks') }],
    [
      'a blank message',
      null,
      'jules_send_message',
      { sessionId: '1', text: ' ' },
      { code: 'VALIDATION' },
    ],
    [
      'a misspelt gate',
      null,
      'jules_dispatch_task',
      { title: 'a', prompt: 'b', requirePlanAproval: true },
      { recovery_hint: expect.stringContaining('requirePlanApproval') },
    ],
    [
      'a misspelt gate in a task',
      null,
      'jules_dispatch',
      { tasks: [{ title: 'a', prompt: 'b', requirePlanAproval: true }] },
      { code: 'VALIDATION' },
    ],
    [
      'a tool of another toolset',
      null,
      'jules_run',
      {},
      { recovery_hint: expect.stringContaining('--toolsets core,legacy,run') },
    ],
    [
      'a planner tool',
      null,
      'jules_auto',
      {},
      { recovery_hint: expect.stringContaining('--llm-key') },
    ],
    [
      'an unknown tool',
      null,
      'jules_moniter',
      {},
      { recovery_hint: 'Did you mean jules_monitor?' },
    ],
  ])(
    'for %s is an envelope with a hint, and writes nothing',
    async (_name, variables, tool, args, expected) => {
      const emulator = await testEmulator();
      const user = newUser(
        variables ? { JULES_BASE_URL: emulator.env.JULES_BASE_URL, ...variables } : emulator.env,
      );
      const { call } = await connectHost(user, 'jules-dispatch');
      expect(await call(tool, args)).toMatchObject({
        success: false,
        error: { message: expect.any(String), recovery_hint: expect.any(String), ...expected },
      });
      expect(emulator.log.list({ method: 'POST' })).toEqual([]);
    },
  );
});

describe('the server', () => {
  it('answers a piped call after its input has ended, and survives a line that is not JSON', async () => {
    const emulator = await testEmulator({ latencyMs: 50 });
    emulator.addSource('acme/shop');
    const input = `not json\n${request(7, 'tools/call', { name: 'jules_list_sources' })}`;
    const { stdout, exitCode } = await newUser(emulator.env).run(
      'jules-dispatch',
      ['mcp', '--verbose'],
      { input },
    );
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      id: 7,
      result: { structuredContent: { data: { sources: [{ name: 'sources/github/acme/shop' }] } } },
    });
  });

  it('reports progress in a wait, and stops polling when the call is cancelled', async () => {
    const emulator = await testEmulator();
    const [watched, other] = [1, 2].map(
      () => emulator.jules.addSession({ state: 'IN_PROGRESS' }).id,
    );
    const { call } = await connectHost(newUser(emulator.env), 'jules-dispatch');
    const cancel = new AbortController();
    const onprogress = vi.fn(() => cancel.abort());
    const waiting = { wait: true, intervalMs: 1000 };
    await expect(
      call(
        'jules_monitor',
        { ...waiting, sessionIds: [watched] },
        { signal: cancel.signal, onprogress },
      ),
    ).rejects.toThrow(/abort/i);
    expect(onprogress).toHaveBeenCalledWith(
      expect.objectContaining({ message: '1 of 1 still running' }),
    );

    const later = await call('jules_monitor', { ...waiting, sessionIds: [other], timeoutMs: 500 });
    expect(later.data.wait).toMatchObject({ timedOut: true, stillRunning: [other] });
    emulator.log.reset();
    await call('jules_monitor', { ...waiting, sessionIds: [other], timeoutMs: 2000 });
    expect(emulator.log.list({ path: new RegExp(watched) })).toEqual([]);
  });

  it('ends on SIGTERM in the middle of a wait', async () => {
    const emulator = await testEmulator();
    const { id } = emulator.jules.addSession({ state: 'IN_PROGRESS' });
    const { client, call } = await connectHost(newUser(emulator.env), 'jules-dispatch');
    const closed = new AbortController();
    client.onclose = () => closed.abort();
    const onprogress = () => process.kill(client.transport.pid, 'SIGTERM');
    const [reply] = await Promise.all([
      call('jules_monitor', { sessionIds: [id], wait: true, timeoutMs: 3_600_000 }, { onprogress }),
      once(closed.signal, 'abort'),
    ]);
    expect(reply.error.code).toBe('ABORTED');
  });
});
