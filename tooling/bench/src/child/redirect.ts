// Preloaded into other people's tools, which have no setting for their addresses.
import { Socket } from 'node:net';
import { setting } from './usage.js';

const REDIRECTS = Object.entries({
  'https://jules.googleapis.com/v1alpha': setting('JULES_BASE_URL'),
  'https://api.github.com': setting('GITHUB_API_URL'),
});
const ALLOWED = ['JULES_BASE_URL', 'LLM_BASE_URL'].map((name) => new URL(setting(name)).host);

function redirected(url: string): string {
  const [from = '', to = ''] = REDIRECTS.find(([prefix]) => url.startsWith(`${prefix}/`)) ?? [];
  return to + url.slice(from.length);
}

const send = globalThis.fetch;
globalThis.fetch = (input, init) =>
  typeof input === 'string' || input instanceof URL
    ? send(redirected(String(input)), init)
    : send(new Request(redirected(input.url), input), init);

// Every TCP and TLS client ends here, before any name is looked up.
Socket.prototype.connect = new Proxy(Reflect.get(Socket.prototype, 'connect'), {
  apply(connect, socket, args) {
    const [{ host, port }] = args.flat();
    if (ALLOWED.includes(`${host}:${port}`)) return Reflect.apply(connect, socket, args);
    throw new Error(`The benchmark refuses a connection to ${host}:${port}.`);
  },
});
