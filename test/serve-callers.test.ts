import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import Firecrawl from '@mendable/firecrawl-js';
import { WebSocket } from 'undici';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { cleanUp, until } from './support/cli.js';
import { closeSites, editableSite, linking, listFile, numbered, sitemap } from './support/editable-site.js';
import { startServer, TOKEN } from './support/server.js';
import { article } from './support/site.js';

const own = await editableSite({ '/a': article('Private'), '/hook': 200 }, '127.0.11.1');
const neighbour = await editableSite(numbered(1), '127.0.11.3');
/** With `Key`, it spells the variable that the neighbour does with `test-Key`. It is never asked. */
const lookalike = `${new URL(neighbour.origin).host.replace(':', '.')}.test`;
const sites = listFile(
  [
    `${lookalike}: { headers: { Key: bran } }`,
    `${new URL(own.origin).host}: { headers: { Key: flour } }`,
    '127.0.11.2: { host-concurrency: 1 }',
  ],
  'sites.yaml',
);
const open = ['--allow-private', '--host-rate', '0'];
const [server, plain] = await Promise.all([
  startServer([...open, '--sites', sites, '--webhook', own.url('/hook')]),
  startServer([...open, '--timeout', '3s']),
]);
const firecrawl = new Firecrawl({ apiKey: TOKEN, apiUrl: plain.url });

afterAll(async () => {
  vi.unstubAllGlobals();
  await Promise.all([cleanUp(), closeSites()]);
});

describe.concurrent("a server's own settings", () => {
  it('give its headers to a refresh, and its webhook to each run', async () => {
    const { run } = await server.finish('/api/runs', { urls: [own.url('/a')], name: 'own' });
    expect(await server.finish('/api/refresh', { sources: ['own'] })).toMatchObject({ unchanged: 1 });
    expect(own.requests.filter(({ url }) => url === '/a').map(({ headers }) => headers.key)).toEqual([
      'flour',
      'flour',
    ]);
    await until(() => own.requests.some(({ headers }) => headers['webhook-id'] === run));
  });

  it("keep one host's header from another, whatever a caller names its own", async () => {
    const url = neighbour.url('/0');
    await server.call('/api/convert', { url, headers: { 'test-Key': 'mine' } });
    await server.finish('/api/runs', { urls: [url], headers: { 'test-Key': 'mine' } });
    const asked = neighbour.requests.filter((each) => each.url === '/0');
    expect(asked.map(({ headers }) => headers['test-key'])).toEqual(['mine', 'mine']);
  });

  it.each([
    ['/api/refresh', { keepHistoryMs: 0 }],
    ['/api/convert', { url: own.origin, timeoutMs: 300_001 }],
    ['/api/runs', { urls: [own.origin], hostRate: 0.001 }],
    ['/v2/crawl', { url: own.origin, delay: 61 }],
    ['/v2/map', { url: own.origin, timeout: 1e12 }],
    ['/api/runs', { urls: [own.origin], deadlineMs: 1e300 }],
    ['/api/convert', { url: own.origin, waitFor: 'main' }],
  ])('refuse %s %j', async (path, body) => {
    expect((await server.call(path, body)).status).toBe(400);
  });
});

describe.concurrent('a caller that stalls or leaves', () => {
  it('has its waiting pages dropped', async () => {
    let answerFirst: () => void;
    const site = await editableSite(
      {
        ...numbered(3),
        '/first': (_, response) => {
          answerFirst = () => response.end(article('First'));
        },
      },
      '127.0.11.2',
    );
    const leaving = new AbortController();
    const ask = (path: string) =>
      server.call('/api/convert', { url: site.url(path) }, { signal: leaving.signal }).catch(() => {});
    ask('/first');
    await until(() => answerFirst);
    for (const path of ['/0', '/1']) ask(path);
    await sleep(300);
    leaving.abort();
    await sleep(300);
    const later = server.call('/api/convert', { url: site.url('/2') });
    answerFirst();
    expect((await later).status).toBe(200);
    expect(site.asked()).toEqual(['/first', '/2']);
  });

  it('holds up the uploads of others only for the time limit', async () => {
    const stall = () =>
      new Promise((resolve, reject) => {
        const headers = { authorization: `Bearer ${TOKEN}` };
        request(`${plain.url}/api/convert/bytes`, { method: 'POST', headers }, ({ statusCode }) => resolve(statusCode))
          .on('error', reject)
          .write('<p>');
      });
    expect(await Promise.all(Array.from({ length: 8 }, stall))).toEqual(Array(8).fill(408));
    expect((await plain.call('/api/convert/bytes', {}, { body: article('Next') })).status).toBe(200);
  }, 20_000);
});

describe.concurrent("Firecrawl's callers", () => {
  it('can watch a job where there are WebSockets', async () => {
    vi.stubGlobal('WebSocket', WebSocket);
    const site = await editableSite(numbered(2));
    const { id } = await firecrawl.startBatchScrape(['/0', '/1'].map(site.url));
    const watcher = firecrawl.watcher(id, { kind: 'batch', pollInterval: 1 });
    const events = [];
    for (const name of ['document', 'done', 'error']) watcher.on(name, () => events.push(name));
    await watcher.start();
    expect(events).toEqual(['document', 'document', 'done']);
  });

  it('keep the pages of one crawl through a narrower one, on a site with no sitemap', async () => {
    const site = await editableSite({
      '/': linking('Home', '/a/1', '/b/1'),
      '/a/1': article('A'),
      '/b/1': article('B'),
    });
    expect((await firecrawl.crawl(site.origin, { pollInterval: 1 })).data).toHaveLength(3);
    expect((await firecrawl.crawl(site.origin, { excludePaths: ['a/*'], pollInterval: 1 })).data).toHaveLength(2);
    expect(await plain.finish('/api/refresh', { sources: [site.origin], prune: true })).toMatchObject({
      unchanged: 3,
      removed: 0,
      ok: true,
    });
  });

  it('still get the pages that only a sitemap names', async () => {
    const site = await editableSite({ '/': article('Home'), '/hidden': article('Hidden') });
    site.pages.set('/sitemap.xml', sitemap([site.url('/hidden')]));
    expect((await firecrawl.crawl(site.origin, { pollInterval: 1 })).data).toHaveLength(2);
  });
});
