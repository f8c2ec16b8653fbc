import { connect } from 'node:net';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { serveDns } from '../../../test/support/dns.js';
import { fetchRobots } from '../src/index.js';
import { answering, fetcher as plainFetcher, rawSite, site } from './setup.js';

// Three loopback addresses stand in for the three classes, so that no test leaves the machine.
vi.mock('../src/network/address.js', () => ({
  classifyAddress: (address: string) => ({ '127.0.0.2': 'private', '127.0.0.3': 'forbidden' })[address] ?? 'public',
}));

const names = await serveDns((name) => (name === 'mixed.test' ? ['127.0.0.1', '127.0.0.2'] : []));
afterAll(names.close);
const fetcher = (settings = {}) => plainFetcher({ ...settings, env: { ...names.env, ...settings.env } });

function at(address: string) {
  return site((_, response) => response.end('direct'), address);
}

/** Records each request line. It tunnels to this file's servers, and answers plain requests itself. */
async function proxy(tunnelStatus = 200) {
  const asked: string[] = [];
  const origin = await rawSite((socket, count, request) => {
    if (count > 1) return;
    const [method, target] = request.split(' ');
    asked.push(`${method} ${target}`);
    if (method !== 'CONNECT') return void socket.end('HTTP/1.1 200 OK\r\nconnection: close\r\n\r\nproxied');
    socket.write(`HTTP/1.1 ${tunnelStatus} Tunnel\r\n\r\n`);
    if (tunnelStatus !== 200) return;
    const onward = connect(Number(target.split(':')[1]), '127.0.0.1').on('error', () => {});
    socket.pipe(onward).pipe(socket);
  });
  return { asked, env: { HTTP_PROXY: origin } };
}

describe('a name', () => {
  it('is refused if any of its addresses is', async () => {
    const server = await at('127.0.0.1');
    expect(
      await fetcher({ allowPrivate: false }).request(server.origin.replace('127.0.0.1', 'mixed.test')),
    ).toMatchObject({
      message: 'mixed.test resolves to 127.0.0.2, a private address; set `allowPrivate` to fetch it',
    });
    expect(server.requests).toEqual([]);
  });

  it('that does not resolve is unreachable, and goes to a proxy only when private addresses are allowed', async () => {
    const { asked, env } = await proxy();
    const unreachable = { kind: 'retry', reason: 'dns', host: 'unreachable' };
    expect(await fetcher().request('http://nowhere.test/')).toMatchObject(unreachable);
    expect(await fetcher({ env, allowPrivate: false }).request('http://nowhere.test/')).toMatchObject(unreachable);
    expect(await fetcher({ env }).request('http://nowhere.test/')).toMatchObject({ kind: 'page' });
    expect(asked).toEqual(['GET http://nowhere.test/']);
  });
});

describe('a redirect', () => {
  it.each([
    ['127.0.0.2', false],
    ['127.0.0.3', true],
  ])('to %s is refused (allowPrivate: %s)', async (address, allowPrivate) => {
    const inner = await at(address);
    const { origin } = await answering(302, { location: inner.origin });
    const guarded = fetcher({ allowPrivate });
    expect(await guarded.follow(origin)).toMatchObject({ redirected: true, fetched: { reason: 'private-address' } });
    expect(await fetchRobots(guarded, origin)).toMatchObject({ reason: 'private-address' });
    expect(inner.requests).toEqual([]);
  });
});

describe('a proxy', () => {
  it('is asked for the checked address, while the site still sees its name', async () => {
    const [{ asked, env }, server] = await Promise.all([proxy(), at('127.0.0.1')]);
    const { port } = new URL(server.origin);
    const fetched = await fetcher({ env, allowPrivate: false }).request(`http://localhost:${port}/a`);
    expect(fetched).toMatchObject({ body: Buffer.from('direct') });
    expect(asked).toEqual([`CONNECT 127.0.0.1:${port}`]);
    expect(server.requests[0].headers.host).toBe(`localhost:${port}`);
  });

  it('is given the URL when private addresses are allowed', async () => {
    const [{ asked, env }, { origin }] = await Promise.all([proxy(), at('127.0.0.2')]);
    expect(await fetcher({ env }).request(`${origin}/a`)).toMatchObject({ body: Buffer.from('proxied') });
    expect(asked).toEqual([`GET ${origin}/a`]);
  });

  it.each([
    ['127.0.0.2', false, ''],
    ['127.0.0.2', false, '127.0.0.2'],
    ['127.0.0.3', true, ''],
  ])('opens no way to %s (allowPrivate: %s, NO_PROXY: %s)', async (address, allowPrivate, NO_PROXY) => {
    const [{ asked, env }, server] = await Promise.all([proxy(), at(address)]);
    const fetched = await fetcher({ env: { ...env, NO_PROXY }, allowPrivate }).request(server.origin);
    expect(fetched).toMatchObject({ reason: 'private-address' });
    expect([...asked, ...server.requests]).toEqual([]);
  });

  it('is passed by for a host in NO_PROXY', async () => {
    const [{ asked, env }, { origin }] = await Promise.all([proxy(), at('127.0.0.1')]);
    expect(await fetcher({ env: { ...env, NO_PROXY: '127.0.0.1' } }).request(origin)).toMatchObject({ kind: 'page' });
    expect(asked).toEqual([]);
  });

  it.each([
    [403, 'failed'],
    [407, 'failed'],
    [502, 'retry'],
  ])('that answers %i is named as the cause', async (status, kind) => {
    const [{ env }, { origin }] = await Promise.all([proxy(status), at('127.0.0.1')]);
    expect(await fetcher({ env, allowPrivate: false }).request(origin)).toMatchObject({ kind, reason: 'proxy' });
  });

  it('that is down is named as the cause', async () => {
    const [down, { origin }] = await Promise.all([at('127.0.0.4'), at('127.0.0.1')]);
    await down.close();
    for (const allowPrivate of [true, false]) {
      const fetched = await fetcher({ env: { HTTP_PROXY: down.origin }, allowPrivate }).request(origin);
      expect(fetched).toMatchObject({ kind: 'retry', reason: 'proxy' });
    }
  });

  it('of another protocol is refused, not passed by', async () => {
    const [{ env }, server] = await Promise.all([proxy(), at('127.0.0.1')]);
    const socks = { HTTP_PROXY: env.HTTP_PROXY.replace('http', 'socks5') };
    expect(await fetcher({ env: socks }).request(server.origin)).toMatchObject({ kind: 'failed', reason: 'proxy' });
    expect(server.requests).toEqual([]);
  });
});
