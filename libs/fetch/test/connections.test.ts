import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import tls from 'node:tls';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { serveDns } from '../../../test/support/dns.js';
import { answering, fetcher, rawSite, site, whole } from './setup.js';

const { handshakeMs, opened } = vi.hoisted(() => ({ handshakeMs: new Map<string, number>(), opened: [] }));

// Loopback can't be made slow without root, so here a socket sends its first packet late, or never.
vi.mock('node:net', async (original) => {
  const net = await original();
  function connect(options, onConnect) {
    const socket = new net.Socket();
    const delayMs = handshakeMs.get(options.host) ?? 0;
    if (delayMs < Infinity) setTimeout(() => socket.destroyed || socket.connect(options, onConnect), delayMs);
    opened.push(socket);
    return socket;
  }
  return { ...net, connect };
});

const openSockets = () => opened.filter((socket) => !socket.destroyed).length;

describe('a host with several addresses', () => {
  it.each([
    ['a 1 s IPv4 handshake and a dead IPv6 address', { '127.0.0.1': 1000, '::1': Infinity }],
    ['a dead first address', { '127.0.0.2': Infinity, '127.0.0.1': 0 }],
    ['one that refuses', { '127.0.0.2': 0, '127.0.0.1': 0 }],
  ])('is reached with %s', async (_, addresses) => {
    for (const [address, delayMs] of Object.entries(addresses)) handshakeMs.set(address, delayMs);
    const names = await serveDns(() => Object.keys(addresses));
    onTestFinished(() => {
      handshakeMs.clear();
      return names.close();
    });
    const url = (await answering(200)).origin.replace('127.0.0.1', 'far.test');
    expect(await fetcher({ env: names.env }).request(url)).toMatchObject({ kind: 'page' });
    expect(openSockets()).toBe(1);
  });
});

describe('sockets', () => {
  it('stay under their cap, and waiting for one is not counted against the server', async () => {
    let most = 0;
    const slow = (_, response) => {
      most = Math.max(most, openSockets());
      setTimeout(() => response.end(), 100);
    };
    const sites = await Promise.all(Array.from({ length: 24 }, () => site(slow)));
    const shared = fetcher({ maxConnections: 2 });
    const pages = await Promise.all(sites.map(({ origin }) => shared.request(origin, { timeoutMs: 1000 })));
    expect(pages.map(({ kind }) => kind)).toEqual(Array(24).fill('page'));
    expect(most).toBe(2);
  });

  it('can be given up while waiting', async () => {
    const [mute, live] = [await site(() => {}), await answering(200)];
    const shared = fetcher({ maxConnections: 1 });
    const first = shared.request(mute.origin, { timeoutMs: 300 });
    expect(await shared.request(live.origin, { signal: AbortSignal.timeout(20) })).toMatchObject({ reason: 'aborted' });
    await first;
    expect(await shared.request(`${live.origin}/next`)).toMatchObject({ kind: 'page' });
    expect(live.requests.map(({ url }) => url)).toEqual(['/next']);
  });

  it('are closed at once when a TLS handshake times out', async () => {
    const origin = await rawSite(() => {});
    expect(await fetcher().request(origin.replace('http', 'https'), { timeoutMs: 200 })).toMatchObject({
      reason: 'timeout',
    });
    await vi.waitFor(() => expect(openSockets()).toBe(0));
  });

  it('are closed when their host has no more work, however long it would keep them', async () => {
    let closed: Promise<unknown> | undefined;
    const origin = await rawSite((socket) => {
      closed = once(socket, 'close');
      socket.write('HTTP/1.1 200 OK\r\nkeep-alive: timeout=600\r\ncontent-length: 0\r\n\r\n');
    });
    await fetcher({ idleMs: 100 }).request(origin);
    expect(openSockets()).toBe(1);
    await closed;
    expect(openSockets()).toBe(0);
  });

  it('share one TLS context', async () => {
    const [created, connected] = [vi.spyOn(tls, 'createSecureContext'), vi.spyOn(tls, 'connect')];
    onTestFinished(() => void vi.restoreAllMocks());
    const origin = (await rawSite((socket) => socket.end('no TLS here'))).replace('http', 'https');
    await Promise.all([1, 2, 3].map(() => fetcher().request(origin)));
    expect(connected).toHaveBeenCalledTimes(3);
    expect(created.mock.calls.length).toBeLessThanOrEqual(1);
  });
});

describe('an answer that bends HTTP', () => {
  async function get(bytes: string, pieceLength = bytes.length) {
    const origin = await rawSite(async (socket) => {
      socket.setNoDelay();
      for (let at = 0; at < bytes.length; at += pieceLength)
        await sleep(1, socket.write(bytes.slice(at, at + pieceLength)));
      socket.end();
    });
    return whole(fetcher().request(origin));
  }
  const ok = 'HTTP/1.1 200 OK\r\n';
  const type = 'content-type: text/html; charset=koi8-r\r\n';

  it.each([
    [
      '100 Continue',
      `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\na: b\r\n\r\n${ok}${type}content-length: 6\r\n\r\n`,
    ],
    ['a repeated length', `${ok}Content-Length: 6\r\n${type}content-length:6\r\n\r\n`],
    ['a list of lengths', `${ok}${type}content-length: 6, 6\r\n\r\n`],
    ['a folded header', `${ok}content-length: 6\r\ncontent-type: text/html;\r\n\t charset=koi8-r\r\n\r\n`],
    ['bare line feeds', `${ok}${type}content-length: 6\r\n\r\n`.replaceAll('\r', '')],
    ['a last bare line feed', `${ok}${type}\n`],
    ['a second, bare Content-Type', `${ok}${type}content-type: text/html\r\n\r\n`],
    [
      'joined Content-Types',
      `${ok}content-type: text/plain; charset=utf-8, text/html; charset=koi8-r, text/html\r\n\r\n`,
    ],
  ])('is a page with %s, whole or in pieces', async (_, head) => {
    const page = { body: Buffer.from('\n\r\n\r\n.'), contentType: 'text/html; charset=koi8-r' };
    expect(await get(`${head}\n\r\n\r\n.`)).toMatchObject(page);
    expect(await get(`${head}\n\r\n\r\n.`, 7)).toMatchObject(page);
  });

  it.each([
    [`${ok}content-length: 2\r\ncontent-length: 3\r\n\r\nok`, 'it gives different values for Content-Length'],
    [
      `${ok}content-length: 2\r\ntransfer-encoding: chunked\r\n\r\nok`,
      'it has both Content-Length and Transfer-Encoding',
    ],
    [`${ok}content-length: two\r\n\r\nok`, 'its Content-Length is not a number'],
    [`${ok}content-length: 2\r\na b: c\r\n\r\nok`, 'a header has a character that HTTP forbids'],
    [`${ok}transfer-encoding: chunked\r\n\r\nzz\r\nok\r\n`, 'a chunk of the body is malformed'],
    ['HTTP/1.1 101 Go\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n', 'it switches to another protocol'],
    [`${'HTTP/1.1 100 \n\n'.repeat(40)}${ok}\r\n`, 'it sends too many interim responses'],
    ['<html>no head</html>', 'it has no status line'],
  ])('is refused with its cause: %j', async (bytes, cause) => {
    expect(await get(bytes)).toEqual({
      kind: 'failed',
      reason: 'bad-response',
      message: expect.stringContaining(cause),
    });
  });

  it('is asked for once when it ends within its headers', async () => {
    let requests = 0;
    const origin = await rawSite((socket) => socket.end(`${ok}a: ${requests++}`));
    expect(await fetcher().request(origin)).toMatchObject({ reason: 'connection' });
    expect(requests).toBe(1);
  });

  it('is refused when its headers never end', async () => {
    expect(await get(`${ok}${`a: ${'b'.repeat(999)}\r\n`.repeat(600)}`)).toMatchObject({ reason: 'input-limit' });
  });
});
