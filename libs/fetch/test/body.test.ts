import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { BodyBudget } from '../src/body/budget.js';
import { collectBody } from '../src/index.js';
import { answering, fetcher, rawSite, site, whole } from './setup.js';

const MiB = 2 ** 20;
const gzip = { 'content-encoding': 'gzip' };

describe('a body', () => {
  it.each([
    ['chunked', (bytes) => [{}, bytes]],
    ['with a length', (bytes) => [{ 'content-length': bytes.length }, bytes]],
    ['gzip', (bytes) => [gzip, gzipSync(bytes)]],
    ['gzip and a comment', (bytes) => [gzip, Buffer.concat([gzipSync(bytes), Buffer.from('\n<!-- cached -->')])]],
    ['brotli', (bytes) => [{ 'content-encoding': 'br' }, brotliCompressSync(bytes)]],
  ])('is whole up to 1 MiB, and streams beyond (%s)', async (_, encode) => {
    for (const size of [MiB, MiB + 1]) {
      const bytes = Buffer.alloc(size, 'the mill race ');
      const page = await fetcher().request((await answering(200, ...encode(bytes))).origin);
      expect(page.body instanceof Uint8Array).toBe(size === MiB);
      expect(bytes.equals(await collectBody(page.body))).toBe(true);
    }
  });

  it('that streams throws when it is cut off, corrupt or too large', async () => {
    const cut = await rawSite((socket) => socket.end(`HTTP/1.1 200 OK\r\ncontent-length: ${2 * MiB}\r\n\r\nhalf`));
    const noise = randomBytes(3 * MiB);
    const corrupt = await answering(200, gzip, gzipSync(noise).fill(7, 2 * MiB, 2 * MiB + 9));
    const large = await answering(200, {}, noise);
    for (const [origin, code, maxBytes] of [
      [cut, 'truncated'],
      [corrupt.origin, 'bad-response'],
      [large.origin, 'input-limit', 2 * MiB],
    ]) {
      const { body } = await fetcher().request(origin, { maxBytes });
      await expect(collectBody(body)).rejects.toMatchObject({ name: 'FetchError', code });
    }
  });

  it('is sent no faster than it is read, and the wait is not counted against the server', async () => {
    let isSent = false;
    const { origin } = await site((_, response) => response.end(Buffer.alloc(64 * MiB), () => (isSent = true)));
    const { body } = await fetcher().request(origin, { timeoutMs: 2000, maxBytes: 64 * MiB });
    await sleep(2200);
    expect(isSent).toBe(false);
    expect((await collectBody(body)).length).toBe(64 * MiB);
  });

  it('that streams has one time-out for all its bytes', async () => {
    const { origin } = await site((_, response) => {
      const timer = setInterval(() => response.write(Buffer.alloc(100_000)), 50);
      response.on('close', () => clearInterval(timer)).write(Buffer.alloc(2 * MiB));
    });
    expect(await whole(fetcher().request(origin, { timeoutMs: 500 }))).toMatchObject({ reason: 'timeout' });
  });

  it('of middling size waits while others fill the budget, unblamed, and a small one does not', async () => {
    const { origin } = await site(({ url }, response) => response.end(Buffer.alloc(Number(url.slice(1)))));
    const shared = fetcher();
    const giants = await Promise.all([1, 2].map(() => shared.request(`${origin}/${17 * MiB}`)));
    await Promise.all(giants.map(({ body }) => collectBody(body)));
    const middling = shared.request(`${origin}/${MiB}`, { timeoutMs: 1500 });
    expect(await shared.request(`${origin}/100000`)).toMatchObject({ kind: 'page' });
    expect(await Promise.race([middling, sleep(1700, 'waiting')])).toBe('waiting');
    giants[0].release();
    expect((await middling).body).toHaveLength(MiB);
  });

  describe('that is held back while its server hangs up', () => {
    const size = 128 * 1024 + 1;

    async function heldBack(statedSize: number, afterMs: number) {
      const shared = fetcher();
      const { origin } = await answering(200, {}, Buffer.alloc(17 * MiB));
      await Promise.all([1, 2].map(async () => collectBody((await shared.request(origin)).body)));
      const hasty = await rawSite(async (socket) => {
        socket.write(`HTTP/1.1 200 OK\r\ncontent-length: ${statedSize}\r\n\r\n${'a'.repeat(size)}`);
        await sleep(afterMs);
        socket.end();
      });
      return whole(shared.request(hasty));
    }

    it('is a page if all of it had come', async () => {
      expect((await heldBack(size, 0)).kind).toBe('page');
    });

    it('is not blamed on the server if it was cut after a long wait', async () => {
      expect(await heldBack(2 * size, 2500)).toMatchObject({ reason: 'truncated', blameless: true });
    });
  });

  it('that is released unread frees its connection', async () => {
    let closed: Promise<unknown> | undefined;
    const { origin } = await site((_, response) => {
      closed = once(response, 'close');
      response.writeHead(200, { 'content-length': 9 * MiB }).write('start');
    });
    const page = await fetcher().request(origin, { timeoutMs: 600_000 });
    page.release();
    await closed;
    await expect(collectBody(page.body)).rejects.toMatchObject({ code: 'aborted' });
  });

  it('comes with the Refresh header', async () => {
    const { origin } = await answering(200, { refresh: '0; url=/next' });
    expect(await fetcher().request(origin)).toMatchObject({ kind: 'page', refresh: '0; url=/next' });
  });
});

it('the budget lets 40 readers each collect more than all of it, and holds few at once', async () => {
  const budget = new BodyBudget(100);
  let [held, most] = [0, 0];
  await Promise.all(
    Array.from({ length: 40 }, async () => {
      const share = budget.open();
      for (let chunk = 0; chunk < 200; chunk++) {
        await share.take(1);
        most = Math.max(most, ++held);
      }
      await sleep(1);
      held -= 200;
      share.release();
    }),
  );
  // The shared 100, two bodies of 200, and one chunk for each reader that was woken.
  expect(most).toBeLessThanOrEqual(100 + 2 * 200 + 40);
  expect(most).toBeGreaterThanOrEqual(400);
});

it('time in which this process was blocked is not counted against the server', async () => {
  const { origin } = await site((_, response) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
    response.end('late');
  });
  expect(await fetcher().request(origin, { timeoutMs: 1000 })).toMatchObject({ kind: 'page' });
});
