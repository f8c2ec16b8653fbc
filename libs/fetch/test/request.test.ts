import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { DEFAULTS } from '@pagemill/core';
import { describe, expect, it, vi } from 'vitest';
import { article } from '../../../test/support/site.js';
import { MAX_WAIT_MS } from '../src/options.js';
import { answering, fetcher, rawSite, site, whole } from './setup.js';

const html = Buffer.from(article('Weirs'));

async function get(status: number, headers = {}, body: string | Buffer = '', options = {}) {
  return whole(fetcher().request((await answering(status, headers, body)).origin, options));
}

describe('a page', () => {
  it('comes with its type and validators, and was asked for as Markdown first', async () => {
    const date = 'Tue, 01 Dec 2026 10:00:00 GMT';
    const server = await answering(200, { 'content-type': 'text/html', etag: '"a"', 'last-modified': date }, html);
    expect(await fetcher().request(`${server.origin}/a b?c=1#part`)).toEqual({
      kind: 'page',
      status: 200,
      body: html,
      release: expect.any(Function),
      contentType: 'text/html',
      validators: { etag: '"a"', lastModified: date },
      noindex: false,
      nofollow: false,
    });
    const [{ url, headers }] = server.requests;
    expect(url).toBe('/a%20b?c=1');
    expect(headers['user-agent']).toBe(DEFAULTS.userAgent);
    expect(headers.accept).toMatch(/^text\/markdown, text\/html;q=0.9/);
  });

  it.each([
    ['gzip', gzipSync(html)],
    ['x-gzip', gzipSync(html)],
    ['GZIP', Buffer.concat([gzipSync(html.subarray(0, 900)), gzipSync(html.subarray(900))])],
    ['deflate', deflateSync(html)],
    ['deflate', deflateRawSync(html)],
    ['br', brotliCompressSync(html)],
    ['gzip, br', brotliCompressSync(gzipSync(html))],
    ['utf-8', html],
  ])('is decoded from %s', async (coding, body) => {
    const { origin } = await answering(200, { 'content-encoding': coding }, body);
    expect(await fetcher().request(origin)).toMatchObject({ body: html });
    const chunks = [];
    for await (const chunk of (await fetcher().open(origin)).body) chunks.push(chunk);
    expect(Buffer.concat(chunks)).toEqual(html);
  });

  it('may have a comment after its gzip data, but no damage inside it', async () => {
    const gzip = (...parts: Buffer[]) => get(200, { 'content-encoding': 'gzip' }, Buffer.concat(parts));
    const comment = Buffer.from('\n<!-- cached -->');
    expect(await gzip(gzipSync(html), comment)).toMatchObject({ body: html });
    expect(await gzip(gzipSync(html).fill(7, 200, 204), comment)).toMatchObject({ reason: 'bad-response' });
    expect(await gzip(gzipSync(html), gzipSync(html), comment)).toMatchObject({ body: Buffer.concat([html, html]) });
  });

  it('is not modified only if validators were sent', async () => {
    const server = await answering(304, { 'content-length': 900_000 });
    const validators = { etag: 'W/"a"', lastModified: 'Tue, 01 Dec 2026 10:00:00 GMT' };
    expect(await fetcher().request(server.origin, { validators })).toEqual({ kind: 'not-modified' });
    expect(server.requests[0].headers).toMatchObject({
      'if-none-match': 'W/"a"',
      'if-modified-since': validators.lastModified,
    });
    expect(await fetcher().request(server.origin)).toMatchObject({ kind: 'failed', reason: 'http-error' });
  });

  it('may follow early hints, and have large headers', async () => {
    const { origin } = await site((_, response) => {
      response.writeEarlyHints({ link: '</a.css>; rel=preload' });
      response.writeHead(200, { 'content-security-policy': 'a'.repeat(40_000) }).end(html);
    });
    expect(await fetcher().request(origin)).toMatchObject({ body: html });
  });

  it.each([
    ['noindex', true, false],
    ['NoFollow, noarchive', false, true],
    ['none', true, true],
    ['max-image-preview: none, max-snippet:-1', false, false],
    ['unavailable_after: Friday, 25 Jun 2100 15:00:00 PST, noindex', true, false],
    ['googlebot: noindex, nofollow', false, false],
    ['googlebot: nofollow, pagemill: noindex', true, false],
    [['googlebot: noindex', 'nofollow'], false, true],
  ])('reads X-Robots-Tag: %s', async (tag, noindex, nofollow) => {
    expect(await get(200, { 'x-robots-tag': tag })).toMatchObject({ noindex, nofollow });
  });
});

describe('a status', () => {
  it.each([
    [404, {}, { kind: 'gone', reason: 'not-found' }],
    [410, {}, { kind: 'gone', reason: 'gone' }],
    [401, {}, { kind: 'failed', reason: 'unauthorized' }],
    [403, {}, { kind: 'failed', reason: 'forbidden' }],
    [451, {}, { kind: 'failed', reason: 'http-error' }],
    [999, {}, { kind: 'failed', reason: 'http-error' }],
    [403, { 'cf-mitigated': 'challenge' }, { kind: 'failed', reason: 'bot-challenge' }],
    [202, { 'x-amzn-waf-action': 'challenge' }, { kind: 'failed', reason: 'bot-challenge' }],
    [500, {}, { kind: 'retry', reason: 'server-error' }],
    [206, { 'content-range': 'bytes 0-9/100' }, { kind: 'retry', reason: 'truncated' }],
    [429, { 'retry-after': '7' }, { kind: 'retry', reason: 'rate-limited', host: 'throttled', afterMs: 7000 }],
    [503, { 'retry-after': '86400' }, { reason: 'server-error', host: 'throttled', afterMs: MAX_WAIT_MS }],
    [
      503,
      { date: 'Sun, 06 Nov 1994 08:49:07 GMT', 'retry-after': 'Sun, 06 Nov 1994 08:49:37 GMT' },
      { afterMs: 30_000 },
    ],
    [503, { date: 'Sun, 06 Nov 1994 08:49:07 GMT', 'retry-after': 'Sun Nov  6 08:49:37 1994' }, { afterMs: 30_000 }],
    [503, { 'retry-after': 'Sun, 06 Nov 1994 08:49:37 GMT' }, { afterMs: 0 }],
    [302, {}, { kind: 'failed', reason: 'bad-redirect' }],
    [302, { location: 'file:///notes.txt' }, { kind: 'failed', reason: 'bad-redirect' }],
    [308, { location: 'https://u:p@b.test/x#y' }, { kind: 'redirect', location: 'https://b.test/x', permanent: true }],
    [307, { location: '//b.test/caf\xc3\xa9' }, { location: 'http://b.test/caf%C3%A9', permanent: false }],
    [301, { location: '//b.test/caf\xe9' }, { location: 'http://b.test/caf%E9', permanent: true }],
  ])('%i with %o', async (status, headers, expected) => {
    expect(await get(status, headers)).toMatchObject(expected);
  });

  it('gives no wait for a Retry-After that is neither form', async () => {
    expect(await get(429, { 'retry-after': 'soon 5' })).not.toHaveProperty('afterMs');
  });

  it('stands though its body never ends', async () => {
    const { origin } = await site((_, response) => response.writeHead(404).write('not'));
    expect(await fetcher().request(origin)).toMatchObject({ kind: 'gone' });
  });
});

describe('a limit', () => {
  it('leaves a video undownloaded', async () => {
    const { origin } = await site((_, response) =>
      response.writeHead(200, { 'content-type': 'video/mp4', 'content-length': 1e10 }).write('x'),
    );
    expect(await fetcher().request(origin)).toEqual({
      kind: 'unsupported',
      message: "video/mp4 can't be turned into Markdown",
    });
  });

  it.each([
    [{}, (size: number) => Buffer.alloc(size)],
    [{ 'content-encoding': 'gzip' }, (size: number) => gzipSync(Buffer.alloc(size))],
    [{ 'content-encoding': 'br' }, (size: number) => brotliCompressSync(Buffer.alloc(size))],
  ])('on size is exact with %o', async (headers, make) => {
    expect(await get(200, headers, make(100_000), { maxBytes: 100_000 })).toMatchObject({ kind: 'page' });
    expect(await get(200, headers, make(100_001), { maxBytes: 100_000 })).toMatchObject({ reason: 'input-limit' });
  });

  it('refuses a gzip bomb of 10 GB', async () => {
    const bomb = Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(10_000_000))));
    expect(await get(200, { 'content-encoding': 'gzip' }, bomb)).toMatchObject({
      kind: 'failed',
      reason: 'input-limit',
    });
  });

  it('on time ends a drip-fed body, and holds either against the host', async () => {
    const { origin } = await site((request, response) => {
      if (request.url !== '/drip') return;
      const timer = setInterval(() => response.write('.'), 20);
      response.on('close', () => clearInterval(timer)).write('.');
    });
    const [dripped, silent] = await Promise.all(
      ['/drip', '/'].map((path) => fetcher().request(origin + path, { timeoutMs: 600 })),
    );
    expect(dripped).toEqual({
      kind: 'retry',
      reason: 'timeout',
      message: 'the body did not arrive within 0.6 s',
      host: 'unreachable',
    });
    expect(silent).toMatchObject({ kind: 'retry', reason: 'timeout', host: 'unreachable' });
  });
});

describe('a body that was cut off is no page', () => {
  const gzipped = gzipSync(html);
  it.each([
    ['content-length: 100\r\n\r\nshort'],
    ['connection: close\r\ncontent-length: 100\r\n\r\nshort'],
    ['transfer-encoding: chunked\r\n\r\n5\r\nshort\r\n'],
    ['connection: close\r\ntransfer-encoding: chunked\r\n\r\n5\r\nshort\r\n'],
    [`connection: close\r\ncontent-encoding: gzip\r\n\r\n${gzipped.toString('latin1', 0, 300)}`],
    [`connection: close\r\ncontent-encoding: br\r\n\r\n${brotliCompressSync(html).toString('latin1', 0, 300)}`],
  ])('%#', async (rest) => {
    const origin = await rawSite((socket) => socket.end(`HTTP/1.1 200 OK\r\n${rest}`, 'latin1'));
    expect(await whole(fetcher().request(origin))).toMatchObject({ kind: 'retry', reason: 'truncated' });
    const { body } = await fetcher().open(origin);
    await expect(async () => {
      for await (const _ of body);
    }).rejects.toMatchObject({ code: 'truncated' });
  });

  it('by a reset, where only the close would have marked its end', async () => {
    const origin = await rawSite((socket) => {
      socket.write('HTTP/1.0 200 OK\r\n\r\nhalf');
      setTimeout(() => socket.resetAndDestroy(), 200);
    });
    expect(await fetcher().request(origin)).toMatchObject({ kind: 'retry', reason: 'truncated' });
  });
});

describe('a connection', () => {
  const ok = 'HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok';

  it('is used again, after an error page too', async () => {
    const ports = new Set();
    const { origin } = await site((request, response) => {
      ports.add(request.socket.remotePort);
      response.writeHead(Number(request.url?.slice(1))).end(html);
    });
    const shared = fetcher();
    for (const status of [200, 404, 200, 500, 200, 403, 200, 200]) await shared.request(`${origin}/${status}`);
    expect(ports.size).toBe(1);
  });

  it.each(['end', 'resetAndDestroy'] as const)('that went stale (%s) is replaced unnoticed', async (how) => {
    const origin = await rawSite((socket, count) => (count === 1 ? socket.write(ok) : socket[how]()));
    const shared = fetcher();
    for (let i = 0; i < 6; i++) expect(await shared.request(origin)).toMatchObject({ kind: 'page' });
  });

  it('that is new and is reset is reported after one request', async () => {
    let requests = 0;
    const origin = await rawSite((socket) => {
      requests++;
      socket.resetAndDestroy();
    });
    expect(await fetcher().request(origin)).toMatchObject({ kind: 'retry', reason: 'connection' });
    expect(requests).toBe(1);
  });

  it('that is refused marks the host unreachable', async () => {
    const server = await answering(200);
    await server.close();
    for (const origin of [server.origin, server.origin.replace('127.0.0.1', 'localhost')]) {
      expect(await fetcher().request(origin)).toMatchObject({
        kind: 'retry',
        reason: 'connection',
        host: 'unreachable',
      });
    }
  });

  it('names what is not TLS or not HTTP', async () => {
    const origin = await rawSite((socket) => socket.end('220 mail ready\r\n'));
    expect(await fetcher().request(origin)).toMatchObject({ kind: 'failed', reason: 'bad-response' });
    expect(await fetcher().request(origin.replace('http', 'https'))).toMatchObject({ kind: 'failed', reason: 'tls' });
  });

  it('may share its signal with many others, without a warning', async () => {
    const warn = vi.spyOn(process, 'emitWarning');
    const [{ origin }, { signal }, shared] = [await answering(200), new AbortController(), fetcher()];
    await Promise.all(Array.from({ length: 30 }, () => shared.request(origin, { signal })));
    expect(warn).not.toHaveBeenCalled();
  });

  it('is given up on a signal, and when the fetcher closes', async () => {
    const controller = new AbortController();
    const shared = fetcher();
    const { origin } = await site((request) => (request.url === '/signal' ? controller.abort() : shared.close()));
    expect(await shared.request(`${origin}/signal`, { signal: controller.signal })).toMatchObject({
      reason: 'aborted',
    });
    expect(await shared.request(`${origin}/close`)).toMatchObject({ reason: 'aborted' });
    expect(await shared.request(`${origin}/later`)).toMatchObject({ reason: 'aborted' });
  });
});

describe('a secret', () => {
  it('in the URL becomes Basic authentication', async () => {
    const server = await answering(401);
    const followed = await fetcher().follow(server.origin.replace('//', '//me:s%40cret@'));
    expect(server.requests[0].headers.authorization).toBe(`Basic ${btoa('me:s@cret')}`);
    expect(JSON.stringify(followed)).not.toContain('cret');
  });

  it('in a header that HTTP forbids is neither sent nor quoted', async () => {
    const server = await answering(200);
    const fetched = await fetcher().request(server.origin, { headers: { 'x-key': 'secret\r\nx-more: 1' } });
    expect(fetched).toMatchObject({ kind: 'failed', reason: 'bad-header' });
    expect(JSON.stringify(fetched)).not.toContain('secret');
    expect(server.requests).toEqual([]);
  });
});

it.each(['file:///notes.txt', 'data:text/html,a', 'not a url'])('%s is refused', async (url) => {
  expect(await fetcher().request(url)).toMatchObject({ kind: 'failed', reason: 'bad-url' });
  await expect(fetcher().open(url)).rejects.toMatchObject({ code: 'bad-url' });
});
