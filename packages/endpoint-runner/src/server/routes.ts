import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Clock, KitError, toFailure } from '@jules-kit/core/internal';
import { type Context, Hono } from 'hono';
import { FRAMES_TYPE } from '../protocol.js';
import { errorLines, failureLines } from '../run/log.js';
import { RUN_EXIT } from '../run/outcome.js';
import { type App, refuseWebPages, requireLogin } from './guards.js';
import type { Login } from './login.js';
import { framesFormat, LogReply, textFormat } from './replies.js';
import { readRunRequest } from './request.js';
import type { Runs, ServedRun } from './runs.js';

function describe({ id, state, exitCode, outcome, spool }: ServedRun): object {
  const url = `/runs/${id}`;
  return {
    id,
    state,
    url,
    outputUrl: `${url}/output`,
    outputBytes: spool.size,
    exitCode,
    ...outcome,
  };
}

function failureReply(error: unknown, c: Context): Response {
  const failure = toFailure(error);
  const text = failureLines(failure);
  if (failure.code === 'BUSY') return c.text(text, 503, { 'Retry-After': '10' });
  if (failure.code === 'NOT_FOUND') return c.text(text, 404);
  return c.text(text, 500, { 'X-Exit-Code': String(RUN_EXIT.setupFailed) });
}

export function createRoutes(runs: Runs, login: Login, clock: Clock): Hono<App> {
  const find = (id: string): ServedRun => {
    const run = runs.get(id);
    if (run) return run;
    throw new KitError('NOT_FOUND', 'There is no such run.', {
      suggestion: 'A finished run is kept for up to an hour, and only by the runner that ran it.',
    });
  };

  const app = new Hono<App>();
  app.get('/health', (c) => c.json({ status: 'ok' }));
  app.use(refuseWebPages, requireLogin(login, clock));

  app.post('/run', async (c) => {
    const reply = new LogReply(c.env.outgoing);
    const run = runs.start(await readRunRequest(c.env.incoming));
    if (/\brespond-async\b/i.test(c.req.header('prefer') ?? '')) {
      runs.keep(run);
      return c.json(describe(run), 202, {
        Location: `/runs/${run.id}`,
        'Preference-Applied': 'respond-async',
      });
    }
    reply.onClose(() => run.cancel('the caller disconnected'));
    if (['1', 'true'].includes(c.req.query('stream') ?? '')) {
      const format = c.req.header('accept')?.includes(FRAMES_TYPE) ? framesFormat() : textFormat();
      await reply.stream(run, format, clock);
    } else {
      await run.done;
      await reply.send(run, run.exitCode === 0 ? 200 : 500);
    }
    await runs.forget(run);
    return RESPONSE_ALREADY_SENT;
  });
  app.all('/run', (c) => c.text(errorLines('Use POST.'), 405, { Allow: 'POST' }));

  app.get('/runs/:id', (c) => c.json(describe(find(c.req.param('id')))));

  app.get('/runs/:id/output', async (c) => {
    const run = find(c.req.param('id'));
    const offset = c.req.query('offset') ?? '0';
    if (!/^\d+$/.test(offset) || Number(offset) > run.spool.size) {
      return c.text(errorLines(`offset must be a whole number from 0 to ${run.spool.size}.`), 400);
    }
    await new LogReply(c.env.outgoing).send(run, 200, Number(offset));
    return RESPONSE_ALREADY_SENT;
  });

  app.delete('/runs/:id', async (c) => {
    const run = find(c.req.param('id'));
    run.cancel('the caller asked for it');
    await run.done;
    return c.json(describe(run));
  });

  app.notFound((c) => c.text(errorLines('Not found. Commands go to POST /run.'), 404));
  return app.onError(failureReply);
}
