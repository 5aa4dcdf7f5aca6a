import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import {
  type Clock,
  type Environment,
  invalid,
  KitError,
  oneLine,
  redact,
  systemClock,
  systemCodeOf,
} from '@jules-kit/core/internal';

export interface Tunnel {
  url: string;
  /** Resolves, with the reason, when `cloudflared` has gone. */
  ended: Promise<KitError>;
  close(): Promise<void>;
}

export interface TunnelOptions {
  env: Environment;
  signal?: AbortSignal;
  clock?: Clock;
}

const START_MS = 60_000;
// Errors name api.trycloudflare.com, which is not the tunnel.
const PUBLIC_URL = /https:\/\/(?!api\.)[a-z0-9-]+\.trycloudflare\.com(?![\w.-])/;
const NEEDED_VARIABLE = /^(?:PATH|HOME|USERPROFILE|SystemRoot|TUNNEL_\w+|SSL_CERT_\w+|\w+_PROXY)$/i;

/** Starts the user's `cloudflared` as a quick tunnel to `localUrl`. */
export async function openTunnel(localUrl: string, options: TunnelOptions): Promise<Tunnel> {
  const { signal, clock = systemClock } = options;
  const env = Object.fromEntries(
    Object.entries(options.env).filter(([name]) => NEEDED_VARIABLE.test(name)),
  );
  const child = spawn('cloudflared', ['tunnel', '--no-autoupdate', '--url', localUrl], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  let lastLine = '';
  const announced = new Promise<string>((resolve) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => {
        lastLine = line.trim() || lastLine;
        const [url] = PUBLIC_URL.exec(line) ?? [];
        if (url) resolve(url);
      });
    }
  });
  const failure = (what: string): KitError =>
    new KitError('TUNNEL_FAILED', `cloudflared ${what}. ${oneLine(redact(lastLine))}`.trim(), {
      recoverable: true,
      suggestion: `Run \`cloudflared tunnel --url ${localUrl}\` yourself to see why.`,
    });
  const ended = new Promise<KitError>((resolve) => {
    child.on('close', () => resolve(failure('stopped')));
    child.on('error', (error) =>
      resolve(
        systemCodeOf(error) === 'ENOENT'
          ? invalid(
              'cloudflared is not on PATH.',
              'Install it, or leave out --tunnel and use a proxy of your own.',
            )
          : failure(`did not start: ${error.message}`),
      ),
    );
  });
  const close = async (): Promise<void> => {
    // After SIGTERM it would wait half a minute for requests that have already been answered.
    if (child.pid !== undefined) child.kill('SIGKILL');
    child.stdout.destroy();
    child.stderr.destroy();
    await ended;
  };

  const waiting = new AbortController();
  try {
    const either = signal ? AbortSignal.any([signal, waiting.signal]) : waiting.signal;
    const late = clock
      .sleep(START_MS, either)
      .then(() => failure(`gave no URL in ${START_MS / 1000} s`));
    const url = await Promise.race([announced, ended, late]);
    if (typeof url !== 'string') throw url;
    return { url, ended, close };
  } catch (error) {
    await close();
    throw error;
  } finally {
    waiting.abort();
  }
}
