import {
  type Clock,
  codeForStatus,
  Handler,
  type HttpResponse,
  httpFetch,
  isKitError,
  KitError,
  messageOf,
  oneLine,
  readText,
  type Result,
  redact,
  serviceUrl,
  systemClock,
} from '@jules-kit/core/internal';
import type * as z from 'zod';
import { FRAMES_TYPE, type Frame, FrameSchema, HEARTBEAT_MS } from '../protocol.js';
import { RUN_EXIT, type RunOptions, type RunOutcome } from '../run/outcome.js';
import { type RemoteRun, RemoteRunSchema } from '../run/schema.js';
import { basicCredentials, type Login } from '../server/login.js';

export interface RemoteRunOptions {
  /** The runner's base URL: HTTPS, or HTTP on loopback. */
  url: string;
  login: Login;
  clock?: Clock;
}

const MAX_REPLY_BYTES = 1024 * 1024;
const MAX_SILENCE_MS = 8 * HEARTBEAT_MS;

const notARunner = (why: string): KitError =>
  new KitError('INVALID_RESPONSE', `The reply is not that of a jules-kit runner: ${why}.`, {
    suggestion: 'Give the URL that `jules endpoint serve` printed.',
  });

async function refusal(response: HttpResponse, { password }: Login): Promise<KitError> {
  const { status } = response;
  const body = response.body
    ? await readText(response.body, 'The reply', MAX_REPLY_BYTES).catch(() => '')
    : '';
  const said = oneLine(
    [...redact(body, [password]).matchAll(/^\[ERROR\] (.*)$/gm)].map(([, line]) => line).join(' '),
    600,
  );
  if (status === 401) {
    return new KitError('AUTH_FAILED', 'The runner refused the login.', {
      status,
      suggestion: "Set JULES_ENDPOINT_USER and JULES_ENDPOINT_PASSWORD to the runner's login.",
    });
  }
  if (response.headers.get('x-exit-code') === String(RUN_EXIT.setupFailed)) {
    return new KitError('VALIDATION', `The runner refused the request: ${said}`, { status });
  }
  if (status < 400) return notARunner(`it answered ${status} without a stream`);
  return new KitError(codeForStatus(status), `The runner answered ${status}. ${said}`.trim(), {
    status,
    recoverable: status > 500 || status === 429,
  });
}

async function* framesOf(body: AsyncIterable<string | Buffer>): AsyncGenerator<Frame> {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of body) {
    const lines = (
      rest + (typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }))
    ).split('\n');
    rest = lines.pop() ?? '';
    if (rest.length > MAX_REPLY_BYTES) throw notARunner('a line is too long');
    for (const line of lines) {
      let frame: Frame;
      try {
        frame = FrameSchema.parse(JSON.parse(line));
      } catch {
        throw notARunner('a line is not a frame');
      }
      yield frame;
    }
  }
}

/** Runs a command on a remote runner. It gives what `RunCommandHandler` gives, and never retries. */
export class RemoteRunHandler extends Handler<typeof RemoteRunSchema, RunOutcome> {
  protected readonly schema = RemoteRunSchema;
  private readonly url: string;
  private readonly clock: Clock;

  constructor(private readonly options: RemoteRunOptions) {
    super();
    this.url = serviceUrl(options.url, "The runner's URL").replace(/\/run$/, '');
    this.clock = options.clock ?? systemClock;
  }

  override execute(
    input: z.input<typeof RemoteRunSchema>,
    options: RunOptions = {},
  ): Promise<Result<RunOutcome>> {
    return super.execute(input, options);
  }

  protected async run(input: RemoteRun, { signal, onOutput }: RunOptions): Promise<RunOutcome> {
    signal?.throwIfAborted();
    const connection = new AbortController();
    const hangUp = (): void => connection.abort();
    signal?.addEventListener('abort', hangUp);
    // Unset while the caller is busy with a chunk, because that silence is ours.
    let waitingSince: number | undefined = this.clock.now();
    const watch = async (): Promise<void> => {
      while (waitingSince === undefined || this.clock.now() - waitingSince < MAX_SILENCE_MS) {
        await this.clock.sleep(HEARTBEAT_MS, connection.signal);
      }
    };
    watch().then(hangUp, () => {});
    try {
      for await (const { output, outcome, error } of framesOf(
        await this.request(input, connection.signal),
      )) {
        waitingSince = undefined;
        if (output) await onOutput?.(Buffer.from(output, 'base64'));
        if (outcome) return outcome;
        if (error) throw new KitError('RUN_CANCELLED', oneLine(error), { recoverable: true });
        waitingSince = this.clock.now();
      }
      throw new Error('the reply ended before the run did');
    } catch (error) {
      signal?.throwIfAborted();
      if (isKitError(error) || waitingSince === undefined) throw error;
      const why = connection.signal.aborted
        ? `it was silent for ${MAX_SILENCE_MS / 1000} s`
        : messageOf(error);
      throw new KitError('NETWORK_ERROR', `No result from the runner at ${this.url}: ${why}.`, {
        recoverable: true,
        suggestion: 'Check that the runner and its tunnel are up, then run the command again.',
      });
    } finally {
      signal?.removeEventListener('abort', hangUp);
      hangUp();
    }
  }

  private async request(
    { command, ...fields }: RemoteRun,
    signal: AbortSignal,
  ): Promise<AsyncIterable<string | Buffer>> {
    const response = await httpFetch(`${this.url}/run?stream=1`, {
      method: 'POST',
      headers: {
        authorization: `Basic ${basicCredentials(this.options.login).toString('base64')}`,
        accept: FRAMES_TYPE,
        'content-type': 'application/json',
      },
      body: JSON.stringify({ ...fields, test_cmd: command }),
      // A proxy that compresses holds output back.
      compress: false,
      signal,
    });
    // Hanging up fails the body, whether or not it is still being read.
    response.body?.on('error', () => {});
    const isStream = response.ok && response.headers.get('content-type')?.startsWith(FRAMES_TYPE);
    if (isStream && response.body) return response.body;
    throw await refusal(response, this.options.login);
  }
}
