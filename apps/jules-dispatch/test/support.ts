import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { newUser, type RunOptions, testEmulator, writeFiles } from '@jules-kit/e2e';
import type { EmulatorOptions } from '@jules-kit/emulator';
import { onTestFinished } from 'vitest';

export const CREATE = { method: 'POST', path: '/sessions' };

export const yamlOf = (count: number) =>
  Array.from({ length: count }, (_, n) => `title: Task ${n}\nprompt: Do ${n}\n`).join('---\n');

export const jsonLines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** A user in a project with these files, whose sessions run until the test ends them. */
export async function project(files: Record<string, string> = {}, options: EmulatorOptions = {}) {
  const emulator = await testEmulator({ workMs: Infinity, ...options });
  if (!options.repositories) emulator.addSource('acme/shop', { branches: ['main', 'develop'] });
  const user = newUser({ ...emulator.env, JULES_DEFAULT_SOURCE: 'acme/shop' });
  writeFiles(user.cwd, files);
  const run = (args: string[], runOptions?: RunOptions) =>
    user.run('jules-dispatch', args, runOptions);
  return {
    emulator,
    user,
    run,
    runJson: async (args: string[], runOptions?: RunOptions) => {
      const { exitCode, stdout } = await run([...args, '--json'], runOptions);
      return { exitCode, ...JSON.parse(stdout) };
    },
    bodies: () => emulator.log.list(CREATE).map(({ body }) => body),
    prompts: () =>
      emulator.jules
        .sessions()
        .map(({ prompt }) => prompt)
        .sort(),
  };
}

type Reply = string | { status: number; body: unknown } | undefined;

/** An OpenAI-compatible server. A string is the model's answer; undefined is no reply at all. */
export async function modelServer(answer: (body, count: number) => Reply) {
  const requests = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const reply = answer(
        body,
        requests.push({ url: request.url, headers: request.headers, body }),
      );
      if (reply === undefined) return;
      const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
      const { status, body: sent } =
        typeof reply === 'string'
          ? { status: 200, body: { choices: [{ message: { content: reply } }], usage } }
          : reply;
      response.writeHead(status).end(JSON.stringify(sent));
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}
