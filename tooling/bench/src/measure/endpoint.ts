import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { execa } from 'execa';
import { type Person, RUNNER_PASSWORD, SANDBOX_FLAGS, TIME_LIMIT_MS } from './person.js';
import { nodeArguments, ours } from './programs.js';
import type { Outcome } from './spawn.js';

export async function startRunner(
  person: Person,
  probed = false,
): Promise<{ url: string; stop: () => Promise<void> }> {
  const flags = [
    '--port',
    '0',
    '--json',
    '--allow-repo',
    `${person.env.GITHUB_SERVER_URL}`,
    ...SANDBOX_FLAGS,
  ];
  const args = [...nodeArguments(ours('jules'), probed), 'endpoint', 'serve', ...flags];
  const server = execa(process.execPath, args, { ...person.spawning, reject: false });
  const ended = server.then(({ stderr }) =>
    Promise.reject(new Error(`The runner ended: ${stderr}`)),
  );
  const [line] = await Promise.race([once(server.stdout, 'data'), ended]);
  return {
    url: JSON.parse(String(line)).url,
    stop: async () => {
      server.kill();
      await server;
    },
  };
}

/** Posts a run as curl would. Only the end of the reply is kept. */
export async function postRun(
  url: string,
  { command, ...target }: Record<string, unknown>,
): Promise<Outcome> {
  const start = performance.now();
  const posting = request(`${url}/run`, {
    method: 'POST',
    auth: `jules:${RUNNER_PASSWORD}`,
    headers: { 'content-type': 'application/json' },
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  }).end(JSON.stringify({ ...target, test_cmd: command }));
  const response: IncomingMessage = (await once(posting, 'response'))[0];
  let size = 0;
  let last: Buffer[] = [];
  for await (const chunk of response) {
    size += chunk.length;
    last = [...last.slice(-3), chunk];
  }
  const output = `HTTP ${response.statusCode}, ${size} bytes\n${last.join('')}`;
  return { ms: performance.now() - start, exitCode: Number(response.statusCode !== 200), output };
}
