import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { tempFolder } from '@jules-kit/e2e';
import { generate } from 'selfsigned';
import { expect, it } from 'vitest';
import { jobOf } from './jobs.js';
import { expectClearFailure, expectRightResult } from './outcome.js';
import { listen, newWorld, start } from './world.js';

const LOGIN = 'me:proxy-password';
const certificate = await generate([{ name: 'commonName', value: 'localhost' }], {
  algorithm: 'sha256',
  extensions: [
    { name: 'basicConstraints', cA: true },
    {
      name: 'subjectAltName',
      altNames: [
        { type: 2, value: 'localhost' },
        { type: 7, ip: '127.0.0.1' },
      ],
    },
  ],
});

function joinTo(port, socket) {
  const onward = connect(port, '127.0.0.1');
  pipeline(socket, onward, socket, () => onward.destroy());
  return onward;
}

/**
 * The emulator behind one TLS front for each service, and a proxy that leads only to those.
 * `routes` says how each service was reached.
 */
async function behindProxy(job) {
  const world = await newWorld(job);
  const routes = { jules: new Set(), github: new Set(), git: new Set() };
  const tunnels = new Set();
  const ports = {};
  for (const service of Object.keys(routes)) {
    const front = createTlsServer(
      { key: certificate.private, cert: certificate.cert },
      (socket) => {
        routes[service].add(tunnels.has(socket.remotePort) ? 'proxy' : 'direct');
        joinTo(Number(new URL(world.emulator.url).port), socket);
      },
    );
    ports[service] = await listen(front);
  }
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    socket.on('error', () => {});
    const port = Number(url.split(':')[1]);
    if (headers['proxy-authorization'] !== `Basic ${btoa(LOGIN)}`) {
      socket.end(
        'HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm="proxy"\r\nConnection: close\r\nContent-Length: 0\r\n\r\n',
      );
    } else if (Object.values(ports).includes(port)) {
      const onward = joinTo(port, socket).on('connect', () => {
        tunnels.add(onward.localPort);
        socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
      });
    } else socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const address = `127.0.0.1:${await listen(proxy)}`;
  const authority = join(tempFolder({ 'ca.pem': certificate.cert }), 'ca.pem');
  Object.assign(world.user.env, {
    JULES_BASE_URL: `https://localhost:${ports.jules}/v1alpha`,
    GITHUB_API_URL: `https://127.0.0.1:${ports.github}/api/v3`,
    GITHUB_SERVER_URL: `https://127.0.0.1:${ports.git}`,
    NODE_EXTRA_CA_CERTS: authority,
    GIT_SSL_CAINFO: authority,
    JULES_RETRIES: '0',
    GITHUB_RETRIES: '0',
  });
  return {
    world,
    address,
    proxyUrl: `http://${LOGIN}@${address}`,
    run: (variables) =>
      start(world, `${job.line} --json`, { env: { ...world.user.env, ...variables } }),
    routes: () => job.services.map((service) => [...routes[service]].join(' and ')),
  };
}

it.each([
  ['jules prs merge', 'HTTPS_PROXY'],
  ['jules-merge land', 'HTTPS_PROXY'],
  ['jules-merge check', 'https_proxy'],
  ['jules-dispatch run', 'HTTPS_PROXY'],
])('%s reaches every service through %s', async (command, variable) => {
  const job = jobOf(command);
  const { world, run, proxyUrl, routes } = await behindProxy(job);
  expectRightResult(job, world, await run({ [variable]: proxyUrl }));
  expect(routes()).toEqual(job.services.map(() => 'proxy'));
});

it.each([
  ['localhost', ['direct', 'proxy', 'proxy']],
  ['example.com, 127.0.0.1', ['proxy', 'direct', 'direct']],
  ['*', ['direct', 'direct', 'direct']],
])('NO_PROXY=%s holds for Jules, GitHub and git', async (NO_PROXY, expected) => {
  const job = jobOf('jules-merge check');
  const { world, run, proxyUrl, routes } = await behindProxy(job);
  expectRightResult(job, world, await run({ HTTPS_PROXY: proxyUrl, NO_PROXY }));
  expect(routes()).toEqual(expected);
});

it.each(['jules sessions create', 'jules prs comment'])(
  '%s blames a proxy that refuses its login, and not the service',
  async (command) => {
    const job = jobOf(command);
    const { world, run, address } = await behindProxy(job);
    const refused = await run({ HTTPS_PROXY: `http://me:wrong-password@${address}` });
    expectClearFailure(job, world, refused, { cause: /proxy.*407/ });
    expect(refused.stderr).not.toContain('wrong-password');
  },
);

it.each(['jules sessions list', 'jules prs comment'])(
  '%s sends nothing to a server whose certificate is unknown',
  async (command) => {
    const job = jobOf(command);
    const { world, run, proxyUrl } = await behindProxy(job);
    const refused = await run({ HTTPS_PROXY: proxyUrl, NODE_EXTRA_CA_CERTS: undefined });
    expectClearFailure(job, world, refused, { cause: /CERT|certificate/ });
    expect(world.emulator.log.list()).toEqual([]);
  },
);
