import dns from 'node:dns';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { serveDns, type Zone } from '../../../test/support/dns.js';
import { Countdown } from '../src/countdown.js';
import { NameResolver } from '../src/network/resolver.js';
import { answering, fetcher } from './setup.js';

async function names(zone: Zone, delayMs = 0) {
  const server = await serveDns(zone, { delayMs });
  onTestFinished(server.close);
  return server;
}

function files(hosts = '', resolvConf = '') {
  const folder = mkdtempSync(join(tmpdir(), 'pagemill-names-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const paths = { hosts: join(folder, 'hosts'), resolvConf: join(folder, 'resolv.conf') };
  writeFileSync(paths.hosts, hosts);
  writeFileSync(paths.resolvConf, resolvConf);
  return paths;
}

describe('a lookup', () => {
  it('runs beside others and beside dead names, and is shared and kept', async () => {
    const { env, asked } = await names((name) => (name.startsWith('dead') ? 'silence' : ['127.0.0.1']), 200);
    const [{ origin }, shared] = [await answering(200), fetcher({ env })];
    const get = (name: string) => shared.request(origin.replace('127.0.0.1', `${name}.test`), { timeoutMs: 5000 });
    for (let index = 0; index < 6; index++) get(`dead${index}`);
    // Two at a time, these would take 10 s.
    const hosts = Array.from({ length: 100 }, (_, index) => `host${index}`);
    const pages = await Promise.all([...hosts, ...hosts].map(get));
    expect(new Set(pages.map(({ kind }) => kind))).toEqual(new Set(['page']));
    const before = asked.filter((name) => name === 'host0.test').length;
    await Promise.all(Array(5).fill('host0').map(get));
    expect(asked.filter((name) => name === 'host0.test')).toHaveLength(before);
    expect(asked.filter((name) => name.startsWith('host')).length).toBeLessThan(200);
  });

  it.each([
    [[], 'it has no address'],
    ['failure', 'the DNS server failed'],
    ['silence', 'no DNS server answered'],
  ])('that meets %j fails as dns', async (answer, cause) => {
    const { env } = await names(() => answer);
    expect(
      await fetcher({ env }).request('http://dead.test/', { timeoutMs: answer === 'silence' ? 200 : 9000 }),
    ).toEqual({
      kind: 'retry',
      reason: 'dns',
      message: `dead.test could not be resolved: ${cause}`,
      host: 'unreachable',
    });
  });

  it('does not wait for a server that ignores IPv6', async () => {
    const { env } = await names((_, type) => (type === 'A' ? ['127.0.0.1'] : 'silence'));
    const url = (await answering(200)).origin.replace('127.0.0.1', 'old.test');
    expect(await fetcher({ env }).request(url, { timeoutMs: 3000 })).toMatchObject({ kind: 'page' });
  });

  it('is made again when its addresses could not be connected to', async () => {
    let address = '127.0.0.2';
    const { env } = await names(() => [address]);
    const [url, shared] = [(await answering(200)).origin.replace('127.0.0.1', 'moved.test'), fetcher({ env })];
    expect(await shared.request(url)).toMatchObject({ reason: 'connection' });
    address = '127.0.0.1';
    expect(await shared.request(url)).toMatchObject({ kind: 'page' });
  });

  it.each(['localhost', 'app.localhost', 'a.b.localhost.'])('of %s gives loopback, and asks nobody', async (host) => {
    const { env, asked } = await names(() => ['127.0.0.9']);
    expect(await new NameResolver(env, files()).resolve(host)).toEqual(['127.0.0.1', '::1']);
    expect(asked).toEqual([]);
  });

  it('names a mistake in PAGEMILL_DNS_SERVERS', async () => {
    expect(await fetcher({ env: { PAGEMILL_DNS_SERVERS: 'my-server' } }).request('http://a.test/')).toMatchObject({
      kind: 'failed',
      message: expect.stringContaining('must list IP addresses'),
    });
  });
});

describe("the system's settings", () => {
  it('put the hosts file before DNS, and follow its changes', async () => {
    const { env, asked } = await names(() => ['127.0.0.9']);
    const paths = files('# wiki.test\r\n127.0.0.2\tOther.test Wiki.test # old\r\n::1 wiki.test\nfe80::1%lo0 wiki.test');
    const resolver = new NameResolver(env, paths);
    expect(await resolver.resolve('wiki.test')).toEqual(['127.0.0.2', '::1']);
    writeFileSync(paths.hosts, '127.0.0.3 wiki.test');
    expect(await resolver.resolve('wiki.test.')).toEqual(['127.0.0.3']);
    expect(asked).toEqual([]);
    rmSync(paths.hosts);
    expect(await resolver.resolve('wiki.test')).toEqual(['127.0.0.9']);
  });

  it.each([
    ['', 'wiki', 'wiki.a.test wiki.b.test'],
    ['', 'wiki.team', 'wiki.team wiki.team.a.test wiki.team.b.test'],
    ['options ndots:5', 'wiki.team', 'wiki.team.a.test wiki.team.b.test'],
  ])('give the search domains (%j, %s)', async (options, host, tried) => {
    const { env, asked } = await names((name) => (name.endsWith('.b.test') ? ['127.0.0.2'] : []));
    const paths = files('', `domain old.test\nsearch a.test b.test\n${options}`);
    const resolver = new NameResolver({ ...env, LOCALDOMAIN: undefined }, paths);
    expect(await resolver.resolve(host)).toEqual(['127.0.0.2']);
    expect([...new Set(asked)].join(' ')).toBe(tried);
  });

  it('are asked for local names alone, with the clock stopped while those queue', async () => {
    const { env } = await names(() => []);
    const { Resolver } = dns.promises;
    // The test's server stands in for the system's own.
    vi.spyOn(dns.promises, 'Resolver').mockImplementation(function pointed(options) {
      const resolver = new Resolver(options);
      resolver.setServers([env.PAGEMILL_DNS_SERVERS]);
      return resolver;
    });
    let turn = Promise.resolve();
    const lookup = vi.spyOn(dns.promises, 'lookup').mockImplementation(async () => {
      turn = turn.then(() => sleep(400));
      return turn.then(() => [{ address: '127.0.0.2', family: 4 }]);
    });
    onTestFinished(() => void vi.restoreAllMocks());
    const resolver = new NameResolver({}, files());
    const ahead = ['a.local', 'nas'].map((name) => resolver.resolve(name));
    await vi.waitFor(() => expect(lookup).toHaveBeenCalledTimes(2), { interval: 5, timeout: 5000 });
    const countdown = new Countdown(700, vi.fn());
    countdown.run();
    expect(await resolver.resolve('c.local', countdown)).toEqual(['127.0.0.2']);
    countdown.pause();
    expect(countdown.onExpiry).not.toHaveBeenCalled();
    await Promise.all(ahead);
    if (process.platform === 'linux') await expect(resolver.resolve('dead.test')).rejects.toThrow('no address');
  });
});
