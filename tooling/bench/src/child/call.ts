// The measured process of a library: `call.js <library> <handler>`, with the input on stdin.
import { text } from 'node:stream/consumers';
import { PEER_CALLS } from './peer-calls.js';
import { reportUsage } from './usage.js';

const [library = '', name = ''] = process.argv.slice(2);
const input: unknown = JSON.parse(await text(process.stdin));
// A peer's process loads nothing of ours.
const handler = await (PEER_CALLS[library]?.[name]?.() ??
  import('./handlers.js').then(({ handlerOf }) => handlerOf(library, name)));

// Both sides load their HTTP client on first use, and loading is no part of a handler's time.
const send = library in PEER_CALLS ? fetch : (await import('@jules-kit/core')).httpFetch;
await (await send('data:,')).text();

const events: unknown[] = [];
const start = performance.now();
const result = await handler.execute(input, { onEvent: (event) => events.push(event) });
reportUsage(performance.now() - start);

process.stdout.write(JSON.stringify({ result, lastEvents: events.slice(-20) }));
process.exitCode = result.success ? 0 : 1;
