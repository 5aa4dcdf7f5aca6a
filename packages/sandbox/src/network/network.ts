import type { Duplex } from 'node:stream';
import { invalid, isolated } from '@jules-kit/core/internal';
import { type Mirrors, mirrorUrls, moveMirrors } from '../settings/mirrors.js';
import type { UserSettings } from '../settings/user-settings.js';
import type { ProcessRequest, Service } from '../types.js';
import { type Forward, planForwards, portInside } from './forwards.js';
import { isLoopbackHost, parseHost, targetOf } from './hosts.js';
import type { Listener } from './listeners.js';
import type { Egress } from './proxy.js';
import type { NetworkRules } from './route.js';
import { openLoopbackService } from './services.js';
import { SocketGroup } from './sockets.js';
import { withProxy } from './variables.js';

/** Above the ports that Linux hands out, and those that test suites tend to choose. */
const FIRST_PORT = 61_000;

/** What confined processes can reach: the proxy, the allowed hosts and our services. */
export class Network {
  /** The user's mirrors, as they are reached from inside. */
  readonly mirrors: Mirrors;
  /** What `/etc/hosts` needs inside. */
  readonly hostLines: string;
  private readonly rules: NetworkRules;
  private readonly forwards: Forward[];
  private readonly services = new Map<Service, Listener>();
  private readonly portsInUse: Set<number>;
  private readonly proxyPort: number;

  constructor(allowHost: readonly string[], user: Pick<UserSettings, 'mirrors' | 'proxies'>) {
    const named = allowHost.flatMap((text) => parseHost(text) ?? []);
    const mirrors = mirrorUrls(user.mirrors).map(targetOf);
    this.rules = { allowed: [...named, ...mirrors], proxies: user.proxies };
    const plan = planForwards([...named, ...mirrors.filter(({ host }) => isLoopbackHost(host))]);
    this.forwards = plan.forwards;
    this.hostLines = plan.hostLines;
    this.mirrors = moveMirrors(user.mirrors, (url) => {
      const { host, port } = targetOf(url);
      if (!isLoopbackHost(host) || portInside(port) === port) return undefined;
      return `${url.protocol}//${url.hostname}:${portInside(port)}${url.pathname}`;
    });
    this.portsInUse = new Set(this.forwards.map(({ port }) => port));
    this.proxyPort = this.takePort();
  }

  withProxyVariables(variables: Record<string, string>): Record<string, string> {
    return withProxy(variables, this.proxyPort);
  }

  /** The port exists only inside the processes that are given the service. */
  openService(onConnection: (socket: Duplex) => void): Service {
    const sockets = new SocketGroup();
    const port = this.takePort();
    const service = {
      port,
      close: (): void => {
        if (this.services.delete(service)) this.portsInUse.delete(port);
        sockets.close();
      },
    };
    this.services.set(service, {
      address: '127.0.0.1',
      port,
      onConnection: (socket) => {
        if (sockets.add(socket)) onConnection(socket);
      },
    });
    return service;
  }

  /** For a program of ours that runs outside, and connects where somebody else tells it to. */
  async openProxy(onRefusal: (message: string) => void): Promise<Service> {
    const { Egress } = await import('./proxy.js');
    const egress = new Egress({ rules: this.rules, services: [], onRefusal: isolated(onRefusal) });
    return openLoopbackService((socket) => egress.proxy(socket));
  }

  listenersFor({ network = true, services = [], onRefusal }: ProcessRequest): Listener[] {
    const own = [...new Set(services)].map((service) => {
      const listener = this.services.get(service);
      if (!listener) throw invalid('A service is closed, or belongs to another sandbox.');
      return listener;
    });
    if (!network) return own;
    // Loaded by the first connection, which many processes never make.
    let egress: Promise<Egress> | undefined;
    const serve = (socket: Duplex, use: (loaded: Egress) => unknown): void => {
      // The client may finish writing before we are ready to read.
      socket.allowHalfOpen = true;
      egress ??= import('./proxy.js').then(
        (proxy) =>
          new proxy.Egress({ rules: this.rules, services: own, onRefusal: isolated(onRefusal) }),
      );
      egress.then(use).catch(() => socket.destroy());
    };
    return [
      ...own,
      {
        address: '127.0.0.1',
        port: this.proxyPort,
        onConnection: (socket) => serve(socket, (loaded) => loaded.proxy(socket)),
      },
      ...this.forwards.map(({ address, port, target }) => ({
        address,
        port,
        onConnection: (socket: Duplex) => serve(socket, (loaded) => loaded.forward(socket, target)),
      })),
    ];
  }

  private takePort(): number {
    let port = FIRST_PORT;
    while (this.portsInUse.has(port)) port++;
    this.portsInUse.add(port);
    return port;
  }
}
