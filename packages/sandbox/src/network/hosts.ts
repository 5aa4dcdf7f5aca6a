import { oneLine } from '@jules-kit/core/internal';

/** A name in lower case, or an address in its usual form and without brackets. */
export interface Target {
  host: string;
  port: number;
}

/** A host that the user opened: on one port, or on all. */
export interface AllowedHost {
  host: string;
  port?: number | undefined;
}

/** A process in the sandbox may not listen below this port, so neither can we there. */
export const LOWEST_PORT = 1024;

const HOST_AND_PORT = /^(\[[\da-f:.]+\]|[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,253})(?::(\d{1,5}))?$/iu;

export const isAddress = (host: string): boolean => /:|^[\d.]+$/.test(host);

export const isLoopbackHost = (host: string): boolean =>
  /^(?:(?:.+\.)?localhost|127\.[\d.]+|::1)$/.test(host);

const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$|\.$/g, '');

export function targetOf(url: URL): Target {
  return { host: hostOf(url), port: Number(url.port || (url.protocol === 'https:' ? 443 : 80)) };
}

export function formatTarget({ host, port }: Target): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Reads `host[:port]`. Other spellings of an address, such as `0x7f.1`, become the usual one. */
export function parseHost(text: string): AllowedHost | undefined {
  const bracketed = /^[^[]*:.*:/.test(text) ? `[${text}]` : text;
  const [, name, digits] = HOST_AND_PORT.exec(bracketed) ?? [];
  const port = digits === undefined ? undefined : Number(digits);
  if (!name || !URL.canParse(`http://${name}`) || port === 0 || (port ?? 0) > 65_535) {
    return undefined;
  }
  return { host: hostOf(new URL(`http://${name}`)), port };
}

/** Why a host cannot be allowed, or undefined when it can. */
export function problemWithHost(text: string): string | undefined {
  const allowed = parseHost(text);
  if (!allowed) {
    return `Expected a host or host:port, such as db.internal:5432, not "${oneLine(text, 70)}"`;
  }
  if (isLoopbackHost(allowed.host) && (allowed.port ?? 0) < LOWEST_PORT) {
    return `"${text}" needs a port from ${LOWEST_PORT} up, as in localhost:5432, because the sandbox has a localhost of its own`;
  }
  return undefined;
}

export function refusalMessage(target: Target): string {
  const name = formatTarget(target);
  const remedy = problemWithHost(name)
    ? `Only a loopback port from ${LOWEST_PORT} up can be opened, with --allow-host or JULES_ALLOW_HOSTS.`
    : `To allow it, pass --allow-host ${name} or add it to JULES_ALLOW_HOSTS.`;
  return `The sandbox refused a connection to ${name}, which is not a public host. ${remedy}`;
}
