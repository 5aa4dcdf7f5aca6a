// The demo's --notify command. It stands in for a person who reads a plan and approves it.
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import type { PersonRequest } from '@jules-kit/land';
import { JULES_DISPATCH } from './paths.js';

const { kind, sessionId, task, steps = [] } = (await json(process.stdin)) as PersonRequest;
if (kind === 'plan') {
  execFileSync(process.execPath, [JULES_DISPATCH, 'approve', sessionId]);
  appendFileSync(
    'approved.txt',
    `"${task.title}" (${steps.map(({ title }) => title).join('; ')})\n`,
  );
}
