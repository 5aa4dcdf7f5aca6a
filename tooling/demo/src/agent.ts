// Handles each turn of the demo's ACP agent, inside the session's sandbox.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { ScriptedTurn } from '@jules-kit/emulator';
import { BLOG_SCRIPTS } from './blog.js';
import type { Script } from './script.js';
import { REPAIR, SHOP_SCRIPTS } from './shop.js';

const SCRIPTS = Object.entries({ ...BLOG_SCRIPTS, ...SHOP_SCRIPTS });

/** For a task that was written on the page. */
const noteOf = (task: string): Script => ({
  edits: () => ({
    [`notes/${createHash('sha256').update(task).digest('hex').slice(0, 8)}.md`]: `${task.split('\n')[0]}\n`,
  }),
  plan: ['Write the prompt into a note'],
  summary: 'I am a script and have none for this task, so I wrote its prompt into a note.',
});

/** Goes through the server's gateway, as a real agent's requests do. */
async function askModel(content: string): Promise<void> {
  const reply = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
    body: JSON.stringify({ model: 'scripted', messages: [{ role: 'user', content }] }),
  });
  await reply.text();
}

export default async function handleTurn(turn: ScriptedTurn): Promise<void> {
  const { prompt, history, readOnly, say, run, write } = turn;
  const [task = prompt] = history;
  const script = prompt.startsWith('Pull request #')
    ? REPAIR
    : (SCRIPTS.find(([words]) => task.startsWith(words))?.[1] ?? noteOf(task));
  await askModel(prompt);
  if (readOnly) return say((script.plan ?? []).map((step, at) => `${at + 1}. ${step}`).join('\n'));
  if (script.question && history.length === 0) return say(script.question);

  const paths = (await run('git ls-files')).output.split('\n').filter(Boolean);
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'utf8')]));
  for (const [path, text] of Object.entries(script.edits(files))) {
    if (text !== files[path]) write(path, text);
  }
  return say(script.summary);
}
