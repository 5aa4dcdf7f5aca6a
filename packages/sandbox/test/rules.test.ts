import { SandboxSchema } from '@jules-kit/sandbox/internal';
import { describe, expect, test, vi } from 'vitest';
import { isPublicAddress } from '../src/network/addresses.js';
import { parseHost } from '../src/network/hosts.js';
import { chooseRoute } from '../src/network/route.js';

// Nothing here opens a connection or asks a resolver.
const PUBLIC = '93.184.215.14';
const words = (text) => text.trim().split(/\s+/);

describe('addresses', () => {
  test.each(words(`${PUBLIC} 172.32.0.1 100.128.0.1 168.63.129.17 2606:4700::1111`))(
    '%s is public',
    (address) => {
      expect(isPublicAddress(address, [])).toBe(true);
    },
  );

  test.each(
    words(`
      127.0.0.1 127.255.0.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1
      169.254.169.254 169.254.170.2 168.63.129.16 100.64.0.1 100.100.100.200 192.0.0.192
      198.18.0.1 192.0.2.1 224.0.0.1 240.0.0.1 255.255.255.255
      :: ::1 fe80::1 fe80::1%eth0 fec0::1 fc00::1 fd00:ec2::254 ff02::1 2001:db8::1
      ::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::127.0.0.1 ::7f00:1 ::ffff:0:7f00:1
      64:ff9b::a9fe:a9fe 64:ff9b:1::a00:1 2002:7f00:1:: 2001:0:4136:e378::1 nonsense`),
  )('%s is not', (address) => {
    expect(isPublicAddress(address, [])).toBe(false);
  });

  test("this machine's own are not, nor its IPv6 neighbours", () => {
    const own = [
      { address: PUBLIC, cidr: `${PUBLIC}/24` },
      { address: '2a01:4f8:1:2::5', cidr: '2a01:4f8:1:2::5/64' },
    ];
    const addresses = [
      PUBLIC,
      '2a01:4f8:1:2::5',
      '2a01:4f8:1:2::9',
      '93.184.215.15',
      '2a01:4f8:1:3::9',
    ];
    expect(addresses.map((address) => isPublicAddress(address, own))).toEqual([
      false,
      false,
      false,
      true,
      true,
    ]);
  });
});

describe('routes', () => {
  const URL = 'http://proxy.test:3128';
  const route = async (target, addresses, { allow = [], proxy, except = '' } = {}) => {
    const resolve = vi.fn(async () => addresses);
    const rules = { allowed: allow.map(parseHost), proxies: { https: proxy, except } };
    const chosen = await chooseRoute(parseHost(target), 'https', rules, { resolve, own: [] });
    expect(resolve.mock.calls.length).toBeLessThan(2);
    return chosen.addresses ?? chosen.type;
  };

  test('a name leads only to its public addresses', async () => {
    expect(await route('a.example:443', ['10.0.0.1', PUBLIC])).toEqual([PUBLIC]);
    expect(await route('a.example:443', ['10.0.0.1', '::1'])).toBe('refused');
    expect(await route('a.example:443', [])).toBe('unresolved');
    expect(await route('a.localhost:443', [PUBLIC])).toBe('refused');
  });

  test.each([
    ['DB.example.', true],
    ['db.example:5432', true],
    ['10.0.0.1:5432', true],
    ['db.example:5433', false],
    ['example', false],
    ['a.db.example', false],
  ])('allowing %s opens db.example:5432 at 10.0.0.1: %s', async (host, opens) => {
    expect(await route('db.example:5432', ['10.0.0.1'], { allow: [host] })).toEqual(
      opens ? ['10.0.0.1'] : 'refused',
    );
  });

  test.each([
    ['a.example:443', [PUBLIC], 'proxy'],
    ['a.example:443', [], 'proxy'],
    ['a.example:443', [PUBLIC, '10.0.0.1'], 'refused'],
    ['10.0.0.1:443', [], 'refused'],
    ['wiki:443', [], 'refused'],
    ['metadata.google.internal:80', [], 'refused'],
  ])("with the user's proxy, %s at %j is %s", async (target, addresses, expected) => {
    expect(await route(target, addresses, { proxy: URL })).toBe(expected);
  });

  test.each([
    ['*', 'www.a.example:443', true],
    ['b.example, .a.example', 'www.a.example:443', true],
    ['*.a.example:443', 'www.a.example:443', true],
    ['93.184.0.0/16', `${PUBLIC}:443`, true],
    ['a.example:80', 'a.example:443', false],
    ['a.example', 'beta.example:443', false],
  ])('NO_PROXY=%s leaves out %s: %s', async (except, target, direct) => {
    expect(await route(target, [PUBLIC], { proxy: URL, except })).toEqual(
      direct ? [PUBLIC] : 'proxy',
    );
  });
});

describe('allowed hosts', () => {
  const problem = (host) => SandboxSchema.safeParse({ allowHost: [host] }).error?.issues[0].message;

  test.each(words('db my_db:1 10.0.0.1 fd00::1 [fd00::1]:80 [::1]:5432 bücher.example'))(
    '%s is one',
    (host) => {
      expect(problem(host)).toBeUndefined();
    },
  );

  test.each(['', ...words('* *.corp 10.0.0.0/8 http://db db:0 db:65536 db:x a@db a,b 1.2.3.999')])(
    '"%s" is not',
    (host) => {
      expect(problem(host)).toContain('Expected a host or host:port');
    },
  );

  test.each(words('localhost 127.0.0.1 ::1 localhost:80'))('%s needs another port', (host) => {
    expect(problem(host)).toContain('needs a port from 1024 up');
  });
});
